package dev.lungo.safety.permission;

import dev.lungo.platform.net.HostPort;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Destination;
import java.util.Locale;
import java.util.Optional;

/** What stands in the parentheses of a {@code Network} rule. Port 0 stands for every port. */
record HostPattern(HostPort pattern) {
  static final String REGISTRIES = "registries";

  /** Reads a host, perhaps with stars or a port. It may be written as a URL or as for WebFetch. */
  static Optional<HostPattern> parse(String text) {
    String host = text.toLowerCase(Locale.ROOT).replaceAll("^domain: *|^https?://|/$|:\\*$", "");
    return HostPort.parse(host.isEmpty() ? "*" : host, 0).map(HostPattern::new);
  }

  boolean matches(Destination destination) {
    HostPort address = destination.address();
    return isRegistries()
        ? destination.registry()
        : (pattern.port() == 0 || pattern.port() == address.port())
            && new WildcardPattern(pattern.host()).matches(address.host());
  }

  boolean isRegistries() {
    return pattern.host().equals(REGISTRIES);
  }

  boolean hasWildcard() {
    return pattern.host().contains("*");
  }
}
