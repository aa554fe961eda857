package dev.lungo.safety.sandbox.network;

import dev.lungo.platform.net.HostPort;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;

/**
 * An HTTP proxy that the user has named in a tool's settings and not in {@code HTTPS_PROXY}. In the
 * sandbox that tool is sent to lungo's proxy instead, so lungo must pass its connections on.
 *
 * @param login the {@code Proxy-Authorization}, or an empty string
 */
record ToolProxy(HostPort address, String login) {
  /** A line of npm, Yarn, pip, Cargo or git. */
  private static final String LINE =
      "(?im)^[ \\t]*(?:http\\.|https?[-_]?)?proxy[ \\t]*[=: ][ \\t]*[\"']?([^\\s\"']+)";

  /** The first that the settings name. */
  static Optional<ToolProxy> find(ToolSettings settings) {
    StringBuilder lines = new StringBuilder();
    StringBuilder options = new StringBuilder(settings.gradleProperties());
    for (Map.Entry<String, String> variable : settings.environment().entrySet()) {
      String name = variable.getKey().toUpperCase(Locale.ROOT);
      if (name.matches("(NPM_CONFIG|PIP|CARGO)_(HTTPS?_)?PROXY")) {
        lines.append("proxy=").append(variable.getValue()).append('\n');
      } else if (List.of("MAVEN_OPTS", "GRADLE_OPTS").contains(name)) {
        options.append(variable.getValue()).append('\n');
      }
    }
    lines.append(settings.npm()).append(settings.pip()).append(settings.cargo());
    // A section such as [http "https://host"] is for that host alone.
    all("(?i)\\[http]([^\\[]*)", settings.git()).forEach(lines::append);
    return Stream.concat(
            Stream.of(inMaven(settings.maven()), inJavaProperties(options.toString())),
            all(LINE, lines.toString()).map(ToolProxy::atUrl))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<ToolProxy> inMaven(String xml) {
    return all("(?s)<proxy>(.*?)</proxy>", xml)
        .filter(proxy -> !element("active", proxy).equals("false"))
        .flatMap(
            proxy ->
                of(
                    element("host", proxy),
                    element("port", proxy).isEmpty() ? "8080" : element("port", proxy),
                    element("username", proxy),
                    element("password", proxy))
                    .stream())
        .findFirst();
  }

  private static Optional<ToolProxy> inJavaProperties(String text) {
    return of(
        property("Host", text),
        property("Port", text).isEmpty() ? "80" : property("Port", text),
        property("User", text),
        property("Password", text));
  }

  private static Optional<ToolProxy> atUrl(String url) {
    return Optional.ofNullable(HttpUrl.parse(url.contains("://") ? url : "http://" + url))
        .filter(parsed -> !parsed.isHttps() && !url.matches("false|null|none"))
        .flatMap(
            parsed -> of(parsed.host(), "" + parsed.port(), parsed.username(), parsed.password()));
  }

  private static Optional<ToolProxy> of(String host, String port, String user, String password) {
    return HostPort.parse(host + ":" + port, 0)
        .map(at -> new ToolProxy(at, user.isEmpty() ? "" : Credentials.basic(user, password)));
  }

  private static String element(String name, String xml) {
    String text = all("<" + name + ">([^<]*)", xml).findFirst().orElse("").strip();
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
  }

  private static String property(String name, String text) {
    return all("https?\\.proxy" + name + "[ \\t]*[=:][ \\t]*(\\S+)", text).findFirst().orElse("");
  }

  private static Stream<String> all(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    return matcher.results().map(found -> found.group(1));
  }

  /** Leaves out the login. */
  @Override
  public String toString() {
    return address.toString();
  }
}
