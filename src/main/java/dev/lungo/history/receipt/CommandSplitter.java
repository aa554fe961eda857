package dev.lungo.history.receipt;

import java.util.ArrayList;
import java.util.List;

/** Splits a command line into calls, without its redirections, comments and here-documents. */
final class CommandSplitter {
  private static final List<String> OPERATORS = List.of("&&", "||", "|&", "|", "&", ";", "\n");

  private final String line;
  private final List<ProgramCall> calls = new ArrayList<>();
  private final List<String> words = new ArrayList<>();
  private String documentEnd = "";
  private int at;

  CommandSplitter(String line) {
    this.line = line;
  }

  List<ProgramCall> calls() {
    while (at < line.length()) {
      char next = line.charAt(at);
      if (next == '#') {
        at = endOfLine();
      } else if (" \t\r()".indexOf(next) >= 0 || line.startsWith("\\\n", at)) {
        at += next == '\\' ? 2 : 1;
      } else if (next == '<' || next == '>' || line.startsWith("&>", at)) {
        redirection();
      } else if (!operator()) {
        String word = word();
        if (word.length() != 1 || !line.startsWith(">", at)) { // Not the 2 of 2>&1.
          words.add(word);
        }
      }
    }
    end("");
    return calls;
  }

  private boolean operator() {
    for (String operator : OPERATORS) {
      if (line.startsWith(operator, at)) {
        at += operator.length();
        end(operator.equals("\n") ? ";" : operator);
        while (operator.equals("\n") && !documentEnd.isEmpty() && at < line.length()) {
          documentEnd =
              line.substring(at, endOfLine()).strip().equals(documentEnd) ? "" : documentEnd;
          at = endOfLine() + 1;
        }
        return true;
      }
    }
    return false;
  }

  private void redirection() {
    int start = at;
    while (at < line.length() && "<>&- ".indexOf(line.charAt(at)) >= 0) {
      at++;
    }
    String target = word();
    if (line.startsWith("<<", start) && !line.startsWith("<<<", start)) {
      documentEnd = target;
    }
  }

  private String word() {
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (; at < line.length(); at++) {
      char next = line.charAt(at);
      if (quote == 0 && " \t\r\n()<>&|;".indexOf(next) >= 0) {
        break;
      } else if (next == '\\' && quote != '\'' && at + 1 < line.length()) {
        word.append(line.charAt(++at));
      } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
        quote = quote == 0 ? next : 0;
      } else {
        word.append(next);
      }
    }
    return word.toString();
  }

  private void end(String operator) {
    if (!words.isEmpty()) {
      calls.add(new ProgramCall(List.copyOf(words), operator));
      words.clear();
    }
  }

  private int endOfLine() {
    int end = line.indexOf('\n', at);
    return end < 0 ? line.length() : end;
  }
}
