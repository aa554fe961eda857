package dev.lungo.frontend.repl.input;

import java.io.IOException;
import java.util.Arrays;
import org.jline.reader.impl.LineReaderImpl;

/**
 * JLine's line reader, with those of its widgets replaced that would split a glyph, or that go
 * wrong in a text of several lines. A widget returns whether it could act, and {@code count} says
 * how often it should.
 */
abstract class PatchedLineReader extends LineReaderImpl {
  PatchedLineReader() throws IOException {
    super(new SilentTerminal());
  }

  /** Whether the key being handled takes everything between spaces for one word. */
  abstract boolean takesWholeWords();

  @Override
  protected boolean isWord(int letter) {
    return takesWholeWords() ? !isWhitespace(letter) : isViAlphaNum(letter);
  }

  @Override
  protected boolean isViAlphaNum(int letter) {
    int type = Character.getType(letter);
    return super.isViAlphaNum(letter)
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || type == Character.PRIVATE_USE; // The placeholder of a paste.
  }

  @Override
  protected boolean backwardDeleteChar() {
    for (; count > 0 && buf.cursor() > 0; count--) {
      buf.backspace(buf.cursor() - Glyphs.backspace(buf, buf.cursor()));
    }
    return true;
  }

  @Override
  protected boolean deleteChar() {
    return buf.delete(afterGlyphs(buf.length()) - buf.cursor()) > 0;
  }

  /** As in readline, to the end of a word and not to the start of the next. */
  @Override
  protected boolean forwardWord() {
    if (count < 0) {
      count = -count;
      return backwardWord();
    }
    for (; count > 0; count--) {
      while (buf.cursor() < buf.length() && !isWord(buf.currChar())) {
        buf.move(1);
      }
      while (buf.cursor() < buf.length() && isWord(buf.currChar())) {
        buf.move(1);
      }
    }
    return true;
  }

  @Override
  protected boolean beginningOfLine() {
    return viBeginningOfLine();
  }

  @Override
  protected boolean endOfLine() {
    return buf.cursor(lineEnd());
  }

  @Override
  public boolean backwardKillLine() {
    int end = buf.cursor();
    beginningOfLine();
    killRing.addBackwards(buf.substring(buf.cursor(), end));
    return buf.delete(end - buf.cursor()) > 0;
  }

  @Override
  public boolean yankPop() {
    String yanked = killRing.lastYank() ? killRing.yank() : null;
    if (yanked != null) {
      buf.backspace(yanked.codePointCount(0, yanked.length()));
      putString(killRing.yankPop());
    }
    return yanked != null;
  }

  /** As in readline, the search is for all that was typed, and not only for its first word. */
  @Override
  public int searchBackwards(String word, int from, boolean atStart) {
    return super.searchBackwards(atStart ? historyBuffer.upToCursor() : word, from, atStart);
  }

  @Override
  public int searchForwards(String word, int from, boolean atStart) {
    return super.searchForwards(atStart ? historyBuffer.upToCursor() : word, from, atStart);
  }

  /** Moves the cursor to where the text differs from an earlier one, as is expected of undo. */
  final void moveToChange(String earlier) {
    int[] old = earlier.codePoints().toArray();
    int[] now = buf.toString().codePoints().toArray();
    int start = Arrays.mismatch(old, now);
    int end = now.length;
    for (int at = old.length;
        Math.min(at, end) > start && start >= 0 && old[at - 1] == now[end - 1];
        at--) {
      end--;
    }
    buf.cursor(start < 0 ? buf.cursor() : isInViCmdMode() ? start : end);
  }

  /** Moves the cursor out of a glyph, and in vi's command mode off the end of a line. */
  final void settleCursor(boolean forwards) {
    int start = Glyphs.start(buf, buf.cursor());
    buf.cursor(forwards && start < buf.cursor() ? Glyphs.end(buf, start) : start);
    if (isInViCmdMode()
        && buf.cursor() == lineEnd()
        && buf.cursor() > 0
        && buf.prevChar() != '\n') {
      buf.cursor(Glyphs.start(buf, buf.cursor() - 1));
    }
  }

  final int afterGlyphs(int limit) {
    int end = buf.cursor();
    for (int left = count; left > 0 && end < limit; left--) {
      end = Glyphs.end(buf, end);
    }
    return end;
  }

  final int lineEnd() {
    return lineEnd(buf.cursor());
  }

  final int lineEnd(int from) {
    int end = from;
    while (end < buf.length() && buf.atChar(end) != '\n') {
      end++;
    }
    return end;
  }
}
