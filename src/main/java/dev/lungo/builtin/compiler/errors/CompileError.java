package dev.lungo.builtin.compiler.errors;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * An error, never a warning, from a compiler or a language server.
 *
 * @param file an absolute path
 * @param line from 1; 0 if the error is about no line
 * @param message as the compiler words it, without the file and the line
 */
public record CompileError(Path file, int line, String message) {
  private static final int MAX_MESSAGE = 300;

  /** One line for the model. Secrets are masked first, since a part of one would not be found. */
  public String describe(Workspace workspace, UnaryOperator<String> mask) {
    String text = mask.apply(message).strip().replaceAll("\\s*\\R\\s*", "; ");
    return workspace.display(file)
        + (line > 0 ? ":" + line : "")
        + ": "
        + PlainText.line(text.replaceAll(" {2,}", " "), MAX_MESSAGE);
  }
}
