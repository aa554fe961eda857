package dev.lungo.frontend.repl.text;

/** The background of a whole row. {@link Palette} says how a terminal shows it. */
public enum Tint {
  NONE,
  /** Sets a block apart, such as code or a message of the user's. */
  PANEL,
  /** A panel's first or last row. Its rule is drawn only where the panel cannot be tinted. */
  PANEL_EDGE,
  ADDED,
  REMOVED
}
