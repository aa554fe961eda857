package dev.lungo.frontend.repl.input;

import java.io.IOException;
import java.util.function.BooleanSupplier;

/** Corrects JLine's motions for vi, which were written for a text of one line. */
abstract class ViMotionReader extends PatchedLineReader {
  private boolean blankWords;

  ViMotionReader() throws IOException {
    widgets.put(KeyBindings.FIRST_LINE, () -> toLine(count));
    widgets.put(KeyBindings.LAST_LINE, () -> toLine(repeatCount > 0 ? count : Integer.MAX_VALUE));
  }

  private boolean toLine(int number) {
    buf.cursor(linesEnd(0, number));
    return viFirstNonBlank();
  }

  @Override
  protected boolean viFirstNonBlank() {
    beginningOfLine();
    while (buf.currChar() == ' ' || buf.currChar() == '\t') {
      buf.move(1);
    }
    return true;
  }

  @Override
  protected boolean viEndOfLine() {
    return endOfLine();
  }

  @Override
  protected boolean isViAlphaNum(int letter) {
    return blankWords ? letter != 0 && !isWhitespace(letter) : super.isViAlphaNum(letter);
  }

  @Override
  protected boolean viBackwardBlankWord() {
    return overBlankWords(this::viBackwardWord);
  }

  @Override
  protected boolean viForwardBlankWordEnd() {
    return overBlankWords(this::viForwardWordEnd);
  }

  private boolean overBlankWords(BooleanSupplier motion) {
    blankWords = true;
    try {
      return motion.getAsBoolean();
    } finally {
      blankWords = false;
    }
  }

  @Override
  protected boolean viFindNextChar() {
    return withinLine(super::viFindNextChar);
  }

  @Override
  protected boolean viFindNextCharSkip() {
    return withinLine(super::viFindNextCharSkip);
  }

  private boolean withinLine(BooleanSupplier motion) {
    int from = buf.cursor();
    int end = lineEnd();
    boolean found = motion.getAsBoolean() && buf.cursor() <= end;
    buf.cursor(found ? buf.cursor() : from);
    return found;
  }

  final int lineStart(int from) {
    int start = from;
    while (start > 0 && buf.atChar(start - 1) != '\n') {
      start--;
    }
    return start;
  }

  /** The end of the last of so many lines, of which the first holds {@code from}. */
  final int linesEnd(int from, int lines) {
    int end = lineEnd(from);
    for (int left = lines; left > 1 && end < buf.length(); left--) {
      end = lineEnd(end + 1);
    }
    return end;
  }
}
