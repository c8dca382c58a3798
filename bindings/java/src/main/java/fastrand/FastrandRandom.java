// SPDX-License-Identifier: MIT

package fastrand;

import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * A secure {@link RandomGenerator}, which threads may share.
 */
public abstract class FastrandRandom implements RandomGenerator {
  private FastrandRandom() {}

  /** Returns the generator of whichever thread uses it. */
  public static FastrandRandom create() {
    return Platform.PROBLEM == null ? new Unseeded() : new Fallback();
  }

  /**
   * Returns the stream of {@code fastrand bytes --seed}. Whoever guesses the seed knows it all.
   */
  public static FastrandRandom seeded(String seed) {
    return seeded(seed.getBytes(StandardCharsets.UTF_8), "auto", new byte[0]);
  }

  /**
   * The same, with the command's {@code --algorithm} and {@code --personalization}.
   */
  public static FastrandRandom seeded(byte[] seed, String algorithm, byte[] personalization) {
    if (Native.PROBLEM != null) {
      throw new UnsupportedOperationException("a seed needs the C library: " + Native.PROBLEM);
    }
    byte[] name = (algorithm.replace('\0', '?') + '\0').getBytes(StandardCharsets.US_ASCII);
    ByteBuffer joined = ByteBuffer.allocate(seed.length + personalization.length + name.length);
    byte[] bytes = joined.put(seed).put(personalization).put(name).array();
    try {
      return new Seeded(Native.openSeeded(bytes, seed.length, personalization.length));
    } finally {
      Arrays.fill(bytes, (byte) 0);
    }
  }

  abstract long word(int size);

  /** The bound and the result are unsigned. */
  abstract long below(long bound);

  @Override
  public abstract void nextBytes(byte[] bytes);

  @Override
  public final long nextLong() {
    return word(Long.BYTES);
  }

  @Override
  public final long nextLong(long bound) {
    return nextLong(0, bound);
  }

  @Override
  public final long nextLong(long origin, long bound) {
    if (origin >= bound) {
      throw new IllegalArgumentException("the bound must be above " + origin);
    }
    return origin + below(bound - origin);
  }

  @Override
  public final int nextInt() {
    return (int) word(Integer.BYTES);
  }

  @Override
  public final int nextInt(int bound) {
    return (int) nextLong(0, bound);
  }

  @Override
  public final int nextInt(int origin, int bound) {
    return (int) nextLong(origin, bound);
  }

  @Override
  public final double nextDouble() {
    return (nextLong() >>> 11) * 0x1p-53;
  }

  /** Returns a version 4 UUID. */
  public final UUID nextUuid() {
    ByteBuffer drawn = ByteBuffer.allocate(16);
    nextBytes(drawn.array());
    return new UUID(drawn.getLong() & ~0xf000L | 0x4000, drawn.getLong() & -1L >>> 2 | 1L << 63);
  }

  private static final class Unseeded extends FastrandRandom {
    @Override
    long word(int size) {
      return Native.word(Native.THREAD, size);
    }

    @Override
    long below(long bound) {
      return Native.below(Native.THREAD, bound);
    }

    @Override
    public void nextBytes(byte[] bytes) {
      Native.fill(Native.THREAD, bytes);
    }
  }

  /** The library refuses two calls at once. The lock also keeps the object from the cleaner. */
  private static final class Seeded extends FastrandRandom {
    private static final Cleaner CLEANER = Cleaner.create();

    private final long handle;

    Seeded(long handle) {
      this.handle = handle;
      CLEANER.register(this, () -> Native.closeSeeded(handle));
    }

    @Override
    synchronized long word(int size) {
      return Native.word(handle, size);
    }

    @Override
    synchronized long below(long bound) {
      return Native.below(handle, bound);
    }

    @Override
    public synchronized void nextBytes(byte[] bytes) {
      Native.fill(handle, bytes);
    }
  }

  private static final class Fallback extends FastrandRandom {
    private final SecureRandom platform = Platform.newGenerator();

    @Override
    long word(int size) {
      return platform.nextLong();
    }

    @Override
    long below(long bound) {
      return platform.nextLong(Long.MIN_VALUE, Long.MIN_VALUE + bound) - Long.MIN_VALUE;
    }

    @Override
    public void nextBytes(byte[] bytes) {
      platform.nextBytes(bytes);
    }
  }
}
