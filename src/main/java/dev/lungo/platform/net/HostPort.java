package dev.lungo.platform.net;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A host and a port. Each host has one spelling, so that no other spelling can slip past a rule:
 * lower case, no final dot, and {@code localhost} for every address of this machine's loopback.
 */
public record HostPort(String host, int port) {
  public static final String LOCALHOST = "localhost";

  private static final Pattern SYNTAX =
      Pattern.compile("(?:([a-z0-9_*][a-z0-9_*.-]{0,252})|\\[([0-9a-f:.]{2,45})])(?::(\\d{1,5}))?");

  /** Reads {@code host}, {@code host:port} or {@code [IPv6]:port}. A rule's host may hold stars. */
  public static Optional<HostPort> parse(String text, int defaultPort) {
    Matcher parts = SYNTAX.matcher(text.toLowerCase(Locale.ROOT));
    if (!parts.matches() || text.contains("..")) {
      return Optional.empty();
    }
    int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
    String host = parts.group(1) == null ? parts.group(2) : parts.group(1).replaceFirst("\\.$", "");
    if (port > 65_535 || (port == 0 && parts.group(3) != null)) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          PrivateAddresses.literal(host)
              .map(address -> of(address, port))
              .orElse(new HostPort(host, port)));
    } catch (UnknownHostException malformed) {
      return Optional.empty();
    }
  }

  public static HostPort of(InetAddress address, int port) {
    boolean local = address.isLoopbackAddress() || address.isAnyLocalAddress();
    return new HostPort(local ? LOCALHOST : address.getHostAddress(), port);
  }

  public boolean isLocal() {
    return host.equals(LOCALHOST);
  }

  /** The host as it is written in a URL or a rule. */
  public String bracketedHost() {
    return host.contains(":") ? "[" + host + "]" : host;
  }

  @Override
  public String toString() {
    return bracketedHost() + ":" + port;
  }
}
