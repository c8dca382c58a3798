// SPDX-License-Identifier: MIT

package fastrand;

import java.security.SecureRandom;
import java.security.SecureRandomParameters;
import java.security.SecureRandomSpi;
import java.util.Objects;

/** Has no state: each call draws from its thread's generator. */
final class Spi extends SecureRandomSpi {
  private static final long serialVersionUID = 1;

  /** Null while the library serves. */
  private final transient SecureRandom fallback =
      Platform.PROBLEM == null ? null : Platform.newGenerator();

  @Override
  protected void engineNextBytes(byte[] bytes) {
    if (fallback == null) {
      Native.fill(Native.THREAD, bytes);
    } else {
      fallback.nextBytes(bytes);
    }
  }

  @Override
  protected void engineSetSeed(byte[] seed) {
    if (fallback == null) {
      Native.reseed(Objects.requireNonNull(seed));
    } else {
      // Some generators repeat if they are given a seed before their first draw.
      fallback.nextInt();
      fallback.setSeed(seed);
    }
  }

  @Override
  protected void engineReseed(SecureRandomParameters parameters) {
    if (parameters != null) {
      throw new IllegalArgumentException("Fastrand takes no parameters");
    }
    engineSetSeed(engineGenerateSeed(32));
  }

  @Override
  protected byte[] engineGenerateSeed(int length) {
    if (fallback != null) {
      return fallback.generateSeed(length);
    }
    byte[] seed = new byte[length];
    Native.fillAfterReseed(seed);
    return seed;
  }

  /** The machine that reads it back may need the fallback where this one did not. */
  private Object readResolve() {
    return new Spi();
  }
}
