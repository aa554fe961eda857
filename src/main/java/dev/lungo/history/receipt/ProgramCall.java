package dev.lungo.history.receipt;

import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringTokenizer;

/**
 * One program in a command line. The line is read only as far as it takes to tell checks from other
 * programs, and to see what follows them.
 *
 * @param then the operator after it, with a line's end as ";"; empty after the last
 */
record ProgramCall(List<String> words, String then) {
  /** Programs that build or test, and the words that say so in a script's name or a subcommand. */
  private static final Set<String> CHECKS =
      names(
          """
          test tests check verify build compile lint typecheck spec ci make mvn mvnw gradle gradlew
          sbt bazel ninja cmake ctest javac kotlinc gcc clang rustc clippy vet tsc eslint jest vitest
          mocha pytest unittest tox nox mypy pyright ruff rspec phpunit bats nextest
          """);

  /** Words that leave it to the next one to say what is run. */
  private static final Set<String> LAUNCHERS =
      names(
          """
          if then else do { time timeout env nice sudo xvfb-run exec run sh bash zsh pwsh python py
          node deno bun bunx npm npx pnpm yarn turbo nx ng playwright uv uvx poetry pipenv pdm hatch
          coverage manage.py ruby bundle rake rails php composer artisan perl cargo go dotnet swift
          zig mix dart flutter stack cabal dune lein meson just task ant
          """);

  /** Options of launchers that are followed by a folder or a package. */
  private static final Set<String> PLACES =
      names("-C --prefix --cwd --dir --directory --project --filter --workspace --with");

  /** Options that change how a check reports, and not what it runs. */
  private static final Set<String> NEUTRAL =
      names("-q -qq -v -vv -x -s -B -o -e -ntp --quiet --verbose --silent --offline --batch-mode");

  /** Words with which a build tool only tells something. */
  private static final Set<String> INQUIRIES = names("--version --help --collect-only --dry-run");

  static List<ProgramCall> parse(String line) {
    return new CommandSplitter(line).calls();
  }

  /** Judges by the program, the script's name and the subcommand, never by other arguments. */
  boolean isCheck() {
    if ((words.contains("npm") && words.contains("ci") && !words.contains("run"))
        || !Collections.disjoint(words, INQUIRIES)
        || words.stream()
            .anyMatch(word -> word.startsWith("dependency:") || word.startsWith("help:"))) {
      return false;
    }
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      String name = word.substring(word.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
      if (PLACES.contains(word)) {
        at++;
      } else if (!leadsOn(word, name)) {
        boolean condition = word.equals("test") && (at == 0 || words.get(0).equals("if"));
        return !condition && !word.contains(" ") && !Collections.disjoint(names(name), CHECKS);
      }
    }
    return false;
  }

  /** Whether this runs all that {@code other} does, as "pytest -q" does of "pytest a.py". */
  boolean covers(ProgramCall other) {
    return words.stream().allMatch(word -> other.words.contains(word) || NEUTRAL.contains(word));
  }

  /** If this is a {@code cd}, follows it in a list of folders' names. */
  void move(Deque<String> folder) {
    if (words.size() == 2 && words.get(0).equals("cd")) {
      if (words.get(1).startsWith("/")) {
        folder.clear();
      }
      for (String name : words.get(1).split("/")) {
        if (name.equals("..")) {
          folder.pollLast();
        } else if (!name.equals(".")) {
          folder.add(name);
        }
      }
    }
  }

  boolean isPiped() {
    return then.equals("|") || then.equals("|&");
  }

  private static boolean leadsOn(String word, String name) {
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
    String marks = text.contains(" ") ? " \n" : "._-:";
    for (StringTokenizer each = new StringTokenizer(text, marks); each.hasMoreTokens(); ) {
      names.add(each.nextToken());
    }
    return names;
  }
}
