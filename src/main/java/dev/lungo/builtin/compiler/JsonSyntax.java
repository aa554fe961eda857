package dev.lungo.builtin.compiler;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Checks JSON, JSON with comments, and JSON Lines. */
final class JsonSyntax {
  private JsonSyntax() {}

  /** Standard JSON. A file with one whole value on each line passes, since logs are named so. */
  static Optional<SyntaxProblem> strict(String text) throws IOException {
    Optional<SyntaxProblem> problem = parse(() -> Json.parse(text));
    return problem.isPresent() && lines(text).isEmpty() ? Optional.empty() : problem;
  }

  /** JSON that may have comments and trailing commas. */
  static Optional<SyntaxProblem> withComments(String text) throws IOException {
    return parse(() -> Json.parseLeniently(text));
  }

  static Optional<SyntaxProblem> lines(String text) throws IOException {
    List<String> lines = text.lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      Optional<SyntaxProblem> problem = parse(() -> Json.parse(line));
      if (problem.isPresent()) {
        return Optional.of(new SyntaxProblem(at + 1, problem.get().message()));
      }
    }
    return Optional.empty();
  }

  /** A call of one of Jackson's parsers. */
  @FunctionalInterface
  interface Parse {
    void run() throws IOException;
  }

  /** An exception with no location is about one of the parser's limits, and is passed on. */
  static Optional<SyntaxProblem> parse(Parse parse) throws IOException {
    try {
      parse.run();
      return Optional.empty();
    } catch (JsonProcessingException broken) {
      if (broken.getLocation() == null) {
        throw broken;
      }
      String message =
          Json.describe(broken)
              .replaceFirst("^[^:]*: ", "")
              .replaceFirst(" \\(not recognized.*", "");
      return Optional.of(new SyntaxProblem(broken.getLocation().getLineNr(), message));
    }
  }
}
