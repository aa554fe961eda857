package dev.lungo.context.prompt;

import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.util.Locale;

/**
 * Finds the first paragraph of prose in a README, which usually says what the project is. Comments,
 * licence notices, headings, badges, lists of links and code come before it and tell nothing.
 */
final class ReadmeIntroduction {
  private static final int MAX_SEARCHED = 12_000;
  private static final int MIN_WORDS = 3;

  private ReadmeIntroduction() {}

  /** Empty if there is no such paragraph. */
  static String of(String readme, int max) {
    StringBuilder paragraph = new StringBuilder();
    boolean inCode = false;
    for (String line :
        (withoutMarkup(Truncation.head(readme, MAX_SEARCHED)) + "\n\n").split("\n", -1)) {
      String words = line.strip();
      inCode ^= words.startsWith("```");
      if (words.startsWith("===") || words.startsWith("---")) {
        paragraph.setLength(0); // The line above was a heading.
      } else if (!inCode && !words.isEmpty() && !startsBlock(words)) {
        paragraph.append(words.startsWith(">") ? words.substring(1).strip() : words).append(' ');
      } else if (isProse(paragraph.toString())) {
        return PlainText.line(paragraph.toString().strip(), max);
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

  /** Drops comments, HTML tags, images and the targets of links. */
  private static String withoutMarkup(String text) {
    StringBuilder plain = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      String end =
          letter == '<' && at + 1 < text.length() && text.charAt(at + 1) != ' '
              ? (text.startsWith("<!--", at) ? "-->" : ">")
              : letter == '!' && text.startsWith("![", at)
                  ? "]"
                  : letter == '(' && at > 0 && text.charAt(at - 1) == ']'
                      ? ")"
                      : letter == '[' && at > 0 && text.charAt(at - 1) == ']' ? "]" : "";
      if (!end.isEmpty()) {
        int found = text.indexOf(end, at);
        at = found < 0 ? text.length() : found + end.length() - 1;
      } else if (letter != '[' && (letter != ']' || text.startsWith("]: ", at))) {
        plain.append(letter);
      }
    }
    return plain.toString();
  }
}
