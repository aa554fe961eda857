package dev.lungo.context.prompt;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Finds the first paragraph of prose in a README, which usually says what the project is. Comments,
 * licence notices, headings, badges, lists of links and code come before it and tell nothing.
 */
final class ReadmeIntroduction {
  private static final int MAX_SEARCHED = 12_000;
  private static final int MAX_LENGTH = 300;
  private static final int MIN_WORDS = 3;

  private ReadmeIntroduction() {}

  /**
   * Empty if there is no such paragraph. Secrets are hidden first, since one may not be recognised
   * once lines are joined and markup is gone.
   */
  static String of(String readme, UnaryOperator<String> mask) {
    String text = withoutMarkup(mask.apply(Truncation.head(readme, MAX_SEARCHED)));
    StringBuilder paragraph = new StringBuilder();
    boolean inCode = false;
    for (String line : (text + "\n\n").split("\n", -1)) {
      String words = line.strip();
      inCode ^= words.startsWith("```");
      if (words.startsWith("===") || words.startsWith("---")) {
        paragraph.setLength(0); // The line above was a heading.
      } else if (!inCode && !words.isEmpty() && !startsBlock(words)) {
        paragraph.append(words.startsWith(">") ? words.substring(1).strip() : words).append(' ');
      } else if (isProse(paragraph.toString())) {
        String prose = paragraph.toString().strip();
        // A sentence that leads into a list or code says nothing without it.
        int end = prose.endsWith(":") ? prose.lastIndexOf(". ") + 1 : prose.length();
        return PlainText.line(prose.substring(0, end), MAX_LENGTH);
      } else {
        paragraph.setLength(0);
      }
    }
    return "";
  }

  private static boolean startsBlock(String line) {
    return "#|".indexOf(line.charAt(0)) >= 0
        || line.startsWith("```")
        || line.startsWith("- ")
        || line.startsWith("* ")
        || line.contains("]: ");
  }

  private static boolean isProse(String paragraph) {
    String lower = paragraph.toLowerCase(Locale.ROOT);
    for (String legal :
        new String[] {
          "copyright",
          "licensed ",
          "the license",
          "spdx-",
          "hereby granted",
          "warrant",
          "/licenses/"
        }) {
      if (lower.contains(legal)) {
        return false;
      }
    }
    // A line of links has separators. Chinese and Japanese have no spaces.
    return !lower.contains(" | ") && (lower.split(" ").length >= MIN_WORDS || lower.contains("。"));
  }

  /** Drops comments, HTML tags, images, and the brackets and targets of links. */
  private static String withoutMarkup(String text) {
    StringBuilder plain = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      String end = "<![(".indexOf(letter) < 0 ? "" : endOfMarkup(text, at);
      if (!end.isEmpty()) {
        int found = text.indexOf(end, at);
        int after = found < 0 ? text.length() : found + end.length();
        plain.append(text, at, text.startsWith("[secret", at) ? after : at);
        at = after - 1;
      } else if (letter != '[' && (letter != ']' || text.startsWith("]: ", at))) {
        plain.append(letter);
      }
    }
    return plain.toString();
  }

  /** What ends the markup or placeholder that begins at this offset. Empty if none begins there. */
  private static String endOfMarkup(String text, int at) {
    if (text.startsWith("<", at) && !text.startsWith("< ", at)) {
      return text.startsWith("<!--", at) ? "-->" : ">";
    } else if (text.startsWith("](", at - 1)) {
      return ")";
    }
    return text.startsWith("![", at)
            || text.startsWith("][", at - 1)
            || text.startsWith("[secret", at)
        ? "]"
        : "";
  }
}
