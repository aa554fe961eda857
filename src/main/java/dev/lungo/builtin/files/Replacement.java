package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * The places in a text that one change of an edit replaces.
 *
 * @param where a description of those places, for the model
 * @param surprise shows what is saved, if that is not what the model sent or may have meant
 */
record Replacement(List<TextFile.Splice> splices, String where, String surprise) {
  private static final int MAX_NAMED = 8;
  private static final int MAX_PLACES = 100_000;

  /** A line that ends the block before it, or that belongs at the margin wherever it is. */
  private static final String MARGIN_LINE =
      "(def|class|async|elif|else|except|finally|EOF)\\b.*|[@#\\[].*|[\\w.-]+:.*|([-*]|\\d+\\.) .*";

  /** Starts or ends a string of several lines, in which indentation is content. */
  private static final Pattern LONG_QUOTE = Pattern.compile("\"{3}|'{3}|`");

  static Replacement of(String text, List<TextFile.Splice> splices, String surprise) {
    return new Replacement(splices, where(text, splices), surprise);
  }

  /** Looks for an exact match, and otherwise falls back to {@link #inexact}. */
  static Replacement find(String text, EditFileTool.Change change) throws ToolException {
    String old = change.oldText().replace("\r\n", "\n");
    String now = change.newText().replace("\r\n", "\n");
    return find(text, old, now, Boolean.TRUE.equals(change.replaceAll()));
  }

  private static Replacement find(String text, String old, String now, boolean all)
      throws ToolException {
    if (old.isEmpty() && !text.isEmpty()) {
      throw new ToolException("old_text is empty. To insert, repeat a neighbouring line.");
    }
    List<TextFile.Splice> splices = new ArrayList<>();
    int step = all ? Math.max(1, old.length()) : 1;
    for (int at = text.indexOf(old);
        at >= 0;
        at = old.isEmpty() ? -1 : text.indexOf(old, at + step)) {
      splices.add(new TextFile.Splice(at, at + old.length(), now));
      if (splices.size() > MAX_PLACES) {
        throw new ToolException("old_text matches too many places. Use a command.");
      }
    }
    if (splices.size() > 1 && !all) {
      throw new ToolException(
          "old_text matches "
              + where(text, splices)
              + ". Add neighbouring lines to single one out, or set replace_all.");
    } else if (splices.isEmpty()) {
      return inexact(text, old, now, all);
    } else if (now.contains("\n") || old.contains("\n")) {
      long quotes = 0;
      int counted = 0;
      for (int at = 0; at < splices.size(); at++) {
        TextFile.Splice exact = splices.get(at);
        quotes += LONG_QUOTE.matcher(text).region(counted, exact.start()).results().count();
        counted = exact.start();
        splices.set(at, keepInBlock(text, exact, old, now, quotes % 2 == 1));
      }
    }
    String escapes = old.contains("\\n") ? "" : CopyingSlips.escapeNote(now);
    return of(text, splices, escapes + surprise(text, splices, old, now));
  }

  /** Tries {@link LooseMatch}, and then the corrections of {@link CopyingSlips}. */
  private static Replacement inexact(String text, String old, String now, boolean all)
      throws ToolException {
    List<TextFile.Splice> loose = LooseMatch.find(text, old, now).stream().toList();
    if (!loose.isEmpty()) {
      return of(text, loose, surprise(text, loose, old, now));
    }
    List<TextFile.Splice> unnumbered =
        CopyingSlips.withoutNumbers(text, old, now).stream().toList();
    if (!unnumbered.isEmpty() && !all) {
      return corrected(text, unnumbered, "line numbers");
    }
    String plain = CopyingSlips.unescaped(old);
    if (!text.contains(plain)) {
      throw miss(text, old, now);
    }
    Replacement found = find(text, plain, CopyingSlips.unescapedLike(old, now), all);
    return corrected(text, found.splices(), "extra backslashes");
  }

