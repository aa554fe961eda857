package dev.lungo.history.receipt;

import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellScript.Step;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
          mocha pytest unittest tox nox mypy pyright ruff rspec phpunit bats nextest runtests e2e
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
          zig mix dart flutter stack cabal dune lein meson just task ant xargs stdbuf nohup
          """);

  /** Options of launchers that are followed by a value, such as a folder or a package. */
  private static final Set<String> OPTIONS_WITH_VALUE =
      names(
          """
          -C --prefix --cwd --dir --directory --project --filter --workspace workspace --with --extra
          --group --package --signal
          """);

  /** Short options that take a value after one launcher, and none after others. */
  private static final Set<String> LAUNCHER_OPTIONS =
      Set.of("timeout -s", "env -u", "npm -w", "pnpm -F", "xargs -I", "sudo -u");

  /** Programs that may print a test runner's old report, and that run no tests. */
  private static final Set<String> VIEWERS =
      names(
          """
          cat head tail less grep egrep rg sed awk cut sort uniq wc tr tee nl tac diff echo printf ls
          cd pwd find xargs git gh curl jq zcat unzip sleep true false exit test [
          bat column paste comm od xxd strings tree yq
          """);

  /** Commands that print little or nothing. */
  private static final Set<String> BRIEF =
      names("cd pushd popd pwd export unset set source . echo true exit sleep mkdir rm");

  private static final Set<String> SHELLS = names("sh bash dash zsh");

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
    return lower.contains("npm t");
  }

  /** Looks at the program, the script's name and the subcommand, but not at other arguments. */
  static boolean isCheck(List<String> words) {
    if ((words.contains("npm") && words.contains("ci") && !words.contains("run"))
        || !Collections.disjoint(words, INFO_OPTIONS)
        || (words.size() == 2
            && words.get(1).matches("-v|-version")
            && words.get(0).matches("(.*/)?(mvnw?|gradlew?|make|javac|gcc|tsc)"))
        || words.stream()
            .anyMatch(word -> word.startsWith("dependency:") || word.startsWith("help:"))) {
      return false;
    }
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      String name = word.substring(word.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
      String pair = at == 0 ? "" : words.get(at - 1) + " " + word;
      if (OPTIONS_WITH_VALUE.contains(word) || LAUNCHER_OPTIONS.contains(pair)) {
        at++;
      } else if (pair.equals("npm t") || word.matches("(\\./)?tests?/(run|all)[\\w.-]*")) {
        return true;
      } else if (!precedesProgram(word, name)) {
        boolean condition = word.equals("test") && (at == 0 || words.get(0).matches("if|xargs"));
        return !condition
            && !word.contains(" ")
            && !Collections.disjoint(split(name, "._-:"), CHECKS);
      }
    }
    return false;
  }

  /** Whether a check looks like a test run, and not like a compiler or a linter. */
  static boolean runsTests(List<String> words) {
    return words.stream()
        .anyMatch(word -> word.matches("(?is).*(test|spec|jest|mocha|phpunit|verify).*"));
  }

  /** Whether a line does no more than show files or history. */
  static boolean onlyShowsText(String line, Parsers parsers) {
    return ShellScript.read(line, Map.of(), parsers).steps().stream()
        .map(CheckCommands::words)
        .allMatch(CheckCommands::onlyShowsText);
  }

  static boolean onlyShowsText(List<String> words) {
    boolean runsAnother =
        words.contains("xargs") || words.contains("-exec") || words.contains("bisect");
    return words.isEmpty()
        || (VIEWERS.contains(words.get(0))
            && (!runsAnother || !Collections.disjoint(words.subList(1, words.size()), VIEWERS)));
  }

  static boolean mayPrintMuch(List<String> words) {
    return !words.stream().allMatch(word -> word.contains("=")) && !BRIEF.contains(words.get(0));
  }

  /** Whether a line's status is that of a search, which fails if it only finds nothing. */
  static boolean endsInSearch(String line, Parsers parsers) {
    List<Step> steps = ShellScript.read(line, Map.of(), parsers).steps();
    return !steps.isEmpty()
        && words(steps.get(steps.size() - 1)).stream()
            .anyMatch(word -> word.matches("[ef]?grep|rg"));
  }

  /** Whether a step changes what later checks mean: it sets variables, or puts the work aside. */
  static boolean isSetup(List<String> words) {
    return String.join(" ", words)
        .matches("(?s)(export|unset|git stash(?! (pop|apply|list|show)))( .*)?");
  }

  static boolean changesFolder(List<String> words) {
    return words.contains("cd") || words.contains("pushd");
  }

  /** The index of the script in words such as {@code timeout 60 bash -c SCRIPT}, or -1. */
  static int nestedScript(List<String> words) {
    boolean inShell = false;
    for (int at = 0; at < words.size() - 1; at++) {
      String word = words.get(at);
      String name = word.substring(word.lastIndexOf('/') + 1);
      if (inShell && word.matches("-[a-z]*c[a-z]*") && !words.get(at + 1).startsWith("-")) {
        return at + 1;
      } else if (!precedesProgram(word, name)
          && !SHELLS.contains(name)
          && !word.equals("pipefail")) {
        return -1;
      }
      inShell |= SHELLS.contains(name);
    }
    return -1;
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
        || word.startsWith("+") // A toolchain, as in "cargo +nightly".
        || (word.startsWith("-") && !word.equals("--test"))
        || Character.isDigit(word.charAt(0));
  }

  private static Set<String> names(String list) {
    return split(list, " \n");
  }

  private static Set<String> split(String text, String separators) {
    Set<String> names = new HashSet<>();
    for (StringTokenizer each = new StringTokenizer(text, separators); each.hasMoreTokens(); ) {
      names.add(each.nextToken());
    }
    return names;
  }
}
