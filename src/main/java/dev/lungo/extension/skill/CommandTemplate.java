package dev.lungo.extension.skill;

import dev.lungo.platform.process.Shell;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a custom command, with places for arguments, files and the output of commands. */
public final class CommandTemplate {
  /** In order: a command, an indexed argument, all arguments, a numbered argument, a file. */
  private static final Pattern PLACE =
      Pattern.compile(
          "(?<![^\\s(])!`(?<command>[^`\n]+)`|\\$ARGUMENTS\\[(?<index>\\d{1,2})]|(?<all>\\$ARGUMENTS)"
              + "|\\$(?<number>\\d)(?![\\d.,]\\d|\\d)|(?<![^\\s(])@(?<file>[\\w./$-]*\\w)");

  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|\\S+");

  private final String text;
  private final String arguments;
  private final List<String> words = new ArrayList<>();
  private final int first;

  /** What a template may reach for. Both go through the permissions like any call. */
  public interface Sources {
    String run(String command) throws InterruptedException;

    /** Empty if there is no such file. */
    Optional<String> read(String path);
  }

  public CommandTemplate(String text, String arguments) {
    this.text = text;
    this.arguments = arguments;
    for (Matcher word = WORD.matcher(arguments); word.find(); ) {
      words.add(word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 0));
    }
    // Files are written for agents that count from $0 and for agents that count from $1.
    this.first =
        PLACE
                .matcher(text)
                .results()
                .anyMatch(place -> place.group().equals("$0") && !isCode(place.start()))
            ? 0
            : 1;
  }

  /** One pass, so that nothing in an argument or an output is taken for a place. */
  public String expand(Sources sources) throws InterruptedException {
    StringBuilder expanded = new StringBuilder();
    StringBuilder attached = new StringBuilder();
    boolean used = false;
    Matcher place = PLACE.matcher(text);
    while (place.find()) {
      String value;
      if (place.group("command") != null) {
        value = sources.run(script(place.group("command"))).stripTrailing();
      } else if (place.group("file") != null) {
        String path =
            PLACE
                .matcher(place.group("file"))
                .replaceAll(inner -> Matcher.quoteReplacement(argument(inner.group())));
        sources.read(path).ifPresent(content -> attached.append("\n\n" + path + ":\n" + content));
        value = "@" + path;
      } else if (place.group("number") != null
          && (isCode(place.start())
              || position(place.group()) >= words.size()
              || position(place.group()) < 0)) {
        continue; // A price, or a script's own variable.
      } else {
        value = argument(place.group());
      }
      used |= place.group().contains("$");
      place.appendReplacement(expanded, Matcher.quoteReplacement(value));
    }
    place.appendTail(expanded);
    return expanded + (used || arguments.isEmpty() ? "" : "\n\n" + arguments) + attached;
  }

  /** Whether a place lies in a fenced block, or in single quotes within backticks, as awk's do. */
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
        PLACE
            .matcher(command)
            .replaceAll(
                place -> {
                  if (!place.group().startsWith("$")
                      || isQuoted(command.substring(0, place.start()))) {
                    return Matcher.quoteReplacement(place.group());
                  }
                  String name = "ARG" + (position(place.group()) + 1);
                  assignments.add(name + "=" + Shell.quote(argument(place.group())) + "; ");
                  return "\\${" + name + "}";
                });
    return String.join("", assignments) + body;
  }
}