  private static Replacement corrected(String text, List<TextFile.Splice> splices, String slip) {
    TextFile.Splice first = splices.get(0);
    String lines =
        first.replacement().isEmpty()
            ? ""
            : " Saved:"
                + NearestLines.numbered(
                    lineOf(text, first.start()), LooseMatch.wholeLines(first.replacement()));
    return of(text, splices, "\nold_text had " + slip + ", which were left out." + lines);
  }

  /**
   * An exact match may begin after some of its line's indentation. That part would stay with
   * whatever line comes first, and be missing from the others. Where this would put a line into
   * another block, the match is widened to whole lines.
   */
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
              + NearestLines.numbered(lineOf(text, lineStart), List.of(lineAt(text, lineStart))));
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
  private static int indentationBefore(String text, int index) {
    int start = index;
    while (start > 0 && " \t".indexOf(text.charAt(start - 1)) >= 0) {
      start--;
    }
    return start == 0 || text.charAt(start - 1) == '\n' ? index - start : 0;
  }

  /** Shows the first place at which other text is saved than was sent, or lines are left uneven. */
  static String surprise(String text, List<TextFile.Splice> splices, String old, String now) {
    List<String> sent = LooseMatch.lines(now);
    int level = firstLevelLine(LooseMatch.lines(old), sent);
    for (TextFile.Splice splice : splices) {
      String saved = splice.replacement();
      int indent = indentationBefore(text, splice.start());
      if (!saved.equals(now) && !now.equals(saved + "\n")) {
        List<String> lines =
            LooseMatch.lines(
                saved.stripTrailing().isEmpty() ? saved : saved.replaceFirst("\n\\z", ""));
        int same = 0;
        while (same < lines.size() - 1 && lines.get(same).equals(sent.get(same))) {
          same++;
        }
        return "\nThe file differs from old_text in indentation or unseen characters, and keeps its own."
            + LookAlikes.sentence("It", saved, now)
            + " Saved:"
            + NearestLines.numbered(
                lineOf(text, splice.start()) + same, lines.subList(same, lines.size()));
      } else if (level > 0 && indent > 0) {
        String first = text.substring(splice.start() - indent, splice.start()) + sent.get(0);
        int line = lineOf(text, splice.start());
        return "\nOnly the first line has the indentation that came before old_text:"
            + NearestLines.numbered(line, List.of(first))
            + NearestLines.numbered(line + level, List.of(sent.get(level)));
      }
    }
    return "";
  }

  /** The index of the first new line that was sent with the first line's indentation, or 0. */
  private static int firstLevelLine(List<String> old, List<String> sent) {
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

  private static ToolException miss(String text, String old, String now) {
    return new ToolException(
        text.isEmpty()
            ? "The file is empty. Use write_file."
            : "old_text was not found." + hint(text, old, now) + NearestLines.show(text, old));
  }

  private static String hint(String text, String old, String now) {
    if (old.matches("(?s)\\s*\\d+\t.*")) {
      return " Leave out the line numbers.";
    }
    return now.length() > 20 && text.contains(now) ? " The file already holds new_text." : "";
  }

  private static String where(String text, List<TextFile.Splice> splices) {
    StringJoiner lines = new StringJoiner(", ");
    for (TextFile.Splice splice : splices.subList(0, Math.min(splices.size(), MAX_NAMED))) {
      lines.add(Integer.toString(lineOf(text, splice.start())));
    }
    return splices.size() == 1
        ? "line " + lines
        : splices.size() + " places (lines " + lines + (splices.size() > MAX_NAMED ? ", …)" : ")");
  }

  private static int lineOf(String text, int index) {
    int line = 1;
    for (int end = text.indexOf('\n'); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) {
      line++;
    }
    return line;
  }

  private static String lineAt(String text, int start) {
    int end = text.indexOf('\n', start);
    return text.substring(start, end < 0 ? text.length() : end);
  }
}
