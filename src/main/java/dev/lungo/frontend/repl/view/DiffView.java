package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.Effect;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.List;

/**
 * Renders diffs in colour. Control characters are shown as escapes, since they are part of the
 * change.
 */
public final class DiffView {
  private DiffView() {}

  /** A patch, such as {@code git diff} prints. */
  public static List<StyledLine> unified(String patch) {
    return patch.lines().map(line -> styleOfPatchLine(line).of(PlainText.reveal(line))).toList();
  }

  /** Such as "+3 -1" or "deleted", or a size for a file that is not text. */
  static StyledLine extent(Effect.Edit edit, LineDiff diff) {
    if (edit.deletes()) {
      return TextStyle.BAD.of(" deleted");
    } else if (edit.charset() == null) {
      return TextStyle.DIM.of(" " + edit.after().length + " bytes");
    }
    StyledLine added = TextStyle.GOOD.of(" +" + diff.added());
    return edit.before() == null
        ? TextStyle.DIM.of(" new").plus(added)
        : added.plus(TextStyle.BAD.of(" -" + diff.removed()));
  }

  /** The changed lines with their numbers and, if {@code context} is set, the lines around them. */
  static List<StyledLine> numbered(LineDiff diff, boolean context, int columns) {
    int highest = 0;
    for (LineDiff.Hunk hunk : diff.hunks()) {
      highest = Math.max(hunk.oldStart() + hunk.oldCount(), hunk.newStart() + hunk.newCount()) - 1;
    }
    int digits = Integer.toString(highest).length();
    List<StyledLine> rows = new ArrayList<>();
    for (LineDiff.Hunk hunk : diff.hunks()) {
      if (context && !rows.isEmpty()) {
        rows.add(StyledLine.spaces(3 + digits).plus(TextStyle.DIM.of("⋮")));
      }
      int before = hunk.oldStart();
      int after = hunk.newStart();
      for (String line : hunk.lines()) {
        char sign = line.charAt(0);
        String number = sign == '\\' ? "" : Integer.toString(sign == '-' ? before : after);
        if (context || sign == '+' || sign == '-') {
          StyledLine gutter =
              TextStyle.DIM
                  .of(" ".repeat(4 + digits - number.length()) + number + " ")
                  .plus(styleOf(sign).of(sign + " "));
          StyledLine text = styleOf(sign).of(PlainText.reveal(line.substring(1)));
          for (StyledLine piece : text.fold(columns - gutter.width())) {
            rows.add(gutter.plus(piece));
            gutter = StyledLine.spaces(gutter.width());
          }
        }
        before += sign == '-' || sign == ' ' ? 1 : 0;
        after += sign == '+' || sign == ' ' ? 1 : 0;
      }
    }
    return rows;
  }

  private static TextStyle styleOfPatchLine(String line) {
    if (line.startsWith("+++ ") || line.startsWith("--- ") || line.startsWith("diff ")) {
      return TextStyle.BOLD;
    }
    return line.startsWith("@@")
        ? TextStyle.ACCENT
        : styleOf(line.isEmpty() ? ' ' : line.charAt(0));
  }

  private static TextStyle styleOf(char sign) {
    return switch (sign) {
      case '+' -> TextStyle.GOOD;
      case '-' -> TextStyle.BAD;
      default -> TextStyle.DIM;
    };
  }
}
