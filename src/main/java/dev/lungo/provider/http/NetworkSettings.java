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
 * The proxy, TLS, timeout and retry settings that apply to every server.
 *
 * @param environment holds {@code HTTPS_PROXY} and the other proxy variables
 * @param caFile certificates to trust in addition to the JDK's
 * @param silence how long a server may send nothing before the request times out
 * @param retryDelay the delay before the first retry, which doubles with each further one
 */
public record NetworkSettings(
    Map<String, String> environment,
    @Nullable Path caFile,
    Duration silence,
    int retries,
    Duration retryDelay) {

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);

  public ProxySelector proxies() {
    return new ProxySettings(environment);
  }

  /** A TLS context that also trusts the CA file. Empty if no CA file is set. */
  public Optional<SSLContext> tls() {
    return Optional.ofNullable(caFile).map(file -> TrustedAuthorities.with(file).context());
  }

  /** Creates a client that follows no redirects. Without {@code tls} it starts much faster. */
  public OkHttpClient client(boolean tls) {
    ProxySettings proxies = new ProxySettings(environment);
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .socketFactory(new NoDelaySockets())
            // Requests are sent one at a time, so HTTP/2 would gain nothing.
            .protocols(List.of(Protocol.HTTP_1_1))
            // The API key must reach only the address that the user gave.
            .followRedirects(false)
            .proxySelector(proxies)
            .proxyAuthenticator(proxies)
            .connectTimeout(CONNECT_TIMEOUT)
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
