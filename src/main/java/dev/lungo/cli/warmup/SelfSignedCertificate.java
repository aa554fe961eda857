package dev.lungo.cli.warmup;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A throw-away certificate, with which a rehearsal or a test can serve https on loopback.
 *
 * @param pem what a client must be given as its CA file
 */
public record SelfSignedCertificate(SSLContext context, Path pem) {
  private static final String PASSWORD = "throw-away";

  /** Makes one for 127.0.0.1 and the given host, in a scratch folder, with Java's keytool. */
  public static SelfSignedCertificate in(Path folder, String host)
      throws IOException, GeneralSecurityException, InterruptedException {
    Path file = folder.resolve("server.jks");
    new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            host,
            "-dname",
            "CN=" + host,
            "-validity",
            "1",
            "-ext",
            "SAN=ip:127.0.0.1,dns:" + host,
            "-storetype",
            "JKS",
            "-keystore",
            file.toString(),
            "-storepass",
            PASSWORD,
            "-keypass",
            PASSWORD)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start()
        .waitFor();
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(new ByteArrayInputStream(Files.readAllBytes(file)), PASSWORD.toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    String certificate =
        Base64.getMimeEncoder().encodeToString(store.getCertificate(host).getEncoded());
    String pem = "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n";
    return new SelfSignedCertificate(context, Files.writeString(folder.resolve("ca.pem"), pem));
  }
}
