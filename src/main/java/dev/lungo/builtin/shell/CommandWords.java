package dev.lungo.builtin.shell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The words of a command line, found without a parser, so that a plain command costs nothing. They
 * only decide what is worth preparing for a command, and never what it may do.
 */
final class CommandWords {
  private static final Set<String> BEFORE_A_PROGRAM =
      Set.of("if", "then", "elif", "else", "while", "until", "do", "time", "!", "{");
  private static final Set<String> DEFINING =
      Set.of("export", "source", ".", "eval", "unset", "declare", "typeset", "function");
  private static final Set<String> ASKING = Set.of("which", "type", "command");

  /** What a version manager can do only as a function, although it is also a program. */
  private static final Set<String> SWITCHING = Set.of("activate", "deactivate", "shell", "use");

  private final String command;
  private final Set<String> words = new HashSet<>();
  private final Set<String> programs = new LinkedHashSet<>();
  private final Set<String> switching = new HashSet<>();
  private boolean assigns;

  CommandWords(String command) {
    this.command = command;
    List<String> simple = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    Deque<Character> outerQuotes = new ArrayDeque<>();
    boolean inDocument = false;
    char quote = 0;
    for (int at = 0; at <= command.length(); at++) {
      char next = at < command.length() ? command.charAt(at) : '\n';
      if (next == '(' && (quote == 0 || (quote == '"' && command.charAt(at - 1) == '$'))) {
        outerQuotes.push(quote);
        quote = 0;
      }
      if (next == '\\' && quote != '\'') {
        at++;
      } else if (quote == 0 && startsComment(at)) {
        // An apostrophe in it opens no quote.
        while (at + 1 < command.length() && command.charAt(at + 1) != '\n') {
          at++;
        }
      } else if (quote != 0 || next == '"' || next == '\'') {
        quote = quote == 0 ? next : quote == next ? 0 : quote;
      } else if (" \t\n;&|()`".indexOf(next) < 0) {
        word.append(next);
      } else {
        if (!word.isEmpty()) {
          simple.add(word.toString());
          word.setLength(0);
        }
        if (next != ' ' && next != '\t') {
          add(simple, inDocument);
          inDocument |= simple.stream().anyMatch(one -> one.startsWith("<<"));
          simple.clear();
        }
        quote = next == ')' && !outerQuotes.isEmpty() ? outerQuotes.pop() : 0;
      }
    }
  }

  boolean has(String word) {
    return words.contains(word);
  }

  /** The first word of each simple command, up to the first here-document. */
  Set<String> programs() {
    return programs;
  }

  /** Whether it may export or unset a variable, or define a function. */
  boolean mayDefine() {
    return assigns
        || command.contains("()")
        || programs.stream().anyMatch(DEFINING::contains)
        || (command.contains("<<") && DEFINING.stream().anyMatch(command::contains));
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
    return command.contains("()")
        || command.contains("PATH=")
        || Stream.of("source", ".", "eval", "function").anyMatch(programs::contains);
  }

  boolean expands(String variable) {
    return command.contains(variable)
        && command.matches("(?s).*\\$\\{?[#!]?" + variable + "(?!\\w).*");
  }

  private boolean startsComment(int at) {
    return command.startsWith("#", at)
        && (at == 0 || " \t\n;".indexOf(command.charAt(at - 1)) >= 0);
  }

  private void add(List<String> simple, boolean inDocument) {
    words.addAll(simple);
    boolean assignment = false;
    for (int at = 0; at < simple.size(); at++) {
      String word = simple.get(at);
      if (word.indexOf('=') > 0) {
        assignment = true;
      } else if (!BEFORE_A_PROGRAM.contains(word)) {
        if (!inDocument) {
          programs.add(word);
        }
        if (at + 1 < simple.size() && SWITCHING.contains(simple.get(at + 1))) {
          switching.add(word);
        }
        return;
      }
    }
    assigns |= assignment;
  }
}
