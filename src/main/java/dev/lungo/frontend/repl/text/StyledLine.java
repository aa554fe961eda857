package dev.lungo.frontend.repl.text;

import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/**
 * One immutable line of styled text. It holds no control character except tabs. The REPL prints
 * nothing but these lines, so text from a model or a tool can never control the terminal.
 */
public final class StyledLine {
  public static final StyledLine EMPTY = new StyledLine(AttributedString.EMPTY);

  private static final String TAB = "    ";

  /**
   * Words up to this length are left for the terminal to wrap, so that a long URL can be copied.
   */
  private static final int MAX_WORD_LENGTH = 500;

  private static final String NEVER_FIRST = "·，。、；：？！）》」』】”’";

  private final AttributedString styled;
  private final Tint tint;

  private StyledLine(AttributedString styled) {
    this(styled, Tint.NONE);
  }

  private StyledLine(AttributedString styled, Tint tint) {
    this.styled = styled;
    this.tint = tint;
  }

  /** The text without its control sequences, and with a space for each line end. */
  public static StyledLine of(String text) {
    return new StyledLine(new AttributedString(PlainText.strip(text).replace('\n', ' ')));
  }

  /** Splits the text into lines of the given style. */
  public static List<StyledLine> split(String text, TextStyle style) {
    return PlainText.strip(text).lines().map(style::of).toList();
  }

  public static StyledLine join(StyledLine between, List<StyledLine> parts) {
    AttributedStringBuilder joined = new AttributedStringBuilder();
    for (int at = 0; at < parts.size(); at++) {
      joined.append((at == 0 ? EMPTY : between).styled).append(parts.get(at).styled);
    }
    return new StyledLine(joined.toAttributedString());
  }

  public static StyledLine spaces(int count) {
    return new StyledLine(new AttributedString(" ".repeat(Math.max(0, count))));
  }

  /** How many columns a character takes. */
  public static int width(int codePoint) {
    return codePoint == '\t' ? TAB.length() : Math.max(0, WCWidth.wcwidth(codePoint));
  }

  /** Whether a row may end between two characters: after a space, or next to a wide character. */
  public static boolean canBreak(int before, int after) {
    boolean gap = before == ' ' || width(before) == 2 || width(after) == 2;
    return gap && after != ' ' && width(after) > 0 && NEVER_FIRST.indexOf(after) < 0;
  }

  public StyledLine plus(StyledLine more) {
    return join(EMPTY, List.of(this, more));
  }

  public StyledLine plus(String more) {
    return plus(of(more));
  }

  /** Pads this line with spaces to the given width. */
  public StyledLine padTo(int columns) {
    return plus(spaces(columns - width()));
  }

  /** Adds a style on top of those that the line has. */
  public StyledLine in(TextStyle style) {
    AttributedStringBuilder changed = new AttributedStringBuilder(styled.length());
    for (int at = 0; at < styled.length(); at++) {
      changed.style(style.over(styled.styleAt(at))).append(styled.charAt(at));
    }
    return new StyledLine(changed.toAttributedString());
  }

  /** Adds a style to the characters between two indexes of {@link #text}. */
  public StyledLine in(TextStyle style, int from, int to) {
    return join(EMPTY, List.of(part(0, from), part(from, to).in(style), part(to, styled.length())));
  }

  /** Gives the whole row a background. Do this last, as only {@link #clip} keeps it. */
  public StyledLine on(Tint background) {
    return new StyledLine(styled, background);
  }

  public Tint tint() {
    return tint;
  }

  AttributedString styled() {
    return styled;
  }

  /** The characters between two indexes of {@link #text}. */
  public StyledLine part(int from, int to) {
    return new StyledLine(styled.subSequence(from, to));
  }

  public String text() {
    return styled.toString();
  }

  public boolean isEmpty() {
    return styled.length() == 0;
  }

