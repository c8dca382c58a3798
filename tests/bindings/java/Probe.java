// SPDX-License-Identifier: MIT

import static java.nio.charset.StandardCharsets.UTF_8;

import fastrand.FastrandProvider;
import fastrand.FastrandRandom;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Uses the package as a program would. tests/bindings/probes.py describes the commands. */
final class Probe {
  private Probe() {}

  private static Object seeded(String result, FastrandRandom random) {
    if (result.equals("int")) {
      return random.nextInt(1, 1_000_001);
    }
    if (result.equals("uuid")) {
      return random.nextUuid();
    }
    StringBuilder digits = new StringBuilder();
    for (int size : new int[] {7, 9993, 90000}) {
      byte[] bytes = new byte[size];
      random.nextBytes(bytes);
      digits.append(HexFormat.of().formatHex(bytes));
    }
    return digits;
  }

  public static void main(String[] words) throws Exception {
    if (words[0].equals("seeded")) {
      byte[] seed = words[3].getBytes(UTF_8);
      byte[] personalization = words[4].getBytes(UTF_8);
      System.out.println(seeded(words[1], FastrandRandom.seeded(seed, words[2], personalization)));
      return;
    }
    FastrandProvider.fallbackReason().ifPresent(System.out::println);
    SecureRandom random = SecureRandom.getInstance("Fastrand", new FastrandProvider());
    random.longs(1000).sum();
    System.out.println("ready");
    while (!Files.exists(Path.of("/tmp/go"))) {
      Thread.sleep(50);
    }
    random.longs(100).forEach(System.out::println);
  }
}
