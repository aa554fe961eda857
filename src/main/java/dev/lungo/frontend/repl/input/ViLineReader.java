package dev.lungo.frontend.repl.input;

import java.io.IOException;
import java.util.Optional;
import org.jline.reader.Reference;

/** Makes JLine's commands for vi act on one line of several, and on text objects, as vi does. */
abstract class ViLineReader extends ViMotionReader {
  /** Whether the text to put back is whole lines, without the last one's end. */
  private boolean yankedLines;

  ViLineReader() throws IOException {
    widgets.put(
        VI_SUBSTITUTE, () -> apply(ViMoveMode.CHANGE, buf.cursor(), afterGlyphs(lineEnd())));
  }

  /** The keys that have been pressed after the one that is being handled. */
  abstract String unreadKeys();

  @Override
  protected boolean viDelete() {
    return operate(ViMoveMode.DELETE);
  }

  @Override
  protected boolean viChange() {
    return operate(ViMoveMode.CHANGE);
  }

  @Override
  protected boolean viYankTo() {
    return operate(ViMoveMode.YANK);
  }

  /** Reads what follows an operator: the same key again, a text object, or a motion. */
  private boolean operate(ViMoveMode operator) {
    int from = buf.cursor();
    if (unreadKeys().startsWith(getLastBinding())) {
      readCharacter();
      return applyToLines(operator, from, linesEnd(from, count));
    } else if (unreadKeys().startsWith("i") || unreadKeys().startsWith("a")) {
      return applyToObject(operator);
    }
    String motion = readBinding(getKeys()) instanceof Reference named ? named.name() : "";
    return switch (motion) {
      case DOWN_LINE_OR_HISTORY ->
          lineEnd() < buf.length() && applyToLines(operator, from, linesEnd(from, count + 1));
      case UP_LINE_OR_HISTORY -> lineStart(from) > 0 && applyToLines(operator, linesUp(), from);
      case KeyBindings.FIRST_LINE, KeyBindings.LAST_LINE -> {
        getWidget(new Reference(motion)).apply();
        yield applyToLines(operator, Math.min(from, buf.cursor()), Math.max(from, buf.cursor()));
      }
      default -> applyToMotion(operator, motion);
    };
  }

  private int linesUp() {
    int start = lineStart(buf.cursor());
    for (int left = count; left > 0 && start > 0; left--) {
      start = lineStart(start - 1);
    }
    return start;
  }

  private boolean applyToMotion(ViMoveMode operator, String motion) {
    int from = buf.cursor();
    if (!KeyBindings.isMotion(motion) && !viDeleteChangeYankToRemap(motion).equals(motion)) {
      return false;
    }
    viMoveMode = operator;
    boolean moved = getWidget(new Reference(motion)).apply();
    viMoveMode = ViMoveMode.NORMAL;
    int start = Math.min(from, buf.cursor());
    int end = Math.max(from, buf.cursor());
    // As in vi, a motion to the first word of a line leaves the line break before it.
    if (motion.matches("vi-(forward|backward)-(blank-)?word")
        && lineStart(end) - 1 > start
        && buf.substring(lineStart(end), end).isBlank()
        && (end > from || end == lineStart(end))) {
      end = lineStart(end) - 1;
    }
    buf.cursor(from);
    return moved && apply(operator, start, end);
  }

  private boolean applyToObject(ViMoveMode operator) {
    boolean around = readCharacter() == 'a';
    String text = buf.toString();
    Optional<TextObjects.Range> range =
        TextObjects.find(text, buf.upToCursor().length(), readCharacter(), around);
    return range.isPresent()
        && apply(
            operator,
            text.codePointCount(0, range.get().from()),
            text.codePointCount(0, range.get().to()));
  }

  /** As in vi, what is deleted can be put back. */
  private boolean apply(ViMoveMode operator, int from, int to) {
    if (from < to) {
      yankBuffer = buf.substring(from, to);
      yankedLines = false;
    }
    buf.cursor(from);
    if (operator != ViMoveMode.YANK) {
      buf.delete(to - from);
    }
    return operator != ViMoveMode.CHANGE || viInsert();
  }

