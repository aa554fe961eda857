package dev.lungo.history.receipt;

import dev.lungo.platform.syntax.ShellScript.Step;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringTokenizer;

/** Guesses from a command's words whether it is a check: a test run, a build or a linter. */
final class CheckCommands {
  /** Programs that build or test, and the words that say so in a script's name or a subcommand. */
  private static final Set<String> CHECKS =
      names(
          """
          test tests check verify build compile lint typecheck spec ci make mvn mvnw gradle gradlew
          sbt bazel ninja cmake ctest javac kotlinc gcc clang rustc clippy vet tsc eslint jest vitest
          mocha pytest unittest tox nox mypy pyright ruff rspec phpunit bats nextest
          """);

  /**
   * Words that come before the one that says what is run, such as {@code npm} in {@code npm test}.
   */
  private static final Set<String> LAUNCHERS =
      names(
          """
          if then else do { time timeout env nice sudo xvfb-run exec run sh bash zsh pwsh python py
          node deno bun bunx npm npx pnpm yarn turbo nx ng playwright uv uvx poetry pipenv pdm hatch
          coverage manage.py ruby bundle rake rails php composer artisan perl cargo go dotnet swift
          zig mix dart flutter stack cabal dune lein meson just task ant
          """);

  /** Options of launchers that are followed by a folder or a package. */
  private static final Set<String> OPTIONS_WITH_VALUE =
      names("-C --prefix --cwd --dir --directory --project --filter --workspace --with");

  /** Options that change how a check reports, and not what it runs. */
  private static final Set<String> NEUTRAL_OPTIONS =
      names("-q -qq -v -vv -x -s -B -o -e -ntp --quiet --verbose --silent --offline --batch-mode");

  /** Options with which a build tool only prints information. */
  private static final Set<String> INFO_OPTIONS =
      names("--version --help --collect-only --dry-run");

  private CheckCommands() {}

  /** A cheap test of a whole line, which is false for most lines that have no check. */
  static boolean mayHaveCheck(String line) {
    String lower = line.toLowerCase(Locale.ROOT);
    for (String word : CHECKS) {
      if (lower.contains(word)) {
        return true;
      }
    }
    return false;
  }

  /** Looks at the program, the script's name and the subcommand, but not at other arguments. */
  static boolean isCheck(Step step) {
    List<String> words = words(step);
    if ((words.contains("npm") && words.contains("ci") && !words.contains("run"))
        || !Collections.disjoint(words, INFO_OPTIONS)
        || words.stream()
            .anyMatch(word -> word.startsWith("dependency:") || word.startsWith("help:"))) {
      return false;
    }
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      String name = word.substring(word.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
      if (OPTIONS_WITH_VALUE.contains(word)) {
        at++;
      } else if (!precedesProgram(word, name)) {
        boolean condition = word.equals("test") && (at == 0 || words.get(0).equals("if"));
        return !condition && !word.contains(" ") && !Collections.disjoint(names(name), CHECKS);
      }
    }
    return false;
  }

  /**
   * Whether {@code step} runs all that {@code other} does, as "pytest -q" does of "pytest a.py".
   */
  static boolean covers(Step step, Step other) {
    List<String> otherWords = words(other);
    return words(step).stream()
        .allMatch(word -> otherWords.contains(word) || NEUTRAL_OPTIONS.contains(word));
  }

  /**
   * The step's words without their quotes. A word with an unknown value stays as it was written.
   */
  static List<String> words(Step step) {
    return step.words().stream()
        .map(word -> word.isKnown() ? word.value() : word.source())
        .toList();
  }

  private static boolean precedesProgram(String word, String name) {
    return name.isEmpty()
        || LAUNCHERS.contains(name)
        || name.startsWith("python")
        || word.contains("=")
        || (word.startsWith("-") && !word.equals("--test"))
        || Character.isDigit(word.charAt(0));
  }

  /** The words of a list, or the parts of one name. */
  private static Set<String> names(String text) {
    Set<String> names = new HashSet<>();
    String separators = text.contains(" ") ? " \n" : "._-:";
    for (StringTokenizer each = new StringTokenizer(text, separators); each.hasMoreTokens(); ) {
      names.add(each.nextToken());
    }
    return names;
  }
}
