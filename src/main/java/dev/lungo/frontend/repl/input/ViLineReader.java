package dev.lungo.frontend.repl.input;

import java.io.IOException;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Makes JLine's widgets for vi act on one line of several, and on text objects, as vi does. */
abstract class ViLineReader extends MendedLineReader {
  ViLineReader() throws IOException {
    widgets.put(VI_SUBSTITUTE, this::viSubstitute);
  }

  /** The keys that have been pressed after the one that is being handled. */
  abstract String unreadKeys();

  @Override
  protected boolean viDelete() {
    if (isDoubled()) {
      return viDeleteLines();
    }
    return hasObject() ? onObject(this::viDeleteTo) : super.viDelete();
  }

  @Override
  protected boolean viChange() {
    if (isDoubled()) {
      return viKillWholeLine();
    }
    return hasObject() ? onObject(this::viChange) && viInsert() : super.viChange();
  }

  @Override
  protected boolean viYankTo() {
    if (isDoubled()) {
      return viYankWholeLine();
    }
    return hasObject() ? onObject(this::viYankTo) : super.viYankTo();
  }

  /** Reads the next key if it repeats this one, as in {@code dd}. */
  private boolean isDoubled() {
    boolean doubled = unreadKeys().startsWith(getLastBinding());
    if (doubled) {
      readCharacter();
    }
    return doubled;
  }

  private boolean hasObject() {
    return unreadKeys().startsWith("i") || unreadKeys().startsWith("a");
  }

  /** Reads the name of a text object, and applies an operator to the positions that it spans. */
  private boolean onObject(BiPredicate<Integer, Integer> operator) {
    boolean around = readCharacter() == 'a';
    String text = buf.toString();
    Optional<TextObjects.Range> range =
        TextObjects.find(text, buf.upToCursor().length(), readCharacter(), around);
    if (range.isEmpty()) {
      return false;
    }
    buf.cursor(text.codePointCount(0, range.get().from()));
    return operator.test(buf.cursor(), text.codePointCount(0, range.get().to()));
  }

  @Override
  protected String viDeleteChangeYankToRemap(String widget) {
    return KeyBindings.isMotion(widget) ? widget : super.viDeleteChangeYankToRemap(widget);
  }

  @Override
  protected boolean viBackwardDeleteChar() {
    return backwardDeleteChar();
  }

  @Override
  protected boolean viDeleteChar() {
    return viDeleteTo(buf.cursor(), afterGlyphs(lineEnd()));
  }

  /** Vi's {@code s}, for which JLine has a key but no widget. */
  private boolean viSubstitute() {
    return viChange(buf.cursor(), afterGlyphs(lineEnd())) && viInsert();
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
  private boolean viDeleteLines() {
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

  /** The end of the last of {@code count} lines. */
  private int linesEnd() {
    int end = lineEnd();
    for (int left = count; left > 1 && end < buf.length(); left--) {
      end = lineEnd(end + 1);
    }
    return end;
  }
}
