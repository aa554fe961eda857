package dev.lungo.platform.net;

import java.util.regex.Pattern;

/** A URL with wildcards, as in the settings that allow or deny hooks and MCP servers. */
public final class UrlPattern {
  private UrlPattern() {}

  /** A star stands for any text, but one for subdomains stays in the host. */
  public static String toRegex(String pattern) {
    return Pattern.quote(pattern)
        .replace("://*.", "://\\E[^/\\\\?#]+\\Q.")
        .replace("*", "\\E.*\\Q");
  }
}
