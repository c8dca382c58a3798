// SPDX-License-Identifier: MIT

package fastrand;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Loads the library from the jar, by way of a file that is removed at once. */
final class Loader {
  private Loader() {}

  /** Returns why it could not, or null. */
  static String load() {
    String name = System.getProperty("os.name") + "-" + System.getProperty("os.arch") + ".so";
    try (InputStream resource = Loader.class.getResourceAsStream(name)) {
      if (resource == null) {
        return "the jar has no " + name;
      }
      return loadFromAnyFolder(resource.readAllBytes());
    } catch (IOException | SecurityException error) {
      return "cannot read " + name + ": " + error;
    }
  }

  /** Any of the folders may be mounted noexec or read-only. */
  private static String loadFromAnyFolder(byte[] library) {
    String[] folders = {
      System.getProperty("fastrand.tmpdir"),
      System.getProperty("java.io.tmpdir"),
      System.getenv("XDG_RUNTIME_DIR"),
      "/dev/shm",
      "/var/tmp",
      System.getProperty("user.home"),
    };
    StringBuilder failures = new StringBuilder("cannot load the library");
    for (String folder : folders) {
      try {
        if (folder != null) {
          loadFrom(Path.of(folder), library);
          return null;
        }
      } catch (IOException | UnsatisfiedLinkError | RuntimeException error) {
        failures.append("; ").append(error);
      }
    }
    return failures.toString();
  }

  private static void loadFrom(Path parent, byte[] library) throws IOException {
    // Files.createTempDirectory would ask this very provider for a name. A name that exists fails.
    Path folder = parent.toAbsolutePath().resolve(".fastrand-" + System.nanoTime());
    Files.createDirectory(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path file = folder.resolve("libfastrand.so");
    try {
      System.load(Files.write(file, library).toString());
    } finally {
      // These throw nothing, so that a library which has loaded is not loaded again.
      file.toFile().delete();
      folder.toFile().delete();
    }
  }
}
