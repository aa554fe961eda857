package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.ShellWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Lists the equivalent ways to write a command part, against which permission rules are matched.
 */
final class CommandSpellings {
  /** Programs whose first argument says what they will do. */
  private static final Set<String> WITH_SUBCOMMANDS =
      ProgramArguments.setOf(
          """
          git gh npm pnpm yarn bun cargo go mvn mvnw gradle gradlew make pip pip3 uv poetry bundle
          dotnet docker kubectl apt apt-get brew""");

  private static final Set<String> CHECKERS =
      ProgramArguments.setOf("pytest tsc eslint prettier ruff mypy javac jest vitest mkdir touch");

  private CommandSpellings() {}

  /** For allow rules, which ignore only those differences that cannot change what runs. */
  static List<String> forAllowRules(CommandPart part) {
    List<String> spellings = new ArrayList<>(List.of(part.text()));
    if (KnownPrograms.hasHarmlessVariables(part) && !part.words().isEmpty()) {
      spellings.add(CommandPart.join(part.words(), ShellWord::source));
      if (part.words().stream().noneMatch(word -> word.value().contains(" "))) {
        spellings.add(CommandPart.join(part.words(), ShellWord::value));
      }
      if (part.invoked().equals("git") && GitCommand.of(part).hasPlainOptions()) {
        spellings.add(withoutOptions(GitCommand.of(part)));
      }
    }
    return spellings;
  }

  /**
   * For deny and ask rules, which also ignore variables, quotes, the program's folder and leading
   * options.
   */
  static List<String> forRestrictions(CommandPart part) {
    List<String> spellings = new ArrayList<>(forAllowRules(part));
    List<String> arguments = part.arguments().all();
    spellings.add(CommandPart.join(part.words(), ShellWord::source));
    spellings.add(CommandPart.join(part.words(), ShellWord::value));
    spellings.add(line(part.program(), arguments));
    if (part.program().equals("git")) {
      spellings.add(withoutOptions(GitCommand.of(part)));
      return spellings;
    }
    // Any option may or may not take the next word as its value.
    for (int at = 1; at < Math.min(arguments.size(), 16); at++) {
      boolean afterOption = arguments.get(at - 1).startsWith("-");
      if (!afterOption && (at < 2 || !arguments.get(at - 2).startsWith("-"))) {
        break;
      }
      spellings.add(line(part.program(), arguments.subList(at, arguments.size())));
    }
    return spellings;
  }

  /** The prefix that an answer of "always" allows; empty if it allows only this exact part. */
  static String grantPrefix(CommandPart part) {
    if (!KnownPrograms.hasHarmlessVariables(part) || part.words().isEmpty()) {
      return "";
    }
    List<String> words = part.words().stream().map(ShellWord::source).toList();
    int length = CHECKERS.contains(part.program()) ? 1 : 0;
    if (WITH_SUBCOMMANDS.contains(part.program())) {
      length = part.arguments().get(0).matches("run|exec|compose|pr|issue") ? 3 : 2;
    }
    String prefix = String.join(" ", words.subList(0, Math.min(length, words.size())));
    return words.size() >= length && prefix.matches("[\\w./-]+( \\w[\\w:.-]*)*") ? prefix : "";
  }

  private static String withoutOptions(GitCommand git) {
    return line("git " + git.subcommand(), git.arguments().all());
  }

  private static String line(String start, List<String> arguments) {
    return arguments.isEmpty() ? start : start + " " + String.join(" ", arguments);
  }
}
