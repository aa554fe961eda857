package dev.lungo.frontend.repl.text;

import org.jline.utils.AttributedStyle;

/**
 * The styles that text can have. Colours come from the terminal's own palette. Yellow, blue, black
 * and white are not used, as each is unreadable on either a light or a dark background.
 */
public enum TextStyle {
  PLAIN,
  DIM,
  BOLD,
  ITALIC,
  UNDERLINED,
  STRUCK,
  /** The words that differ between a removed line and an added one. */
  MARKED,
  ACCENT,
  GOOD,
  BAD,
  NOTABLE;

  /** The text as one line in this style. */
  public StyledLine of(String text) {
    return StyledLine.of(text).in(this);
  }

  AttributedStyle over(AttributedStyle style) {
    return switch (this) {
      case PLAIN -> style;
      case DIM -> style.faint();
      case BOLD -> style.bold();
      case ITALIC -> style.italic();
      case UNDERLINED -> style.underline();
      case STRUCK -> style.crossedOut();
      case MARKED -> style.inverse();
      case ACCENT -> style.foreground(AttributedStyle.CYAN).faintOff();
      case GOOD -> style.foreground(AttributedStyle.GREEN);
      case BAD -> style.foreground(AttributedStyle.RED);
      case NOTABLE -> style.foreground(AttributedStyle.MAGENTA);
    };
  }
}
