package dev.lungo.receipt;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Notes the commands of a turn, to tell which of them was the last check. */
public final class Commands implements Interceptor {
  /** Programs that build or test whatever their arguments, and the words that tell other runs. */
  private static final Set<String> CHECKS =
      Set.of(
          "test",
          "tests",
          "check",
          "verify",
          "build",
          "compile",
          "lint",
          "typecheck",
          "spec",
          "make",
          "mvn",
          "mvnw",
          "gradle",
          "gradlew",
          "sbt",
          "bazel",
          "ninja",
          "cmake",
          "ctest",
          "javac",
          "kotlinc",
          "gcc",
          "clang",
          "rustc",
          "clippy",
          "vet",
          "tsc",
          "eslint",
          "jest",
          "vitest",
          "mocha",
          "pytest",
          "unittest",
          "tox",
          "nox",
          "mypy",
          "pyright",
          "ruff",
          "rspec",
          "phpunit",
          "bats",
          "nextest",
          "ci");

  /** Programs that check nothing, though their arguments may name tests. */
  private static final Set<String> LOOKING =
      Set.of(
          "ls", "cat", "cd", "echo", "printf", "grep", "rg", "find", "head", "tail", "sed", "awk",
          "wc", "git", "mkdir", "rm", "mv", "cp", "touch", "chmod", "tee", "tree", "which", "test");

  private final List<Ran> ran = new ArrayList<>();

  private record Ran(
      String command, @Nullable Integer exitCode, Instant began, Instant ended, boolean sure) {}

  @Override
  public ToolOutput intercept(Invocation invocation, Next next)
      throws ToolException, IOException, InterruptedException {
    if (!(invocation.action().effect() instanceof Effect.Run run) || run.background()) {
      return next.proceed();
    }
    Instant began = Instant.now();
    Integer exitCode = null;
    try {
      ToolOutput output = next.proceed();
      exitCode = output.exitCode();
      return output;
    } finally {
      add(run.command(), exitCode, began, false);
    }
  }

  /** {@code sure} says that the command is a check, whatever it looks like. */
  synchronized void add(String command, @Nullable Integer exitCode, Instant began, boolean sure) {
    ran.add(new Ran(command, exitCode, began, Instant.now(), sure));
  }

  /** The last command that looks like a test or a build, else the last of all. Forgets them. */
  public synchronized Optional<Receipt.Check> takeLastCheck(Instant lastChange) {
    if (ran.isEmpty()) {
      return Optional.empty();
    }
    Ran last = ran.get(ran.size() - 1);
    for (int at = ran.size() - 1; at >= 0; at--) {
      if (ran.get(at).sure || looksLikeCheck(ran.get(at).command)) {
        last = ran.get(at);
        break;
      }
    }
    ran.clear();
    Duration took = Duration.between(last.began, last.ended);
    return Optional.of(
        new Receipt.Check(last.command, last.exitCode, took, lastChange.isAfter(last.ended)));
  }

  static boolean looksLikeCheck(String command) {
    String line = command.lines().findFirst().orElse("");
    // The lines after a here-document's first are data.
    StringTokenizer parts = new StringTokenizer(line.contains("<<") ? line : command, ";&|\n");
    while (parts.hasMoreTokens()) {
      String part = parts.nextToken().strip().toLowerCase(Locale.ROOT);
      if (!part.isEmpty() && !LOOKING.contains(new StringTokenizer(part).nextToken())) {
        for (StringTokenizer words = new StringTokenizer(part, " \t/._-:()");
            words.hasMoreTokens(); ) {
          if (CHECKS.contains(words.nextToken())) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
