package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.Effect;
import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.text.Tint;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Renders the change to one file, with line numbers, the lines around it, syntax colour and the
 * changed words marked. Control characters are shown as escapes, since they are part of the change.
 */
public final class DiffView {
  private static final Pattern HUNK = Pattern.compile("@@ -(\\d+),\\d+ \\+(\\d+),\\d+ @@");
  private static final Pattern COUNT = Pattern.compile("(?<= |^)([-+])\\d+(?= |$)");

  private static final int MIN_PATH_COLUMNS = 14;

  /** The sign of a line that is no part of the file, as in a unified diff. */
  private static final char NOTE = '\\';

  private final List<Line> lines = new ArrayList<>();
  private final String fileName;
  private final String newText;

  private record Line(char sign, int number, String text) {}

  /**
   * {@code newText} is the whole file, which the parser needs to colour a part of it. A line that
   * does not agree with it stays uncoloured.
   */
  DiffView(String unified, String fileName, String newText) {
    this.fileName = fileName;
    this.newText = newText;
    int before = -1;
    int after = -1;
    for (String line : unified.split("\n")) {
      Matcher hunk = HUNK.matcher(line);
      if (hunk.matches()) {
        if (before >= 0) {
          lines.add(new Line(NOTE, 0, "…"));
        }
        before = Integer.parseInt(hunk.group(1));
        after = Integer.parseInt(hunk.group(2));
      } else if (before >= 0 && !line.isEmpty() && "+- ".indexOf(line.charAt(0)) >= 0) {
        char sign = line.charAt(0);
        lines.add(new Line(sign, sign == '-' ? before : after, line.substring(1)));
        before += sign == '+' ? 0 : 1;
        after += sign == '-' ? 0 : 1;
      } else if (!line.isEmpty() && !line.startsWith("--- ") && !line.startsWith("+++ ")) {
        lines.add(new Line(NOTE, 0, line.startsWith("\\ ") ? line.substring(2) : line));
      }
    }
  }

  static DiffView of(Effect.Edit edit, LineDiff diff) {
    String text = edit.charset() == null ? "" : TextFile.of(edit.after(), edit.charset()).text();
    return new DiffView(diff.unified(), edit.path().toString(), text);
  }

  /** Such as " +3 -1" or " deleted", or a size for a file that is not text. */
  static StyledLine extent(Effect.Edit edit, LineDiff diff) {
    if (edit.deletes()) {
      return TextStyle.BAD.of(" deleted");
    } else if (edit.charset() == null) {
      return TextStyle.DIM.of(" " + edit.after().length + " bytes");
    }
    return counts(
        edit.before() == null
            ? " new +" + diff.added()
            : " +" + diff.added() + " -" + diff.removed());
  }

  /** The text, with counts such as "+3" in green and "-1" in red. */
  public static StyledLine counts(String text) {
    StyledLine line = StyledLine.of(text);
    for (Matcher count = COUNT.matcher(line.text()); count.find(); ) {
      TextStyle style = count.group(1).equals("+") ? TextStyle.GOOD : TextStyle.BAD;
      line = line.in(style, count.start(), count.end());
    }
    return line;
  }

  /** A row for each file, with the sizes in a column. A path that is too long loses its start. */
  public static List<StyledLine> fileTable(
      List<StyledLine> paths, List<StyledLine> sizes, int columns) {
    int room = columns - 2 - sizes.stream().mapToInt(StyledLine::width).max().orElse(0);
    int longest = paths.stream().mapToInt(StyledLine::width).max().orElse(0);
    int width = Math.min(longest, Math.max(MIN_PATH_COLUMNS, room));
    return IntStream.range(0, paths.size())
        .mapToObj(at -> paths.get(at).clipStart(width).padTo(width + 2).plus(sizes.get(at)))
        .toList();
  }

  List<StyledLine> rows(SyntaxHighlighter highlighter, int columns) {
    return rows(highlighter, columns, Integer.MAX_VALUE);
  }

  /** At most {@code most} rows, and then one that says how many lines are left. */
  List<StyledLine> rows(SyntaxHighlighter highlighter, int columns, int most) {
    List<StyledLine> texts = texts(highlighter, most);
    int highest = lines.stream().mapToInt(Line::number).max().orElse(0);
    int margin = 2 + Integer.toString(highest).length();
    List<StyledLine> rows = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      Line line = lines.get(at);
      String number = line.sign() == NOTE ? "" : Integer.toString(line.number());
      StyledLine gutter = TextStyle.DIM.of(" ".repeat(margin - number.length()) + number + " ");
      Tint tint = line.sign() == '+' ? Tint.ADDED : line.sign() == '-' ? Tint.REMOVED : Tint.NONE;
      StyledLine sign =
          switch (tint) {
            case ADDED -> TextStyle.GOOD.of("+ ");
            case REMOVED -> TextStyle.BAD.of("- ");
            default -> StyledLine.spaces(2);
          };
      for (StyledLine piece : texts.get(at).foldCode(columns - margin - 3)) {
        if (rows.size() == most) {
          int left = lines.size() - at;
          rows.add(TextStyle.DIM.of("  … " + Quantities.count(left, "more line") + " · Ctrl-O"));
          return rows;
        }
        rows.add(gutter.plus(sign).plus(piece).on(tint));
        gutter = StyledLine.spaces(margin + 1);
        sign = StyledLine.spaces(2);
      }
    }
    return rows;
  }

  /** The text of the lines up to the index {@code last}, and of the rest of that line's change. */
  private List<StyledLine> texts(SyntaxHighlighter highlighter, int last) {
    Map<Integer, StyledLine> old =
        highlighter.highlightFile(fileName, oldText(), numbers("-", last));
    Map<Integer, StyledLine> now =
        highlighter.highlightFile(fileName, newText, numbers("+ ", last));
    List<StyledLine> texts = new ArrayList<>();
    int removedFrom = 0;
    int addedFrom = 0;
    for (int at = 0; at < lines.size() && removedFrom <= last; at++) {
      Line line = lines.get(at);
      String text = PlainText.reveal(line.text());
      StyledLine known = (line.sign() == '-' ? old : now).get(line.number());
      TextStyle style = line.sign() == NOTE ? TextStyle.DIM : TextStyle.PLAIN;
      texts.add(known != null && known.text().equals(text) ? known : style.of(text));
      if (line.sign() == '-') {
        addedFrom = at + 1;
      } else if (line.sign() != '+' || at + 1 == lines.size() || lines.get(at + 1).sign() != '+') {
        if (line.sign() == '+') {
          ChangedWords.mark(texts, removedFrom, addedFrom);
        }
        removedFrom = addedFrom = at + 1;
      }
    }
    return texts;
  }

  private Set<Integer> numbers(String signs, int last) {
    return lines.stream()
        .limit(last)
        .filter(line -> signs.indexOf(line.sign()) >= 0)
        .map(Line::number)
        .collect(Collectors.toSet());
  }

  /** The new text with the change taken back. */
  private String oldText() {
    Set<Integer> added = numbers("+", lines.size());
    Map<Integer, String> removed = new HashMap<>();
    lines.stream()
        .filter(line -> line.sign() == '-')
        .forEach(line -> removed.put(line.number(), line.text()));
    String[] now = newText.split("\n");
    List<String> old = new ArrayList<>();
    for (int number = 1; number <= now.length || removed.containsKey(old.size() + 1); ) {
      if (removed.containsKey(old.size() + 1)) {
        old.add(removed.get(old.size() + 1));
      } else if (!added.contains(number++)) {
        old.add(now[number - 2]);
      }
    }
    return String.join("\n", old);
  }
}
