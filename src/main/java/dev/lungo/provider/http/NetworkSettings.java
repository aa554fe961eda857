package dev.lungo.provider.http;

import java.net.ProxySelector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import org.jspecify.annotations.Nullable;

/**
 * How to reach any server, and how patiently.
 *
 * @param environment for {@code HTTPS_PROXY} and its kin
 * @param caFile certificates to trust beside the JDK's
 * @param silence how long a server may send nothing
 * @param retryDelay before the first retry; it doubles from there
 */
public record NetworkSettings(
    Map<String, String> environment,
    @Nullable Path caFile,
    Duration silence,
    int retries,
    Duration retryDelay) {

  private static final Duration CONNECT = Duration.ofSeconds(15);

  public ProxySelector proxies() {
    return new ProxySettings(environment);
  }

  /** Empty where the JDK's own authorities will do. */
  public Optional<SSLContext> tls() {
    return Optional.ofNullable(caFile).map(file -> TrustedAuthorities.with(file).context());
  }

  /** A new client that follows no redirects. One without {@code tls} starts much sooner. */
  public OkHttpClient client(boolean tls) {
    ProxySettings proxies = new ProxySettings(environment);
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .socketFactory(new NoDelaySockets())
            .protocols(List.of(Protocol.HTTP_1_1)) // One request at a time gains nothing from 2.
            .followRedirects(false) // A key goes only where the user said.
            .proxySelector(proxies)
            .proxyAuthenticator(proxies)
            .connectTimeout(CONNECT)
            .readTimeout(silence)
            .writeTimeout(silence);
    if (!tls) {
      client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
    } else if (caFile != null) {
      TrustedAuthorities trusted = TrustedAuthorities.with(caFile);
      client.sslSocketFactory(trusted.context().getSocketFactory(), trusted.trust());
    }
    return client.build();
  }

  /** Leaves out the environment, which holds keys. */
  @Override
  public String toString() {
    return "Network";
  }
}
