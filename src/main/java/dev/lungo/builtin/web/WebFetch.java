package dev.lungo.builtin.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.net.PrivateAddresses;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.Action;
import dev.lungo.tool.FetchedContent;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;

/**
 * One call of {@code web_fetch}. Nothing is sent, not even a name look-up, before it is allowed.
 */
final class WebFetch {
  private static final int MAX_REDIRECTS = 10;
  private static final int MAX_MEGABYTES = 10;
  private static final int MAX_ERROR_CHARS = 500;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final OkHttpClient client;
  private final FetchedContent content;
  private final UnaryOperator<String> mask;
  private final PermissionCheck permission;

  /** Each host's addresses as they were checked. A second look-up could give others. */
  private final Map<String, List<InetAddress>> pinned = new HashMap<>();

  /** Checks permission for an effect that becomes known while the call runs, such as a redirect. */
  @FunctionalInterface
  interface PermissionCheck {
    void check(Invocation invocation, Effect effect) throws ToolException, InterruptedException;
  }

  /** {@code client} supplies the proxies, certificates and resolver; {@code mask} hides secrets. */
  WebFetch(
      OkHttpClient client,
      FetchedContent content,
      UnaryOperator<String> mask,
      PermissionCheck permission) {
    this.client = client;
    this.content = content;
    this.mask = mask;
    this.permission = permission;
  }

  Action plan(String given) throws ToolException, IOException {
    HttpUrl url = HttpUrl.parse(given.contains("://") ? given : "https://" + given.strip());
    if (url == null) {
      throw new ToolException("Give an http or https URL.");
    }
    List<String> parts = new ArrayList<>(List.of(given, String.join("/", url.pathSegments())));
    parts.add(Objects.requireNonNullElse(url.query(), ""));
    for (String part : parts) {
      if (!mask.apply(part).equals(part)) {
        throw new ToolException("Not fetched: the URL holds a secret.");
      }
    }
    return new Action(visit(url), invocation -> fetch(url, invocation));
  }

  private static Effect visit(HttpUrl url) throws UnknownHostException {
    Optional<InetAddress> address = PrivateAddresses.literal(url.host());
    boolean isPublic = address.isEmpty() || PrivateAddresses.isPublic(address.get());
    return effect(url.host(), url, isPublic ? "" : url.host() + " is a private address");
  }

  private static Effect effect(String host, HttpUrl url, String warning) {
    // A final dot names the same host, and must not slip past a deny rule.
    return new Effect.External(
        "domain:" + host.replaceFirst("\\.$", ""), "fetch " + url, true, warning);
  }

  private ToolOutput fetch(HttpUrl first, Invocation invocation)
      throws ToolException, InterruptedException {
    Cancellation cancellation = invocation.turn().cancellation();
    HttpUrl url = first;
    try {
      for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
        Call call = call(url, invocation);
        try (Cancellation.Registration unused = cancellation.onCancel(call::cancel);
            Response response = call.execute()) {
          String location = response.isRedirect() ? response.header("Location") : null;
          if (location == null) {
            ToolOutput page = read(response, cancellation);
            return hop == 0 ? page : page.withText("Redirected to " + url + "\n" + page.text());
          }
          HttpUrl next = url.resolve(location);
          if (next == null) {
            throw new ToolException(
                "It redirects to " + PlainText.line(location, 200) + ", not to a web page.");
          }
          url = next;
        }
        if (!pinned.containsKey(url.host())) {
          permission.check(invocation, visit(url));
        }
      }
    } catch (IOException failure) {
      cancellation.check();
      String cause =
          failure instanceof UnknownHostException
              ? "no such host"
              : ErrorMessages.describe(failure);
      throw new ToolException("Could not fetch " + url + ": " + cause, failure);
    }
    throw new ToolException("Gave up after " + MAX_REDIRECTS + " redirects.");
  }

  private Call call(HttpUrl url, Invocation invocation)
      throws ToolException, IOException, InterruptedException {
    if (!pinned.containsKey(url.host())) {
      pinned.put(url.host(), resolve(url, invocation));
    }
    List<InetAddress> checked = Objects.requireNonNull(pinned.get(url.host()));
    return client
        .newBuilder()
        .dns(host -> host.equals(url.host()) ? checked : client.dns().lookup(host))
        .followRedirects(false)
        .callTimeout(TIMEOUT)
        .readTimeout(TIMEOUT)
        .build()
        .newCall(
            new Request.Builder()
                .url(url)
                .header("User-Agent", "lungo")
                .header("Accept", "text/markdown, text/html;q=0.9, */*;q=0.8")
                .header("Connection", "close")
                .build());
  }

  /**
   * Resolves the host. If its name points to a private address, that address needs a permission of
   * its own.
   */
  private List<InetAddress> resolve(HttpUrl url, Invocation invocation)
      throws ToolException, IOException, InterruptedException {
    if (PrivateAddresses.literal(url.host()).isPresent()) {
      return List.of(InetAddress.getAllByName(url.host()));
    }
    List<InetAddress> addresses;
    try {
      addresses = client.dns().lookup(url.host());
    } catch (UnknownHostException unknown) {
      if (client.proxySelector().select(url.uri()).contains(Proxy.NO_PROXY)) {
        throw unknown;
      }
      return List.of(); // Behind a proxy, this machine may not resolve public names.
    }
    for (InetAddress address : addresses) {
      if (!PrivateAddresses.isPublic(address)) {
        String number = address.getHostAddress();
        permission.check(
            invocation,
            effect(number, url, url.host() + " leads to the private address " + number));
        return List.of(address);
      }
    }
    return addresses;
  }

  private ToolOutput read(Response response, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    ResponseBody body = Objects.requireNonNull(response.body());
    byte[] bytes = body.byteStream().readNBytes((MAX_MEGABYTES << 20) + 1);
    if (bytes.length > MAX_MEGABYTES << 20) {
      throw new ToolException("It is larger than the limit of " + MAX_MEGABYTES + " MB.");
    }
    MediaType type = body.contentType();
    Charset charset = type == null ? null : type.charset();
    String text = null;
    if (type != null && type.subtype().contains("html")) {
      text = HtmlToMarkdown.of(bytes, charset, response.request().url().toString());
    } else if (charset != null && !DocumentReader.isDocument(bytes)) {
      text = new String(bytes, charset);
    }
    if (!response.isSuccessful()) {
      String errorText = text == null ? new String(bytes, UTF_8) : text;
      return ToolOutput.failed("HTTP " + response.code() + ".")
          .withNote(Truncation.head(errorText, MAX_ERROR_CHARS));
    }
    return content.show(text == null ? bytes : text.getBytes(UTF_8), cancellation);
  }
}
