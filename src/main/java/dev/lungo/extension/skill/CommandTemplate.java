package dev.lungo.extension.skill;

import dev.lungo.platform.process.Shell;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a custom command, with placeholders for arguments, files and the output of commands.
 */
final class CommandTemplate {
  /** In order: a command, an indexed argument, all arguments, a numbered argument, a file. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?<![^\\s(])!`(?<command>[^`\n]+)`|\\$ARGUMENTS\\[(?<index>\\d{1,2})]|(?<all>\\$ARGUMENTS)"
              + "|\\$(?<number>\\d)(?![\\d.,]\\d|\\d)|(?<![^\\s(])@(?<file>[\\w./$-]*\\w)");

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|\\S+");

  private final String text;
  private final String arguments;
  private final List<String> words = new ArrayList<>();
  private final int first;

  /** Runs commands and reads files for a template. Both pass the usual permission check. */
  interface Sources {
    String run(String command) throws InterruptedException;

    /** Empty if there is no such file. */
    Optional<String> read(String path);
  }

  CommandTemplate(String text, String arguments) {
    this.text = text;
    this.arguments = arguments;
    for (Matcher word = WORD.matcher(arguments); word.find(); ) {
      words.add(word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 0));
    }
    // Some agents number arguments from $0 and others from $1. Templates for both work.
    this.first =
        PLACEHOLDER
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
    boolean used = false;
    Matcher match = PLACEHOLDER.matcher(text);
    while (match.find()) {
      String value;
      if (match.group("command") != null) {
        value = sources.run(script(match.group("command"))).stripTrailing();
      } else if (match.group("file") != null) {
        String path =
            PLACEHOLDER
                .matcher(match.group("file"))
                .replaceAll(inner -> Matcher.quoteReplacement(argument(inner.group())));
        sources.read(path).ifPresent(content -> attached.append("\n\n" + path + ":\n" + content));
        value = "@" + path;
      } else if (match.group("number") != null
          && (isCode(match.start())
              || position(match.group()) >= words.size()
              || position(match.group()) < 0)) {
        continue; // A price, or a script's own variable.
      } else {
        value = argument(match.group());
      }
      used |= match.group().contains("$");
      match.appendReplacement(expanded, Matcher.quoteReplacement(value));
    }
    match.appendTail(expanded);
    return expanded + (used || arguments.isEmpty() ? "" : "\n\n" + arguments) + attached;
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
    int at = position(placeholder);
    return at < 0 ? arguments : at < words.size() ? words.get(at) : "";
  }

  /** Which word a placeholder stands for; -1 for all of them. */
  private int position(String placeholder) {
    String digits = placeholder.replaceAll("\\D", "");
    return digits.isEmpty()
        ? -1
        : Integer.parseInt(digits) - (placeholder.endsWith("]") ? 0 : first);
  }

  /** Arguments reach a command as variables, so that the shell never reads them as code. */
  private String script(String command) {
    Set<String> assignments = new LinkedHashSet<>();
    String body =
        PLACEHOLDER
            .matcher(command)
            .replaceAll(
                match -> {
                  if (!match.group().startsWith("$")
                      || isQuoted(command.substring(0, match.start()))) {
                    return Matcher.quoteReplacement(match.group());
                  }
                  String name = "ARG" + (position(match.group()) + 1);
                  assignments.add(name + "=" + Shell.quote(argument(match.group())) + "; ");
                  return "\\${" + name + "}";
                });
    return String.join("", assignments) + body;
  }
}
