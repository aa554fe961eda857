package dev.lungo.platform.syntax;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands a word as bash would. It reads the quoting itself, and takes only the start and end of
 * each substitution from the tree. So where tree-sitter and bash disagree, it reports an
 * uncertainty instead of giving a wrong answer.
 */
final class ShellWordReader {
  private static final Set<String> SUBSTITUTIONS =
      Set.of("command_substitution", "process_substitution", "arithmetic_expansion", "expansion");
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:([A-Za-z_]\\w*)|[-\\d@*#?$!])");
  private static final Pattern MKTEMP = Pattern.compile("\\$\\(mktemp( -d)?\\)");
  private static final int MAX_VARIABLES = 64;

  private final String source;
  private final Map<String, String> variables = new HashMap<>();
  private final Consumer<SyntaxNode> substitutions;
  private final Consumer<String> uncertainties;

  ShellWordReader(
      String source,
      Map<String, String> inherited,
      Consumer<SyntaxNode> substitutions,
      Consumer<String> uncertainties) {
    this.source = source;
    this.substitutions = substitutions;
    this.uncertainties = uncertainties;
    inherited.forEach((name, value) -> define(name, value, 0));
  }

  /**
   * Records an assignment that is certain to run. The value is used only if nothing else in the
   * line could set the variable.
   */
  void assign(ShellWord assignment) {
    String[] sides = assignment.value().split("=", 2);
    if (sides.length == 2 && sides[0].matches("\\w+") && !sides[1].matches("(?s)[~(].*")) {
      define(sides[0], sides[1], 1);
    }
  }

  private void define(String name, String value, int assignments) {
    if (variables.size() < MAX_VARIABLES) {
      Matcher mentions = Pattern.compile("(?<![\\w$-]|\\$\\{)" + name + "\\b").matcher(source);
      boolean fixed = mentions.results().limit(2).count() == assignments;
      variables.put(name, fixed ? value : String.valueOf(ShellWord.UNKNOWN));
    }
  }

  /** Reads the single word that these adjacent nodes form. */
  ShellWord read(List<SyntaxNode> nodes) {
    int start = nodes.get(0).start();
    int end = nodes.get(nodes.size() - 1).end();
    Map<Integer, SyntaxNode> inner = substitutionsIn(nodes);
    StringBuilder pattern = new StringBuilder();
    boolean quoted = false;
    for (int at = start; at < end; ) {
      char character = source.charAt(at);
      char next = at + 1 < end ? source.charAt(at + 1) : ' ';
      SyntaxNode substitution = inner.remove(at);
      if (substitution != null) {
        pattern.append(substitute(substitution, quoted));
        at = substitution.end();
      } else if (character == '\\' && at + 1 < end && (!quoted || "$`\"\\\n".indexOf(next) >= 0)) {
        pattern.append(next == '\n' ? "" : ShellWord.quote(String.valueOf(next)));
        at += 2;
      } else if (character == '"') {
        quoted = !quoted;
        at++;
      } else if (!quoted && (character == '\'' || (character == '$' && next == '\''))) {
        at = readSingleQuoted(at, end, pattern);
      } else if (character == '$') {
        at = readVariable(at, end, quoted, pattern);
      } else if (character == '~' && at == start) {
        pattern.append(next == '/' || next == ' ' ? lookUp("HOME", true) : ShellWord.UNKNOWN);
        at++;
      } else {
        if (character == '`' || (!quoted && " \t\n;&|<>()\\".indexOf(character) >= 0)) {
          uncertainties.accept("its quoting is unusual");
        }
        pattern.append(quoted ? ShellWord.quote(String.valueOf(character)) : character);
        at++;
      }
    }
    if (quoted || !inner.isEmpty()) {
      uncertainties.accept("its quoting is unusual");
    }
    return new ShellWord(source.substring(start, end), pattern.toString());
  }

  /** Reports the substitutions in a range of the source whose other text does not matter. */
  void findSubstitutions(List<SyntaxNode> nodes, int start, int end) {
    Map<Integer, SyntaxNode> inner = substitutionsIn(nodes);
    for (int at = start; at < end; ) {
      SyntaxNode substitution = inner.remove(at);
      if (substitution != null) {
        substitutions.accept(substitution);
        at = substitution.end();
      } else {
        if (source.charAt(at) == '`' || opensSubstitution(at)) {
          uncertainties.accept("it has a substitution in an unusual place");
        }
        at += source.charAt(at) == '\\' ? 2 : 1;
      }
    }
    inner.values().forEach(substitutions);
  }

  private boolean opensSubstitution(int at) {
    return source.startsWith("$(", at)
        || source.startsWith("$[", at)
        || source.startsWith("${", at)
        || source.startsWith("$\\\n", at);
  }

  private int readSingleQuoted(int at, int end, StringBuilder pattern) {
    boolean escapes = source.charAt(at) == '$';
    int from = at + (escapes ? 2 : 1);
    int close = from;
    while (close < end && source.charAt(close) != '\'') {
      close += escapes && source.charAt(close) == '\\' ? 2 : 1;
    }
    if (close >= end) {
      uncertainties.accept("a quote is not closed");
      return end;
    }
    String text = source.substring(from, close);
    pattern.append(escapes && text.contains("\\") ? ShellWord.UNKNOWN : ShellWord.quote(text));
    return close + 1;
  }

  private int readVariable(int at, int end, boolean quoted, StringBuilder pattern) {
    Matcher variable = VARIABLE.matcher(source).region(at, end);
    boolean found = variable.lookingAt();
    if (opensSubstitution(at) || (found && source.startsWith("\\\n", variable.end()))) {
      uncertainties.accept("it has a substitution in an unusual place");
    }
    if (found) {
      pattern.append(lookUp(String.valueOf(variable.group(1)), quoted));
      return variable.end();
    }
    pattern.append(!quoted && source.startsWith("$\"", at) ? "" : "$");
    return at + 1;
  }

  private String substitute(SyntaxNode substitution, boolean quoted) {
    substitutions.accept(substitution);
    String text = substitution.text().strip();
    if (MKTEMP.matcher(text).matches()) {
      return lookUp("TMPDIR", quoted) + "/tmp.XXXXXXXXXX";
    }
    return lookUp(text.startsWith("${") ? text.substring(2).replace("}", "") : "", quoted);
  }

  /** Outside quotes, a value that the shell would split or expand further is not known. */
  private String lookUp(String name, boolean quoted) {
    String value = variables.get(name);
    return value == null || (!quoted && !value.matches("[^\\s*?\\[]+"))
        ? String.valueOf(ShellWord.UNKNOWN)
        : ShellWord.quote(value);
  }

  /** The outermost substitutions at or below some nodes, by where they begin. */
  private Map<Integer, SyntaxNode> substitutionsIn(List<SyntaxNode> nodes) {
    Map<Integer, SyntaxNode> found = new TreeMap<>();
    Deque<SyntaxNode> waiting = new ArrayDeque<>(nodes);
    while (!waiting.isEmpty()) {
      SyntaxNode node = waiting.pop();
      if (SUBSTITUTIONS.contains(node.type()) && node.end() > node.start()) {
        int start = node.start();
        while (start < node.end() - 1 && Character.isWhitespace(source.charAt(start))) {
          start++;
        }
        found.put(start, node);
      } else {
        waiting.addAll(node.children());
      }
    }
    return found;
  }
}
