package dev.lungo.provider.endpoint;

import dev.lungo.conversation.UsageException;
import java.net.URI;
import java.util.List;
import okhttp3.HttpUrl;

/** The URL at which an endpoint's API begins. It prints without its query, which may hold a key. */
public final class BaseUrl {
  private static final List<String> ENDINGS =
      List.of("/", "/chat/completions", "/responses", "/messages", "/models");

  private final HttpUrl url;
  private final boolean loopback;

  public BaseUrl(HttpUrl url) {
    this.url = url;
    loopback =
        isIn("localhost")
            || host().equals("::1")
            || host().equals("0.0.0.0")
            || (host().startsWith("127.") && isNumeric());
  }

  /**
   * Reads a URL as people paste it, with or without a trailing slash or {@code /chat/completions}.
   *
   * @param origin what set it, for the error
   */
  public static BaseUrl parse(String text, String origin) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null) {
      throw new UsageException(
          origin
              + " must be a URL that begins with https:// or http://, such as"
              + " http://localhost:8080/v1.");
    } else if (!url.username().isEmpty() || !url.password().isEmpty()) {
      throw new UsageException(
          origin
              + " must not hold a user name or password. Put an Authorization header in a"
              + " profile instead.");
    }
    String path = url.encodedPath();
    for (String ending : ENDINGS) {
      while (path.endsWith(ending)) {
        path = path.substring(0, path.length() - ending.length());
      }
    }
    return new BaseUrl(
        url.newBuilder().encodedPath(path.isEmpty() ? "/" : path).fragment(null).build());
  }

  /** The host, and the port if it is not the usual one. */
  public String server() {
    return url.port() == HttpUrl.defaultPort(url.scheme())
        ? url.host()
        : url.host() + ":" + url.port();
  }

  /** The URL including its query, for saving. */
  public String whole() {
    return url.toString();
  }

  public URI uri() {
    return url.uri();
  }

  public boolean isSameAs(BaseUrl other) {
    return url.equals(other.url);
  }

  public String host() {
    return url.host();
  }

  public int port() {
    return url.port();
  }

  public boolean isHttps() {
    return url.isHttps();
  }

  public boolean isIn(String domain) {
    return host().equals(domain) || host().endsWith("." + domain);
  }

  /** Whether the host is an IP address, which needs no look-up. */
  public boolean isNumeric() {
    return host().contains(":") || host().chars().allMatch(c -> c == '.' || (c >= '0' && c <= '9'));
  }

  public boolean isLoopback() {
    return loopback;
  }

  BaseUrl orPath(String path) {
    return url.encodedPath().equals("/")
        ? new BaseUrl(url.newBuilder().encodedPath(path).build())
        : this;
  }

  /** The whole URL of a resource below this one. {@code ..} goes up. */
  public String resolve(String path) {
    return url.newBuilder().addPathSegments(path).toString();
  }

  @Override
  public String toString() {
    return url.newBuilder().query(null).toString();
  }
}
