// SPDX-License-Identifier: MIT

package fastrand;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The C library. A handle is a seeded instance, or {@link #THREAD}.
 */
final class Native {
  static final long THREAD = 0;

  /** Why the methods cannot be called, or null. */
  static final String PROBLEM = Loader.load();

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Native() {}

  /** A call that touches no array costs a third as much, so a UUID's bytes come as two words. */
  static void fill(long handle, byte[] out) {
    if (out.length == 2 * Long.BYTES) {
      WORDS.set(out, 0, word(handle, Long.BYTES));
      WORDS.set(out, Long.BYTES, word(handle, Long.BYTES));
    } else {
      fill(handle, out, out.length);
    }
  }

  private static native void fill(long handle, byte[] out, int length);

  static native void fillAfterReseed(byte[] out);

  /** A little-endian word of 4 or 8 bytes. */
  static native long word(long handle, int size);

  /** The bound and the result are unsigned. */
  static native long below(long handle, long bound);

  static native void reseed(byte[] input);

  static native long openSeeded(byte[] joined, int seedLength, int personalizationLength);

  static native void closeSeeded(long handle);
}
