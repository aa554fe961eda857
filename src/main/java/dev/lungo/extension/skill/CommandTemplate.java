package dev.lungo.extension.skill;

import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.NamedVariables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a custom command, with placeholders for arguments, files and the output of commands.
 */
final class CommandTemplate {
  /** All arguments, or one by its index, number or name. A backslash before it keeps it as text. */
  private static final String ARGUMENT =
      "(?<escape>(?<!\\\\)\\\\)?(?<argument>\\$ARGUMENTS(?:\\[\\d{1,2}])?|\\$(?<number>\\d)(?<price>[.,]?\\d)?%s)";

  /** In order: a block of commands, one command, a variable, a file. */
  private static final String OTHERS =
      "(?m:^ *```! *\n(?<block>(?s:.*?))\n *``` *$)|(?<![^\\s(])!`(?<command>[^`\n]+)`"
          + "|(?<variable>\\$\\{[\\w.]+})|(?<![^\\s(])@(?<file>[\\w./$~{}-]*[\\w}])";

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|\\S+");

  private final String text;
  private final String arguments;
  private final List<String> words = new ArrayList<>();
  private final List<String> names;
  private final Map<String, String> variables;
  private final Pattern argumentPattern;

  /** The number of the first argument: 0 or 1. */
  private final int firstNumber;

  /** Whether a placeholder has been filled. If none is, the arguments go after the text. */
  private boolean argumentsUsed;

  /** Runs commands and reads files for a template. Both pass the usual permission check. */
  interface Sources {
    String run(String command) throws InterruptedException;

    /** Empty if there is no such file. */
    Optional<String> read(String path);
  }

  /**
   * Prepares one use of a template.
   *
   * @param names the names of the arguments, in order
   * @param variables what each {@code ${NAME}} stands for
   */
  CommandTemplate(
      String text, String arguments, List<String> names, Map<String, String> variables) {
    this.names = names;
    this.variables = variables;
    StringBuilder named = new StringBuilder();
    names.forEach(name -> named.append("|\\$" + Pattern.quote(name) + "(?!\\w)"));
    this.argumentPattern = Pattern.compile(ARGUMENT.formatted(named));
    this.text = text;
    this.arguments = arguments;
    for (Matcher word = WORD.matcher(arguments); word.find(); ) {
      words.add(word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 0));
    }
    // Some agents number arguments from $0 and others from $1. Templates for both work.
    this.firstNumber =
        argumentPattern
                .matcher(text)
                .results()
                .anyMatch(match -> match.group().equals("$0") && !isCode(match.start()))
            ? 0
            : 1;
  }

  /**
   * Expands in one pass, so that text in an argument or an output is never taken for a placeholder.
   */
  String expand(Sources sources) throws InterruptedException {
    StringBuilder expanded = new StringBuilder();
    StringBuilder attached = new StringBuilder();

    Matcher match = Pattern.compile(OTHERS + "|" + argumentPattern.pattern()).matcher(text);
    while (match.find()) {
      String value;
      String code = match.group("block") == null ? match.group("command") : match.group("block");
      if (code != null) {
        value = sources.run(script(code)).stripTrailing();
      } else if (match.group("variable") != null) {
        value = NamedVariables.fill(match.group(), variables::get);
      } else if (match.group("file") != null) {
        String path =
            argumentPattern
                .matcher(NamedVariables.fill(match.group("file"), variables::get))
                .replaceAll(inner -> Matcher.quoteReplacement(argument(inner.group())));
        sources.read(path).ifPresent(content -> attached.append("\n\n" + path + ":\n" + content));
        value = "@" + path;
      } else if (match.group("escape") != null) {
        match.appendReplacement(expanded, Matcher.quoteReplacement(match.group("argument")));
        continue;
      } else if (match.group("number") != null
          && (match.group("price") != null
              || isCode(match.start())
              || position(match.group()) >= words.size()
              || position(match.group()) < 0)) {
        continue; // A price, or a script's own variable.
      } else {
        value = argument(match.group());
      }

      match.appendReplacement(expanded, Matcher.quoteReplacement(value));
    }
    match.appendTail(expanded);
    return expanded + (argumentsUsed || arguments.isEmpty() ? "" : "\n\n" + arguments) + attached;
  }

  /**
   * Whether a position is in a fenced block, or in single quotes within backticks, as awk's $1 is.
   */
  private boolean isCode(int at) {
    String before = text.substring(0, at);
    String line = before.substring(before.lastIndexOf('\n') + 1);
    return before.split("```", -1).length % 2 == 0
        || (line.split("`", -1).length % 2 == 0 && isQuoted(line.substring(line.lastIndexOf('`'))));
  }

  /** Whether some shell code ends inside single quotes. */
  private static boolean isQuoted(String before) {
    return before.replaceAll("\\\\.|'[^']*'|\"[^\"]*(\"|$)", "").contains("'");
  }

  private String argument(String placeholder) {
    argumentsUsed = true;
    int at = position(placeholder);
    return at < 0 ? arguments : at < words.size() ? words.get(at) : "";
  }

  /** Which word a placeholder stands for; -1 for all of them. */
  private int position(String placeholder) {
    if (names.contains(placeholder.substring(1))) {
      return names.indexOf(placeholder.substring(1));
    }
    String digits = placeholder.replaceAll("\\D", "");
    return digits.isEmpty()
        ? -1
        : Integer.parseInt(digits) - (placeholder.endsWith("]") ? 0 : firstNumber);
  }

  /** Arguments reach a command as variables, so that the shell never reads them as code. */
  private String script(String command) {
    Set<String> assignments = new LinkedHashSet<>();
    String filled =
        NamedVariables.fill(
            NamedVariables.fillCommand(command, variables),
            name -> variables.containsKey(name) ? "${" + shellName(name) + "}" : null);
    variables.forEach(
        (name, value) -> {
          if (filled.contains("$" + shellName(name))
              || filled.contains("${" + shellName(name) + "}")) {
            assignments.add(shellName(name) + "=" + Shell.quote(value) + "; ");
          }
        });
    String body =
        argumentPattern
            .matcher(filled)
            .replaceAll(
                match -> {
                  boolean price = match.group().matches("\\$\\d.+");
                  if (!match.group().startsWith("$")
                      || price
                      || isQuoted(filled.substring(0, match.start()))) {
                    return Matcher.quoteReplacement(match.group());
                  }
                  String name = "ARG" + (position(match.group()) + 1);
                  assignments.add(name + "=" + Shell.quote(argument(match.group())) + "; ");
                  return "\\${" + name + "}";
                });
    return String.join("", assignments) + body;
  }

  /** A plugin's options have a dot in their names, which no shell allows. */
  private static String shellName(String variable) {
    return variable.replace('.', '_');
  }
}
