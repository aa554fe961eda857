package dev.lungo.provider.http;

import dev.lungo.conversation.UsageException;
import dev.lungo.provider.endpoint.BaseUrl;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import okhttp3.Authenticator;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the proxy from {@code HTTPS_PROXY}, {@code HTTP_PROXY}, {@code ALL_PROXY} and {@code
 * NO_PROXY}. If none of them names a proxy, the JVM's own settings apply. Loopback addresses never
 * use a proxy.
 */
final class ProxySettings extends ProxySelector implements Authenticator {
  private static final String AUTHORIZATION = "Proxy-Authorization";

  private final Map<String, String> environment;

  ProxySettings(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public List<Proxy> select(URI target) {
    BaseUrl url = new BaseUrl(HttpUrl.get(target.getScheme() + "://" + target.getRawAuthority()));
    if (url.isLoopback() || isExempt(url)) {
      return List.of(Proxy.NO_PROXY);
    }
    String name = variableFor(url.isHttps());
    if (variable(name).isEmpty()) {
      ProxySelector usual = ProxySelector.getDefault();
      return usual == null ? List.of(Proxy.NO_PROXY) : usual.select(target);
    }
    HttpUrl proxy = address(name);
    return List.of(
        new Proxy(
            variable(name).startsWith("socks") ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
            InetSocketAddress.createUnresolved(proxy.host(), proxy.port())));
  }

  @Override
  public void connectFailed(URI target, SocketAddress proxy, IOException failure) {}

  /** Answers a proxy's challenge with the credentials in its URL. It tries only once. */
  @Override
  public @Nullable Request authenticate(@Nullable Route route, Response challenge) {
    Request request = challenge.request();
    String name = variableFor(request.isHttps());
    // A challenge inside a TLS tunnel comes from the server, which
    // must not get the proxy's password.
    if (variable(name).isEmpty()
        || request.header(AUTHORIZATION) != null
        || challenge.handshake() != null) {
      return null;
    }
    HttpUrl proxy = address(name);
    return proxy.username().isEmpty()
        ? null
        : request
            .newBuilder()
            .header(AUTHORIZATION, Credentials.basic(proxy.username(), proxy.password()))
            .build();
  }

  private String variableFor(boolean https) {
    String own = https ? "HTTPS_PROXY" : "HTTP_PROXY";
    return variable(own).isEmpty() ? "ALL_PROXY" : own;
  }

  private HttpUrl address(String name) {
    String address = variable(name).replaceFirst("^(socks5h?|socks|http)://", "");
    HttpUrl proxy = address.contains("://") ? null : HttpUrl.parse("http://" + address);
    if (proxy == null) {
      throw new UsageException(name + " must look like http://host:port or socks5://host:port.");
    }
    return proxy;
  }

  /**
   * Whether {@code NO_PROXY} covers the URL. An entry is a domain, a host with a port, an address,
   * a range such as 10.0.0.0/8, or {@code *}.
   */
  private boolean isExempt(BaseUrl url) {
    for (String entry :
        variable("NO_PROXY").toLowerCase(Locale.ROOT).replace(' ', ',').split(",")) {
      String domain = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + url.port() + "$", "");
      if (entry.equals("*") || (!domain.isEmpty() && url.isIn(domain)) || isInRange(url, entry)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isInRange(BaseUrl url, String range) {
    if (!url.isNumeric()
        || !range.matches("(\\d{1,3}(\\.\\d{1,3}){3}|[0-9a-f]*:[0-9a-f:]*)/\\d{1,3}")) {
      return false;
    }
    try {
      byte[] host = InetAddress.getByName(url.host()).getAddress();
      byte[] first = InetAddress.getByName(range.split("/")[0]).getAddress();
      int hostBits = 8 * host.length - Integer.parseInt(range.split("/")[1]);
      return host.length == first.length
          && new BigInteger(1, host).xor(new BigInteger(1, first)).bitLength() <= hostBits;
    } catch (UnknownHostException malformed) {
      return false;
    }
  }

  private String variable(String name) {
    String lower = environment.getOrDefault(name.toLowerCase(Locale.ROOT), "");
    return (lower.isBlank() ? environment.getOrDefault(name, "") : lower).strip();
  }
}
