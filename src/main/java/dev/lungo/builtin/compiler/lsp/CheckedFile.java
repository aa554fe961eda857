package dev.lungo.builtin.compiler.lsp;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * The evidence on which a language decides whether to believe an error in a file.
 *
 * @param root that of the file's project
 * @param now all its errors
 * @param earlier all that it had before the change
 * @param created whether the change created it
 * @param written the numbers of the lines that the change wrote
 */
record CheckedFile(
    Path root,
    List<ServerDiagnostic> now,
    List<ServerDiagnostic> earlier,
    boolean created,
    Set<Integer> written) {

  /** Whether an error is in code that stood there before, and that the server then accepted. */
  boolean isInOldCode(ServerDiagnostic error) {
    return !written.contains(error.line());
  }

  /** Whether the server has shown that it follows this file, by accepting its earlier text. */
  boolean wasClean() {
    return !created && earlier.isEmpty();
  }

  /** Whether the file has an error whose code matches a regular expression. */
  boolean has(String codes) {
    return now.stream().anyMatch(error -> error.code().matches(codes));
  }
}
