package dev.lungo.frontend.repl.input;

import java.io.IOException;
import org.jline.reader.impl.LineReaderImpl;

/**
 * JLine's line reader, with those of its widgets replaced that would split a glyph, or that go
 * wrong in a text of several lines. A widget returns whether it could act, and {@code count} says
 * how often it should.
 */
abstract class MendedLineReader extends LineReaderImpl {
  MendedLineReader() throws IOException {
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
  protected boolean viBackwardDeleteChar() {
    return backwardDeleteChar();
  }

  @Override
  protected boolean deleteChar() {
    return buf.delete(afterGlyphs(buf.length()) - buf.cursor()) > 0;
  }

  @Override
  protected boolean viDeleteChar() {
    return viDeleteTo(buf.cursor(), afterGlyphs(lineEnd()));
  }

  /** Vi's {@code s}, for which JLine has a key but no widget. */
  boolean viSubstitute() {
    return viChange(buf.cursor(), afterGlyphs(lineEnd())) && viInsert();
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
  protected boolean viEndOfLine() {
    return endOfLine();
  }

  @Override
  protected boolean viAddNext() {
    buf.cursor(afterGlyphs(lineEnd()));
    return viInsert();
  }

  @Override
  protected boolean viCmdMode() {
    return buf.prevChar() == '\n' ? setKeyMap(VICMD) : super.viCmdMode();
  }

  @Override
  protected boolean viChangeEol() {
    return viChange(buf.cursor(), lineEnd()) && viInsert();
  }

  @Override
  protected boolean viKillEol() {
    return viDeleteTo(buf.cursor(), lineEnd());
  }

  @Override
  protected boolean viKillWholeLine() {
    return beginningOfLine() && viChangeEol();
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

  /** Vi's {@code dd}. */
  boolean viDeleteLines() {
    viYankWholeLine();
    beginningOfLine();
    int end = linesEnd();
    buf.delete(end + 1 - buf.cursor());
    if (buf.cursor() == buf.length() && buf.backspace()) {
      beginningOfLine();
    }
    return true;
  }

  @Override
  protected boolean viYankWholeLine() {
    int cursor = buf.cursor();
    beginningOfLine();
    yankBuffer = buf.substring(buf.cursor(), linesEnd()) + "\n";
    return buf.cursor(cursor);
  }

  /** As in vi, what is deleted can be put back. */
  @Override
  protected boolean doViDeleteOrChange(int from, int to, boolean change) {
    viYankTo(from, to);
    return super.doViDeleteOrChange(from, to, change);
  }

  @Override
  protected boolean viPutAfter() {
    if (!yankBuffer.endsWith("\n")) {
      return super.viPutAfter();
    }
    endOfLine();
    int start = buf.cursor() + 1;
    buf.write("\n" + yankBuffer.substring(0, yankBuffer.length() - 1));
    return buf.cursor(start);
  }

  @Override
  protected boolean viPutBefore() {
    boolean lines = yankBuffer.endsWith("\n") && beginningOfLine();
    int start = buf.cursor();
    buf.write(yankBuffer);
    return buf.cursor(lines ? start : Math.max(start, buf.cursor() - 1));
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

  private int afterGlyphs(int limit) {
    int end = buf.cursor();
    for (int left = count; left > 0 && end < limit; left--) {
      end = Glyphs.end(buf, end);
    }
    return end;
  }

  private int lineEnd() {
    return lineEnd(buf.cursor());
  }

  private int lineEnd(int from) {
    int end = from;
    while (end < buf.length() && buf.atChar(end) != '\n') {
      end++;
    }
    return end;
  }

  /** The end of the last of {@code count} lines. */
  private int linesEnd() {
    int end = lineEnd();
    for (int left = count; left > 1 && end < buf.length(); left--) {
      end = lineEnd(end + 1);
    }
    return end;
  }
}
