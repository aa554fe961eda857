package dev.lungo.provider.wire;

/**
 * Tracks just enough Markdown to tell whether the text so far ends inside code or a block quote.
 */
final class MarkdownQuotes {
  private static final String SENTENCE_ENDS = ".!?:>。！？：";

  /**
   * The character that opened the current code span or block, or 0 outside code. {@code width} is
   * how often it was repeated.
   */
  private char mark;

  private int width;
  private boolean fenced;
  private char last = '\n';
  private int run;
  private boolean runOpensLine;
  private int indent;
  private boolean lineBlank = true;
  private boolean lineQuoted;

  void follow(char letter) {
    if (letter != last) {
      endRun();
      runOpensLine = lineBlank;
    }
    run++;
    last = letter;
    if (letter == '\n') {
      mark = fenced ? mark : 0;
      indent = 0;
      lineBlank = true;
      lineQuoted = false;
    } else if (lineBlank && (letter == ' ' || letter == '\t')) {
      indent += letter == ' ' ? 1 : 4;
    } else if (lineBlank) {
      lineBlank = false;
      lineQuoted = letter == '>';
    }
  }

  /**
   * Whether a tag at this position is a real tag and not an example. It must be outside code and
   * quotes, and must start a line or directly follow a sentence.
   */
  boolean allowsTag() {
    return !isQuoted() && (lineBlank || SENTENCE_ENDS.indexOf(last) >= 0);
  }

  /** Whether this position is inside code or a block quote. */
  boolean isQuoted() {
    return mark != 0 || last == '`' || lineQuoted || indent >= 4;
  }

  private void endRun() {
    if (mark == 0 && (last == '`' || (last == '~' && run >= 3))) {
      mark = last;
      width = run;
      fenced = run >= 3;
    } else if (mark == last && (fenced ? run >= width && runOpensLine : run == width)) {
      mark = 0;
      fenced = false;
    }
    run = 0;
  }
}
