// SPDX-License-Identifier: MIT

package fastrand;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.Security;
import java.util.Locale;

/** Whether the platform's own generator must serve, and that generator. */
final class Platform {
  /** Why the library does not serve, or null. */
  static final String PROBLEM = isInFipsMode() ? "FIPS mode is on" : Native.PROBLEM;

  private Platform() {}

  private static boolean isInFipsMode() {
    // By their names, since asking for the providers would load every one of them.
    for (int i = 1; Security.getProperty("security.provider." + i) != null; i++) {
      String entry = Security.getProperty("security.provider." + i);
      if (entry.toUpperCase(Locale.ROOT).contains("FIPS")) {
        return true;
      }
    }
    try {
      return Files.readAllLines(Path.of("/proc/sys/crypto/fips_enabled")).contains("1");
    } catch (IOException | SecurityException absent) {
      return false;
    }
  }

  /**
   * What {@code new SecureRandom()} would give without this provider.
   */
  static SecureRandom newGenerator() {
    for (Provider provider : Security.getProviders()) {
      for (Provider.Service service : provider.getServices()) {
        if (service.getType().equals("SecureRandom") && !(provider instanceof FastrandProvider)) {
          return open(service.getAlgorithm(), provider);
        }
      }
    }
    throw new ProviderException(PROBLEM + ", and no other provider has a SecureRandom");
  }

  private static SecureRandom open(String algorithm, Provider provider) {
    try {
      return SecureRandom.getInstance(algorithm, provider);
    } catch (NoSuchAlgorithmException error) {
      throw new ProviderException(error);
    }
  }
}
