package dev.lungo.builtin.shell;

import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellWord;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The words of a command line. They only decide what is worth preparing for a command, and never
 * what it may do.
 */
final class CommandWords {
  private static final Set<String> DEFINING =
      Set.of("export", "source", ".", "eval", "unset", "declare", "typeset");
  private static final Set<String> ASKING = Set.of("which", "type", "command");

  /** What a version manager can do only as a function, although it is also a program. */
  private static final Set<String> SWITCHING = Set.of("activate", "deactivate", "shell", "use");

  private final String command;
  private final Set<String> words = new HashSet<>();
  private final Set<String> programs = new LinkedHashSet<>();
  private final Set<String> switching = new HashSet<>();
  private boolean assigns;

  CommandWords(String command, Parsers parsers) {
    this.command = command;
    for (ShellScript.Command one : ShellScript.read(command, Map.of(), parsers).commands()) {
      List<String> simple =
          one.words().stream().map(ShellWord::value).dropWhile("time"::equals).toList();
      words.addAll(simple);
      if (simple.isEmpty()) {
        assigns |= !one.assignments().isEmpty();
      } else {
        programs.add(simple.get(0));
      }
      if (simple.size() > 1 && SWITCHING.contains(simple.get(1))) {
        switching.add(simple.get(0));
      }
    }
  }

  boolean has(String word) {
    return words.contains(word);
  }

  /** The first word of each simple command. */
  Set<String> programs() {
    return programs;
  }

  /** Whether it may export or unset a variable, or define a function. */
  boolean mayDefine() {
    return assigns || definesFunction() || programs.stream().anyMatch(DEFINING::contains);
  }

  /** Whether it may ask where a program is, or which version it has. */
  boolean asksAboutPrograms() {
    return programs.stream().anyMatch(ASKING::contains) || has("--version") || has("-version");
  }

  /** Whether it may have this program switch the environment, as in {@code conda activate}. */
  boolean switchesWith(String program) {
    return switching.contains(program);
  }

  /** Whether it may itself bring in a program or a function that is unknown before it runs. */
  boolean mayAddPrograms() {
    return definesFunction()
        || command.contains("PATH=")
        || Stream.of("source", ".", "eval").anyMatch(programs::contains);
  }

  boolean expands(String variable) {
    return command.contains(variable)
        && command.matches("(?s).*\\$\\{?[#!]?" + variable + "(?!\\w).*");
  }

  /** A function's whole definition counts as one word. */
  private boolean definesFunction() {
    return programs.stream()
        .anyMatch(word -> word.matches("(?s)function\\s.*|[^\\s(]+\\s*\\(\\s*\\).*"));
  }
}
