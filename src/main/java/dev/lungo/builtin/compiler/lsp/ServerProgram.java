package dev.lungo.builtin.compiler.lsp;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An installed language server, and how to start it.
 *
 * @param options its {@code initializationOptions}, and the answer whenever it asks for settings
 */
record ServerProgram(Path program, Map<String, ?> options, List<String> arguments) {
  /** Empty if the program was not found. */
  static Stream<ServerProgram> of(
      Optional<Path> found, Map<String, ?> options, String... arguments) {
    return found.stream().map(program -> new ServerProgram(program, options, List.of(arguments)));
  }
}
