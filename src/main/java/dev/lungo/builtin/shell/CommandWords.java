package dev.lungo.builtin.shell;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The words of a command line, found without a parser, so that a plain command costs nothing. They
 * only decide what is worth preparing for a command, and never what it may do.
 */
final class CommandWords {
  private static final Set<String> BEFORE_A_PROGRAM =
      Set.of("if", "then", "elif", "else", "while", "until", "do", "time", "!", "{");
  private static final Set<String> DEFINING =
      Set.of("export", "source", ".", "eval", "unset", "declare", "typeset", "function");
  private static final Set<String> ASKING =
      Set.of("which", "type", "command", "--version", "-version");

  private final String command;
  private final Set<String> words = new HashSet<>();
  private final Set<String> programs = new LinkedHashSet<>();
  private boolean assigns;

  CommandWords(String command) {
    this.command = command;
    List<String> simple = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inDocument = false;
    char quote = 0;
    for (int at = 0; at <= command.length(); at++) {
      char next = at < command.length() ? command.charAt(at) : '\n';
      if (next == '\\' && quote != '\'') {
        at++;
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
    return ASKING.stream().anyMatch(words::contains);
  }

  boolean expands(String variable) {
    return command.contains(variable)
        && command.matches("(?s).*\\$\\{?[#!]?" + variable + "(?!\\w).*");
  }

  private void add(List<String> simple, boolean inDocument) {
    words.addAll(simple);
    boolean assignment = false;
    for (String word : simple) {
      if (word.indexOf('=') > 0) {
        assignment = true;
      } else if (!BEFORE_A_PROGRAM.contains(word)) {
        if (!inDocument) {
          programs.add(word);
        }
        return;
      }
    }
    assigns |= assignment;
  }
}
