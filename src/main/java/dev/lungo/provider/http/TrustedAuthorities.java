package dev.lungo.provider.http;

import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A TLS context that trusts the certificate authorities in a PEM file, and also those of the JDK.
 */
record TrustedAuthorities(SSLContext context, X509TrustManager trust) {

  static TrustedAuthorities with(Path file) {
    try (InputStream pem = Files.newInputStream(file)) {
      List<Certificate> all =
          new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(pem));
      if (all.isEmpty()) {
        throw new CertificateException("it holds no certificate");
      }
      all.addAll(List.of(trusting(null).getAcceptedIssuers()));
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (Certificate certificate : all) {
        store.setCertificateEntry(Integer.toString(store.size()), certificate);
      }
      X509TrustManager trust = trusting(store);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, new TrustManager[] {trust}, null);
      return new TrustedAuthorities(tls, trust);
    } catch (IOException | GeneralSecurityException failure) {
      throw new UsageException(
          "Cannot use the CA file "
              + file
              + " ("
              + ErrorMessages.describe(failure)
              + "). Set caFile to a file of PEM certificates.",
          failure);
    }
  }

  /** A null store stands for the JDK's default authorities. */
  private static X509TrustManager trusting(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