  public int width() {
    String text = text();
    int width = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      width += width(text.codePointAt(at));
    }
    return width;
  }

  /** The start of this line, with an ellipsis if that is not all of it. */
  public StyledLine clip(int columns) {
    StyledLine line = withoutTabs();
    if (line.fitting(0, columns) == line.styled.length()) {
      return line.on(tint);
    }
    return line.part(0, line.fitting(0, columns - 1)).plus(TextStyle.DIM.of("…")).on(tint);
  }

  /** The end of this line, after an ellipsis if that is not all of it. */
  public StyledLine clipStart(int columns) {
    StyledLine line = withoutTabs();
    int excess = line.width() - columns;
    return excess <= 0
        ? line
        : TextStyle.DIM.of("…").plus(line.part(line.fitting(0, excess + 1), line.styled.length()));
  }

  /** Breaks the line at the last column, as a terminal would. There is at least one row. */
  public List<StyledLine> fold(int columns) {
    return fold(columns, 0);
  }

  /**
   * Breaks the line, and keeps every character. A row ends after a space or a punctuation mark, if
   * there is one in its second half.
   */
  public List<StyledLine> foldAtWords(int columns) {
    return fold(columns, columns / 2);
  }

  /** As {@link #foldAtWords}, but later rows are indented a little more than the first. */
  public List<StyledLine> foldCode(int columns) {
    StyledLine line = withoutTabs();
    StyledLine first = line.foldAtWords(columns).get(0);
    String text = line.text();
    List<StyledLine> rows = new ArrayList<>(List.of(first));
    if (first.text().length() < text.length()) {
      int indent = Math.min(text.length() - text.stripLeading().length() + 2, columns / 3);
      StyledLine rest = line.part(first.text().length(), text.length());
      rest.foldAtWords(columns - indent).forEach(row -> rows.add(spaces(indent).plus(row)));
    }
    return rows;
  }

  private List<StyledLine> fold(int columns, int slack) {
    StyledLine line = withoutTabs();
    List<StyledLine> rows = new ArrayList<>();
    int start = 0;
    do {
      int end = line.fitting(start, Math.max(2, columns));
      int earliest = end == line.styled.length() ? end : Math.max(start, end - slack);
      for (int at = end; at > earliest; at--) {
        boolean inNumber = Character.isDigit(line.styled.charAt(at));
        if ((inNumber ? " /(" : " /(,.").indexOf(line.styled.charAt(at - 1)) >= 0) {
          end = at;
          break;
        }
      }
      rows.add(line.part(start, end));
      start = end;
    } while (start < line.styled.length());
    return rows;
  }

  /**
   * Breaks the line between words. There is at least one row, and the last keeps trailing spaces.
   */
  public List<StyledLine> wrap(int columns) {
    StyledLine line = withoutTabs();
    String text = line.text();
    List<StyledLine> rows = new ArrayList<>();
    int start = 0;
    int lastBreak = 0;
    int used = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int letter = text.codePointAt(at);
      if (at > start && (canBreak(text.codePointBefore(at), letter) || used > MAX_WORD_LENGTH)) {
        lastBreak = at;
      }
      used += width(letter);
      if (used > columns && lastBreak > start && (letter != ' ' || lastBreak == at)) {
        rows.add(
            line.part(start, start + text.substring(start, lastBreak).stripTrailing().length()));
        start = lastBreak;
        used = line.part(start, at).width() + width(letter);
      }
    }
    rows.add(line.part(start, text.length()));
    return rows;
  }

  /** Wraps this line after {@code lead}, with a hanging indent of the same width. */
  public List<StyledLine> hang(StyledLine lead, int columns) {
    List<StyledLine> rows = new ArrayList<>();
    for (StyledLine row : wrap(columns - lead.width())) {
      rows.add((rows.isEmpty() ? lead : spaces(lead.width())).plus(row));
    }
    return rows;
  }

  /** The index up to which the characters after {@code start} fit in so many columns. */
  private int fitting(int start, int columns) {
    int at = start;
    int used = 0;
    while (at < styled.length()) {
      int letter = Character.codePointAt(styled, at);
      used += width(letter);
      if (used > columns) {
        break;
      }
      at += Character.charCount(letter);
    }
    return at;
  }

  private StyledLine withoutTabs() {
    if (!styled.contains('\t')) {
      return this;
    }
    AttributedStringBuilder spaced = new AttributedStringBuilder();
    for (int at = 0; at < styled.length(); at++) {
      char letter = styled.charAt(at);
      spaced.append(letter == '\t' ? TAB : String.valueOf(letter), styled.styleAt(at));
    }
    return new StyledLine(spaced.toAttributedString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StyledLine line && styled.equals(line.styled) && tint == line.tint;
  }

  @Override
  public int hashCode() {
    return styled.hashCode();
  }

  @Override
  public String toString() {
    return text();
  }
}
