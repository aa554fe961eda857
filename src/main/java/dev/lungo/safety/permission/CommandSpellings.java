package dev.lungo.safety.permission;

import dev.lungo.platform.syntax.ShellWord;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists the equivalent ways to write a command part, against which permission rules are matched.
 */
final class CommandSpellings {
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

  private static String withoutOptions(GitCommand git) {
    return line("git " + git.subcommand(), git.arguments().all());
  }

  private static String line(String start, List<String> arguments) {
    return arguments.isEmpty() ? start : start + " " + String.join(" ", arguments);
  }
}
