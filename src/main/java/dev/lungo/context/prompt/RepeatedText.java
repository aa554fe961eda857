package dev.lungo.context.prompt;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.StringTokenizer;

/**
 * Removes from a CLAUDE.md what the AGENTS.md beside it has said already. Many projects keep one as
 * a copy of the other, with another title or a few more lines. Paragraphs, list items and code
 * blocks are compared whole.
 */
final class RepeatedText {
  private RepeatedText() {}

  /** What {@code text} adds to {@code known}, under its headings. Empty if it adds nothing. */
  static String without(String known, String text) {
    Set<String> said = new HashSet<>();
    blocks(known).forEach(block -> said.add(key(block)));
    StringBuilder kept = new StringBuilder();
    String heading = "";
    String leadIn = "";
    boolean newContext = false;
    boolean anyRepeated = false;
    for (String block : blocks(text)) {
      boolean isNew = !said.contains(key(block));
      if (block.startsWith("#")) {
        // A title says nothing, but any other new heading can change the meaning of what follows.
        newContext = isNew && block.startsWith("##");
        kept.append(newContext ? block : "");
        heading = newContext ? "" : block;
        leadIn = "";
      } else if (isNew || (newContext && isPart(block))) {
        kept.append(heading).append(leadIn).append(block);
        heading = "";
        leadIn = "";
        newContext = introduces(block) || (newContext && isPart(block));
      } else {
        anyRepeated = true;
        leadIn = introduces(block) ? block : isPart(block) ? leadIn : "";
      }
    }
    return anyRepeated ? kept.toString().strip() : key(known).equals(key(text)) ? "" : text;
  }

  /** The text without the differences of white space, which do not count. */
  static String key(String text) {
    StringJoiner words = new StringJoiner(" ");
    for (StringTokenizer all = new StringTokenizer(text); all.hasMoreTokens(); ) {
      words.add(all.nextToken());
    }
    return words.toString();
  }

  private static boolean introduces(String block) {
    return block.strip().endsWith(":") || block.strip().endsWith(":**");
  }

  /** Whether it is a list item or code, whose meaning depends on the line before it. */
  private static boolean isPart(String block) {
    int dot = block.indexOf(". ");
    return block.startsWith("- ")
        || block.startsWith("* ")
        || block.startsWith("```")
        || (dot > 0 && dot < 3 && Character.isDigit(block.charAt(0)));
  }

  /** Each block keeps its line ends, and the blank lines after it. */
  private static List<String> blocks(String text) {
    List<String> blocks = new ArrayList<>();
    StringBuilder block = new StringBuilder();
    boolean inCode = false;
    boolean ended = false;
    for (String line : text.split("\n", -1)) {
      boolean begins =
          line.startsWith("#")
              || isPart(line)
              || (ended && !line.isBlank() && !line.startsWith(" "));
      if (begins && !inCode && !block.isEmpty()) {
        blocks.add(block.toString());
        block.setLength(0);
      }
      block.append(line).append('\n');
      inCode ^= line.stripLeading().startsWith("```");
      ended = line.isBlank() || line.startsWith("#");
    }
    blocks.add(block.toString());
    return blocks;
  }
}
