package dev.lungo.builtin.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks a shell script with {@code bash -n}, which parses it and runs nothing. Tree-sitter's
 * grammar rejects too many valid scripts.
 */
final class ShellSyntax {
  private static final int MAX_SECONDS = 5;
  private static final Pattern ERROR =
      Pattern.compile("line (\\d+): (?:warning: )?((?:syntax error|unexpected|here-document).*)");

  private ShellSyntax() {}

  /** Empty also if this machine has no bash, or only macOS's, which lacks newer syntax. */
  static Optional<SyntaxProblem> check(String script) throws IOException {
    String bash =
        Stream.of("/opt/homebrew/bin/bash", "/usr/local/bin/bash", "/bin/bash")
            .filter(path -> new File(path).canExecute())
            .findFirst()
            .orElse(null);
    Optional<SyntaxProblem> problem = bash == null ? Optional.empty() : parse(bash, script);
    return bash != null && problem.isPresent() && parse(bash, "a |& b").isEmpty()
        ? problem
        : Optional.empty();
  }

  private static Optional<SyntaxProblem> parse(String bash, String script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(bash, "--norc", "-n", "-O", "extglob");
    builder.environment().clear();
    Process parser = builder.redirectErrorStream(true).start();
    try {
      CompletableFuture<byte[]> answer =
          BackgroundThreads.call("syntax", parser.getInputStream()::readAllBytes);
      BackgroundThreads.call(
          "syntax",
          () -> {
            try (OutputStream in = parser.getOutputStream()) {
              in.write(script.getBytes(UTF_8));
            }
            return true;
          });
      Matcher error =
          ERROR.matcher(new String(answer.orTimeout(MAX_SECONDS, TimeUnit.SECONDS).join(), UTF_8));
      return error.find()
          ? Optional.of(new SyntaxProblem(Integer.parseInt(error.group(1)), error.group(2)))
          : Optional.empty();
    } finally {
      parser.destroyForcibly();
    }
  }
}
