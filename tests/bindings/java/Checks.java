// SPDX-License-Identifier: MIT

import fastrand.FastrandProvider;
import fastrand.FastrandRandom;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Takes a key store's path, and needs assertions on. Prints which generator served. */
final class Checks {
  private static final char[] PASSWORD = "password".toCharArray();

  private Checks() {}

  private static void threadsShareNoOutput() {
    IntStream many = IntStream.range(0, 100_000).parallel();
    assert many.mapToObj(i -> UUID.randomUUID()).distinct().count() == 100_000;
  }

  private static void everyByteIsWritten(SecureRandom random) {
    for (int size : new int[] {0, 1, 256, 257, 600_000}) {
      byte[] seen = new byte[size];
      for (int round = 0; round < 8; round++) {
        byte[] bytes = round % 2 == 0 ? new byte[size] : random.generateSeed(size);
        if (round % 2 == 0) {
          random.nextBytes(bytes);
        }
        IntStream.range(0, size).forEach(i -> seen[i] |= bytes[i]);
      }
      assert IntStream.range(0, size).allMatch(i -> seen[i] != 0) : size;
    }
  }

  private static void seedsOnlyAdd() {
    byte[] seed = {1, 2, 3};
    SecureRandom[] both = {new SecureRandom(seed), new SecureRandom(seed)};
    both[0].setSeed(seed);
    long first = both[0].nextLong();
    both[1].setSeed(seed);
    both[0].reseed();
    assert first != both[1].nextLong();
  }

  private static void itCanBeSerialized(SecureRandom random) throws Exception {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    new ObjectOutputStream(stored).writeObject(random);
    ByteArrayInputStream input = new ByteArrayInputStream(stored.toByteArray());
    Object copy = new ObjectInputStream(input).readObject();
    assert ((SecureRandom) copy).nextLong() != random.nextLong();
  }

  private static void numbersCoverTheirRanges() {
    FastrandRandom random = FastrandRandom.create();
    int[] rolls = IntStream.range(0, 500).map(i -> random.nextInt(-1, 3)).distinct().toArray();
    assert rolls.length == 4 && Arrays.stream(rolls).sum() == 2;
    assert IntStream.range(0, 99).anyMatch(i -> random.nextLong(-9, Long.MAX_VALUE) > 1L << 62);
    assert random.nextUuid().version() == 4 && random.nextUuid().variant() == 2;
  }

  private static void handshake(File keyStore, SecureRandom random) throws Exception {
    KeyStore store = KeyStore.getInstance(keyStore, PASSWORD);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    keys.init(store, PASSWORD);
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), random);
    InetAddress here = InetAddress.getLoopbackAddress();
    try (ServerSocket server = tls.getServerSocketFactory().createServerSocket(0, 1, here);
        Socket client = tls.getSocketFactory().createSocket(here, server.getLocalPort())) {
      FutureTask<Integer> read = new FutureTask<>(() -> server.accept().getInputStream().read());
      new Thread(read).start();
      client.getOutputStream().write(42);
      assert read.get() == 42;
    }
  }

  public static void main(String[] words) throws Exception {
    SecureRandom random = new SecureRandom();
    threadsShareNoOutput();
    everyByteIsWritten(random);
    seedsOnlyAdd();
    itCanBeSerialized(random);
    numbersCoverTheirRanges();
    KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
    keys.initialize(256, random);
    assert !keys.generateKeyPair().getPublic().equals(keys.generateKeyPair().getPublic());
    handshake(new File(words[0]), random);
    assert random.getProvider().get("SecureRandom.Fastrand ThreadSafe").equals("true");
    System.out.println(random.getAlgorithm());
    System.out.println(FastrandProvider.fallbackReason().orElse("native"));
  }
}