  /** Applies an operator to the lines that hold two positions, and those between. */
  private boolean applyToLines(ViMoveMode operator, int first, int last) {
    String lines = buf.substring(lineStart(first), lineEnd(last));
    apply(operator, lineStart(first), lineEnd(last));
    yankBuffer = lines;
    yankedLines = true;
    if (operator == ViMoveMode.YANK) {
      buf.cursor(first);
    } else if (operator == ViMoveMode.DELETE && (buf.delete() || buf.backspace())) {
      viFirstNonBlank();
    }
    return true;
  }

  @Override
  protected boolean viBackwardDeleteChar() {
    if (!isInViCmdMode()) {
      return backwardDeleteChar();
    }
    int start = buf.cursor();
    for (int left = count; left > 0 && start > lineStart(buf.cursor()); left--) {
      start = Glyphs.start(buf, start - 1);
    }
    return apply(ViMoveMode.DELETE, start, buf.cursor());
  }

  @Override
  protected boolean viDeleteChar() {
    return apply(ViMoveMode.DELETE, buf.cursor(), afterGlyphs(lineEnd()));
  }

  @Override
  protected boolean viReplaceChars() {
    int letter = readCharacter();
    if (letter == '\033' || buf.cursor() + count > lineEnd()) {
      return false;
    }
    buf.delete(afterGlyphs(lineEnd()) - buf.cursor());
    buf.write(Character.toString(letter).repeat(count));
    return buf.move(-1) != 0;
  }

  @Override
  protected boolean viSwapCase() {
    count = Math.min(count, lineEnd() - buf.cursor());
    return super.viSwapCase();
  }

  @Override
  protected boolean viJoin() {
    for (int left = Math.max(1, count - 1); left > 0 && lineEnd() < buf.length(); left--) {
      int end = lineEnd();
      buf.cursor(end + 1);
      viFirstNonBlank();
      buf.backspace(buf.cursor() - end);
      if (end > lineStart(end) && end < lineEnd() && buf.prevChar() != ' ') {
        buf.write(' ');
        buf.move(-1);
      }
    }
    return true;
  }

  @Override
  protected boolean viAddNext() {
    buf.cursor(afterGlyphs(lineEnd()));
    return viInsert();
  }

  @Override
  protected boolean viCmdMode() {
    if (!isInViCmdMode() && buf.cursor() > lineStart(buf.cursor())) {
      buf.move(-1);
    }
    return setKeyMap(VICMD);
  }

  @Override
  protected boolean viChangeEol() {
    return apply(ViMoveMode.CHANGE, buf.cursor(), lineEnd());
  }

  @Override
  protected boolean viKillEol() {
    return apply(ViMoveMode.DELETE, buf.cursor(), lineEnd());
  }

  @Override
  protected boolean viKillWholeLine() {
    return applyToLines(ViMoveMode.CHANGE, buf.cursor(), linesEnd(buf.cursor(), count));
  }

  @Override
  protected boolean viYankWholeLine() {
    return applyToLines(ViMoveMode.YANK, buf.cursor(), linesEnd(buf.cursor(), count));
  }

  @Override
  protected boolean viOpenLineAbove() {
    beginningOfLine();
    buf.write('\n');
    buf.move(-1);
    return viInsert();
  }

  @Override
  protected boolean viOpenLineBelow() {
    endOfLine();
    buf.write('\n');
    return viInsert();
  }

  @Override
  protected boolean viPutAfter() {
    if (yankedLines) {
      endOfLine();
      return putLines("\n" + yankBuffer, buf.cursor() + 1);
    }
    buf.cursor(buf.cursor() < lineEnd() ? Glyphs.end(buf, buf.cursor()) : buf.cursor());
    return viPutBefore();
  }

  @Override
  protected boolean viPutBefore() {
    if (yankedLines) {
      beginningOfLine();
      return putLines(yankBuffer + "\n", buf.cursor());
    }
    int start = buf.cursor();
    buf.write(yankBuffer.repeat(count));
    return buf.cursor(Math.max(start, buf.cursor() - 1));
  }

  private boolean putLines(String lines, int first) {
    buf.write(lines.repeat(count));
    buf.cursor(first);
    return viFirstNonBlank();
  }
}
