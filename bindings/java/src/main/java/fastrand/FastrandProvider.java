// SPDX-License-Identifier: MIT

package fastrand;

import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.Map;
import java.util.Optional;

/**
 * Offers the {@code SecureRandom} algorithm {@code Fastrand}, whose calls take no lock.
 */
public final class FastrandProvider extends Provider {
  private static final long serialVersionUID = 1;
  private static final String NAME = "Fastrand";

  /** Loads nothing yet. */
  public FastrandProvider() {
    super(NAME, "0.3.0", "SecureRandom on libfastrand");
    Map<String, String> attributes = Map.of("ThreadSafe", "true");
    putService(
        new Service(this, "SecureRandom", NAME, Spi.class.getName(), null, attributes) {
          @Override
          public Object newInstance(Object parameters) throws NoSuchAlgorithmException {
            if (parameters != null) {
              throw new NoSuchAlgorithmException(NAME + " takes no parameters");
            }
            return new Spi();
          }
        });
  }

  /** Returns why the platform's own generator serves, or nothing while the library does. */
  public static Optional<String> fallbackReason() {
    return Optional.ofNullable(Platform.PROBLEM);
  }
}
