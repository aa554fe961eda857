package dev.lungo.builtin.compiler.errors;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * An error, never a warning, from a compiler or a language server.
 *
 * @param file an absolute path
 * @param line from 1; 0 if the error is about no line
 * @param message as the compiler words it, without the file and the line
 */
public record CompileError(Path file, int line, String message) {
  private static final int MAX_FIRST_LINE = 300;
  private static final int MAX_LATER_LINE = 120;
  private static final int MAX_MESSAGE = 500;

  /** One line for the model. Secrets are masked first, since a part of one would not be found. */
  public String describe(Workspace workspace, UnaryOperator<String> mask) {
    // Each line is cut by itself, since the last one often has the reason.
    StringJoiner text = new StringJoiner("; ");
    for (String part : mask.apply(message).strip().split(";?\\s*\\R\\s*", -1)) {
      int limit = text.length() == 0 ? MAX_FIRST_LINE : MAX_LATER_LINE;
      text.add(PlainText.line(part.replaceAll(" {2,}", " "), limit));
    }
    return workspace.display(file)
        + (line > 0 ? ":" + line : "")
        + ": "
        + PlainText.line(text.toString(), MAX_MESSAGE);
  }
}
