package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Handles an exact match that begins after some of its line's indentation. That part would stay
 * with whatever line comes first, and be missing from the others. Where this would put a line into
 * another block, the match is widened to whole lines. Blocks are guessed from the text, without a
 * parser.
 */
final class PartialIndentation {
  /** A line that ends the block before it, or that belongs at the margin wherever it is. */
  private static final String MARGIN_LINE =
      "(def|class|async|elif|else|except|finally|EOF)\\b.*|[@#\\[].*|[\\w.-]+:.*|([-*]|\\d+\\.) .*";

  /** Starts or ends a string of several lines, in which indentation is content. */
  private static final Pattern LONG_QUOTE = Pattern.compile("\"{3}|'{3}|`");

  private PartialIndentation() {}

  /** The exact matches of {@code old}, each widened if need be. */
  static List<TextFile.Splice> keepInBlocks(
      String text, List<TextFile.Splice> matches, String old, String now) throws ToolException {
    List<TextFile.Splice> splices = new ArrayList<>();
    long quotes = 0;
    int counted = 0;
    for (TextFile.Splice exact : matches) {
      quotes += LONG_QUOTE.matcher(text).region(counted, exact.start()).results().count();
      counted = exact.start();
      splices.add(keepInBlock(text, exact, old, now, quotes % 2 == 1));
    }
    return splices;
  }

  private static TextFile.Splice keepInBlock(
      String text, TextFile.Splice exact, String old, String now, boolean inString)
      throws ToolException {
    int lineStart = exact.start() - indentationBefore(text, exact.start());
    if (lineStart == exact.start() || old.lines().findFirst().orElse("").isBlank()) {
      return exact;
    } else if (now.isEmpty()) {
      return old.endsWith("\n") ? new TextFile.Splice(lineStart, exact.end(), "") : exact;
    }
    List<String> before = LooseMatch.lines(old);
    List<String> after = LooseMatch.lines(now);
    String margin = text.substring(lineStart, exact.start());
    String first = Indentation.leading(after.get(0));
    boolean adds = old.stripTrailing().indexOf('\n') < 0 && now.strip().indexOf('\n') >= 0;
    boolean shortIndent =
        adds
            && !Indentation.leading(old).isEmpty()
            && (opensBlock(after.get(0))
                || !Indentation.leading(second(after)).equals(margin + first));
    boolean firstMovesDown = !after.get(0).equals(before.get(0)) && after.contains(before.get(0));
    boolean otherMovesUp = !after.get(0).isBlank() && before.indexOf(after.get(0)) > 0;
    String rest = old.endsWith("\n") || now.endsWith("\n") ? "" : lineAt(text, exact.end());
    if (!shortIndent && !firstMovesDown && !otherMovesUp) {
      return adds && !inString && breaksBlock(text, exact, margin, after)
          ? LooseMatch.at(text, lineStart, old + rest, now + rest).orElse(exact)
          : exact;
    }
    Optional<TextFile.Splice> widened = LooseMatch.at(text, lineStart, old + rest, now + rest);
    if (widened.isEmpty()) {
      throw new ToolException(
          "old_text lacks some of its first line's indentation, so a line could land in another"
              + " block. Give whole lines, indented as they are:"
              + NearestLines.numbered(
                  Replacement.lineOf(text, lineStart), List.of(lineAt(text, lineStart))));
    }
    return widened.get();
  }

  /**
   * Whether new lines were written as if the match began its line, and cannot be meant to stay
   * there: a block would have no body, the file's next line would be cut off from its block, or
   * they go straight on from the matched line, with no blank line and no return between.
   */
  private static boolean breaksBlock(
      String text, TextFile.Splice exact, String margin, List<String> lines) {
    String second = second(lines);
    int depth = Indentation.leading(second).length();
    if (opensBlock(lines.get(0))) {
      return depth > 0 && depth <= margin.length();
    }
    String last = lines.stream().filter(line -> !line.isBlank()).reduce("", (one, next) -> next);
    String next = "";
    for (int end = text.indexOf('\n', exact.end() - 1);
        end >= 0 && next.isBlank();
        end = text.indexOf('\n', end + 1)) {
      next = lineAt(text, end + 1);
    }
    boolean goesOn =
        second.equals(lines.get(1))
            && !lines.get(0).matches("\\s*(return|raise|throw|break|continue|pass)\\b.*")
            && lines.stream().noneMatch(line -> line.matches(MARGIN_LINE));
    return depth == 0
        && !closesBlock(second)
        && !last.startsWith("#")
        && (goesOn
            || (!opensBlock(last)
                && Indentation.leading(last).length() < Indentation.leading(next).length()));
  }

  /** The first line after the first that is not blank. */
  private static String second(List<String> lines) {
    return lines.stream().skip(1).filter(line -> !line.isBlank()).findFirst().orElse("");
  }

  private static boolean opensBlock(String line) {
    return line.matches(".*([:{]|\\b(then|do))\\s*");
  }

  private static boolean closesBlock(String line) {
    return line.matches("\\s*([})\\]]|</|(end|fi|done|esac)\\b(?! *[=(:])).*");
  }

  /** How many characters lie before an index in its line, if they are all spaces and tabs. */
  static int indentationBefore(String text, int index) {
    int start = index;
    while (start > 0 && " \t".indexOf(text.charAt(start - 1)) >= 0) {
      start--;
    }
    return start == 0 || text.charAt(start - 1) == '\n' ? index - start : 0;
  }

  /** The index of the first new line that was sent with the first line's indentation, or 0. */
  static int firstLevelLine(List<String> old, List<String> sent) {
    for (int at = 1; at < sent.size() && !sent.get(0).isBlank(); at++) {
      String line = sent.get(at);
      if (!line.isBlank()
          && old.lastIndexOf(line) < 1
          && !closesBlock(line)
          && Indentation.leading(line).equals(Indentation.leading(sent.get(0)))) {
        return at;
      }
    }
    return 0;
  }

  private static String lineAt(String text, int start) {
    int end = text.indexOf('\n', start);
    return text.substring(start, end < 0 ? text.length() : end);
  }
}
