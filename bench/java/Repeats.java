// SPDX-License-Identifier: MIT

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;

/** Draws as tests/bindings/probes.py describes a burst, with a label on each line. */
final class Repeats {
  private Repeats() {}

  public static void main(String[] words) throws Exception {
    Map<String, SecureRandom> sources =
        Map.of("default", new SecureRandom(), "DRBG", SecureRandom.getInstance("DRBG"));
    sources.values().forEach(SecureRandom::nextLong);
    System.out.println("ready");
    while (!Files.exists(Path.of("/tmp/go"))) {
      Thread.sleep(50);
    }
    for (String name : sources.keySet()) {
      sources.get(name).longs(100).forEach(word -> System.out.println("Java " + name + " " + word));
    }
  }
}
