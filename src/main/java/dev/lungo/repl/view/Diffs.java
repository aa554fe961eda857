package dev.lungo.repl.view;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Plain;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import dev.lungo.workspace.Diff;
import java.util.ArrayList;
import java.util.List;

/** Diffs in colour. Control characters are spelt out, as they are part of what changes. */
public final class Diffs {
  private Diffs() {}

  /** A patch, such as {@code git diff} prints. */
  public static List<Line> unified(String patch) {
    return patch.lines().map(line -> inkOfPatch(line).of(Plain.reveal(line))).toList();
  }

  /** Such as "+3 -1", or a size for a file that is not text. */
  static Line extent(Effect.Edit edit, Diff diff) {
    if (edit.charset() == null) {
      return Ink.DIM.of(" " + edit.after().length + " bytes");
    }
    Line added = Ink.GOOD.of(" +" + diff.added());
    return edit.before() == null
        ? Ink.DIM.of(" new").plus(added)
        : added.plus(Ink.BAD.of(" -" + diff.removed()));
  }

  /** The changed lines with their numbers, and if asked for, the lines round them. */
  static List<Line> numbered(Diff diff, boolean context, int columns) {
    int highest = 0;
    for (Diff.Hunk hunk : diff.hunks()) {
      highest = Math.max(hunk.oldStart() + hunk.oldCount(), hunk.newStart() + hunk.newCount()) - 1;
    }
    int digits = Integer.toString(highest).length();
    List<Line> rows = new ArrayList<>();
    for (Diff.Hunk hunk : diff.hunks()) {
      if (context && !rows.isEmpty()) {
        rows.add(Line.spaces(3 + digits).plus(Ink.DIM.of("⋮")));
      }
      int before = hunk.oldStart();
      int after = hunk.newStart();
      for (String line : hunk.lines()) {
        char sign = line.charAt(0);
        String number = sign == '\\' ? "" : Integer.toString(sign == '-' ? before : after);
        if (context || sign == '+' || sign == '-') {
          Line gutter =
              Ink.DIM
                  .of(" ".repeat(4 + digits - number.length()) + number + " ")
                  .plus(inkOf(sign).of(sign + " "));
          Line text = inkOf(sign).of(Plain.reveal(line.substring(1)));
          for (Line piece : text.fold(columns - gutter.width())) {
            rows.add(gutter.plus(piece));
            gutter = Line.spaces(gutter.width());
          }
        }
        before += sign == '-' || sign == ' ' ? 1 : 0;
        after += sign == '+' || sign == ' ' ? 1 : 0;
      }
    }
    return rows;
  }

  private static Ink inkOfPatch(String line) {
    if (line.startsWith("+++ ") || line.startsWith("--- ") || line.startsWith("diff ")) {
      return Ink.BOLD;
    }
    return line.startsWith("@@") ? Ink.ACCENT : inkOf(line.isEmpty() ? ' ' : line.charAt(0));
  }

  private static Ink inkOf(char sign) {
    return switch (sign) {
      case '+' -> Ink.GOOD;
      case '-' -> Ink.BAD;
      default -> Ink.DIM;
    };
  }
}
