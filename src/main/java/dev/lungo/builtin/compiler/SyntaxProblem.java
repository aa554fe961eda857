package dev.lungo.builtin.compiler;

import dev.lungo.platform.text.PlainText;

/**
 * The first error that a checker has found in a text.
 *
 * @param line from 1
 */
record SyntaxProblem(int line, String message) {
  private static final int WIDTH = 160;

  /** A long quotation is left out, since part of a secret would not be recognised and masked. */
  String describe() {
    return "line " + line + ": " + PlainText.line(message.replaceAll("'[^' ]{12,}'", "'…'"), WIDTH);
  }

  /** What identifies the error in a text even after lines have moved. */
  String identity(String text) {
    return message.replaceAll("\\d", "")
        + text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
  }
}
