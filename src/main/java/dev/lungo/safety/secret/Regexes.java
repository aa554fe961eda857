package dev.lungo.safety.secret;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Compiles each regular expression once, on first use. Only constants may be passed as one. */
final class Regexes {
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  private Regexes() {}

  static Pattern pattern(String regex) {
    return COMPILED.computeIfAbsent(regex, Pattern::compile);
  }

  /** Like {@link String#matches}, which compiles the expression at every call. */
  static boolean matches(String text, String regex) {
    return pattern(regex).matcher(text).matches();
  }
}
