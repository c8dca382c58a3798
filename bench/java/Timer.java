// SPDX-License-Identifier: MIT

import fastrand.FastrandProvider;
import java.security.SecureRandom;
import java.security.Security;
import java.util.UUID;

/** Prints "work, subject, nanoseconds a call" with tabs between, for bench/packages.py. */
final class Timer {
  private static final int ROUNDS = 8;
  private static final long ROUND_NS = 20_000_000;

  private static volatile Object kept;

  private Timer() {}

  private static long time(Runnable call, int calls, int threadCount) throws InterruptedException {
    Thread[] threads = new Thread[threadCount];
    long start = System.nanoTime();
    for (int i = 0; i < threadCount; i++) {
      threads[i] =
          new Thread(
              () -> {
                for (int n = 0; n < calls; n++) {
                  call.run();
                }
              });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    return System.nanoTime() - start;
  }

  private static void report(String work, String subject, int threads, Runnable call)
      throws InterruptedException {
    int calls = 1;
    while (Math.min(time(call, calls, threads), time(call, calls, threads)) < ROUND_NS) {
      calls *= 2;
    }
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      best = Math.min(best, time(call, calls, threads));
    }
    System.out.println(work + "\t" + subject + "\t" + (double) best / calls / threads);
  }

  private static void newUuid() {
    UUID id = UUID.randomUUID();
    if (id.getLeastSignificantBits() == 0) {
      kept = id;
    }
  }

  /** Takes "fastrand", or any other name for the platform's default. */
  public static void main(String[] words) throws InterruptedException {
    if (words[0].equals("fastrand")) {
      Security.insertProviderAt(new FastrandProvider(), 1);
    }
    SecureRandom random = new SecureRandom();
    byte[] small = new byte[16];
    byte[] large = new byte[16384];
    report("nextBytes, 16 B", words[0], 1, () -> random.nextBytes(small));
    report("nextBytes, 16 KiB", words[0], 1, () -> random.nextBytes(large));
    report("UUID.randomUUID()", words[0], 1, Timer::newUuid);
    report("UUID.randomUUID(), 4 threads", words[0], 4, Timer::newUuid);
  }
}
