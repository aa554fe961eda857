package dev.lungo.builtin.search;

import dev.lungo.conversation.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ways to read a search pattern. Models often send plain text such as {@code f(x)}, or grep's
 * basic syntax such as {@code a\|b}. A search tries each reading in turn until one has matches.
 */
final class PatternReadings {
  private static final String PLAIN = "The pattern was taken as plain text.";
  private static final String BASIC = "The pattern was taken as a basic regex of grep.";
  private static final String BRACKETS = "The pattern's ( and ) were taken as plain text.";

  /** Compiled on first use. */
  private static final class Patterns {
    static final Pattern UNSUPPORTED = Pattern.compile("\\(\\?<?[=!]|\\\\[1-9K]");
    static final Pattern SURELY_REGEX = Pattern.compile("\\\\|\\.[*+]|\\(\\?|^\\^|\\|");
    static final Pattern ONLY_BASIC = Pattern.compile("\\\\[|+<]|\\\\\\{\\d");
    static final Pattern TOKEN = Pattern.compile("\\\\.|\\[\\^?]?[^]]*]|[(){}|+?]");
  }

  /** One reading, with the note that tells the model of it. The first has none, if it is valid. */
  record Reading(SearchQuery query, String note) {}

  private PatternReadings() {}

  static List<Reading> of(String pattern, boolean literal, boolean ignoreCase)
      throws ToolException {
    String flags = ignoreCase && !pattern.isEmpty() ? "(?i)" : "";
    List<Reading> readings = new ArrayList<>();
    ToolException invalid = null;
    try {
      readings.add(new Reading(SearchQuery.of(flags + (literal ? quoted(pattern) : pattern)), ""));
    } catch (ToolException failure) {
      invalid = failure;
    }
    if (literal || pattern.chars().noneMatch(letter -> "\\([{$*+?".indexOf(letter) >= 0)) {
      return checked(readings, invalid);
    } else if (invalid != null
        && (invalid.getCause() == null || Patterns.UNSUPPORTED.matcher(pattern).find())) {
      throw invalid;
    }

    flags = pattern.startsWith("(?i)") ? "(?i)" : flags;
    String bare = pattern.startsWith("(?i)") ? pattern.substring(4) : pattern;
    Map<String, String> others = new LinkedHashMap<>();
    if (Patterns.ONLY_BASIC.matcher(bare).find()) {
      others.put(fromBasic(bare), BASIC);
      others.putIfAbsent(bare.replace("\\|", "|"), BASIC);
    }
    if (invalid != null || !Patterns.SURELY_REGEX.matcher(bare).find()) {
      others.putIfAbsent(quoted(bare), PLAIN);
    }
    if (invalid != null || (!bare.contains("|") && !bare.contains("(?"))) {
      others.putIfAbsent(bare.replaceAll("(?<!\\\\)[()]", "\\\\$0"), BRACKETS);
    } else if (!bare.contains("(?")) { // In f(x)|g(y), no group holds a choice.
      others.putIfAbsent(bare.replaceAll("(?<=\\w)\\(([^()|\\\\]*)\\)", "\\\\($1\\\\)"), BRACKETS);
    }
    others.remove(bare);
    for (Map.Entry<String, String> other : others.entrySet()) {
      try {
        SearchQuery query = SearchQuery.of(flags + other.getKey());
        if (query.find("", () -> false) < 0) { // Such as \|\|, which is not meant to match all.
          String cause = invalid == null ? "" : invalid.getMessage() + " ";
          readings.add(new Reading(query, "[" + cause + other.getValue() + "]"));
        }
      } catch (ToolException notThatEither) {
        // The other readings remain.
      }
    }
    return checked(readings, invalid);
  }

  private static List<Reading> checked(List<Reading> readings, @Nullable ToolException invalid)
      throws ToolException {
    if (readings.isEmpty() && invalid != null) {
      throw invalid;
    }
    return readings;
  }

  private static String quoted(String text) {
    return text.replaceAll("[\\\\.\\[\\](){}^$*+?|]", "\\\\$0");
  }

  /** In basic syntax, {@code ( ) { } | + ?} are plain, and are operators after a backslash. */
  private static String fromBasic(String pattern) {
    return Patterns.TOKEN
        .matcher(pattern)
        .replaceAll(
            found -> {
              String token = found.group();
              if (token.matches("\\\\[<>]")) {
                token = "\\b";
              } else if (token.matches("\\\\[(){}|+?]")) {
                token = token.substring(1);
              } else if (token.length() == 1) {
                token = "\\" + token;
              }
              return Matcher.quoteReplacement(token);
            });
  }
}
