package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.Patch;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.Shell;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@link ArgumentHabits} of commands: lists of words, milliseconds, and patches. */
final class CommandHabits {
  /** No timeout is longer than four hours, so a larger number is in milliseconds. */
  private static final int MAX_SECONDS = 4 * 3600;

  /** Codex waits this long for output, and then lets the command go on. It is no deadline. */
  private static final String YIELD = "yield_time_ms";

  private static final int DEFAULT_SECONDS = 120;

  /** Compiled on first use. */
  private static final class Patterns {
    static final Set<String> OPERATORS = Set.of("|", "&&", "||", ">", ">>", "<", "2>&1");
    static final Pattern TIME = Pattern.compile("(\\d+\\.?\\d*) ?(ms|s|m|h|sec\\w*|min\\w*|)");
    static final String CD =
        "\\s*(?:cd +(?<folder>[\\w./+@-]+|'[^'\n]+'|\"[^\"$`\n]+\") *(?:&&|;|\n)\\s*)?";
    static final String HERE = " *<<-? *['\"\\\\]?(?<end>\\w+)['\"]?";
    static final String BODY = " *\r?\n(?<patch>.*?)(?:\n\\k<end> *\r?(?:\n(?<rest>.*))?)?";
    static final List<Pattern> PATCHES =
        List.of(
            Pattern.compile(CD + "apply_?patch" + HERE + BODY, Pattern.DOTALL),
            Pattern.compile(CD + "cat" + HERE + " *\\| *apply_?patch" + BODY, Pattern.DOTALL),
            Pattern.compile(CD + "apply_?patch +'(?<patch>[^']*)'(?<rest>\\s*)"),
            Pattern.compile(CD + "apply_?patch +\"(?<patch>[^\"$`\\\\]*)\"(?<rest>\\s*)"));
  }

  private CommandHabits() {}

  static void runCommand(ObjectNode arguments) throws ToolException {
    JsonNode command = arguments.path("command");
    // In the shell, `[ "a" ]` is a test.
    JsonNode words = command.asText().startsWith("[ ") ? command : SchemaFit.unquote(command);
    if (words.isArray()
        && !words.isEmpty()
        && words.valueStream().allMatch(JsonNode::isValueNode)) {
      arguments.put("command", line(words.valueStream().map(JsonNode::asText).toList()));
    }
    timeout(arguments);
    JsonNode wait = arguments.remove(YIELD);
    if (wait != null && !arguments.has("timeout") && wait.asLong() / 1000 > DEFAULT_SECONDS) {
      arguments.put("timeout", seconds(wait.asDouble()));
    }
  }

  static void job(ObjectNode arguments) throws ToolException {
    if (arguments.has("chars")) {
      throw new ToolException(
          "The argument 'chars' cannot be sent: a job has no input. Pipe the input into its command.");
    } else if (arguments.has(YIELD)) {
      arguments.set("timeout_ms", arguments.remove(YIELD));
    }
    timeout(arguments);
  }

  /**
   * The arguments of {@code apply_patch}, if the command begins by calling a program of that name.
   */
  static Optional<ObjectNode> patchIn(ObjectNode arguments) throws ToolException {
    String command = arguments.path("command").asText();
    if (!command.contains("patch") || !command.contains(Patch.MARK)) {
      return Optional.empty();
    }
    for (Pattern form : Patterns.PATCHES) {
      Matcher parts = form.matcher(command);
      if (parts.matches()) {
        String folder = parts.group("folder");
        String rest = parts.group("rest");
        ObjectNode shell = arguments.deepCopy();
        shell.put(
            "command",
            rest == null || rest.isBlank()
                ? ""
                : command.substring(0, folder == null ? 0 : parts.end("folder"))
                    + (folder == null ? "" : " && ")
                    + rest);
        return Optional.of(
            Json.object()
                .put("input", parts.group("patch"))
                .put("folder", folder == null ? "" : folder.replaceAll("^['\"]|['\"]$", ""))
                .put("shell_call", Json.write(shell)));
      }
    }
    int document = command.indexOf("<<");
    if (document > 0 && command.substring(0, document).strip().endsWith("apply_patch")) {
      throw new ToolException(
          "The patch must begin the command, with nothing after <<'EOF' on its line. Nothing ran.");
    }
    return Optional.empty();
  }

  /** The shell's form of a program and its arguments. */
  private static String line(List<String> words) throws ToolException {
    String program = words.get(0);
    if (words.size() == 1) {
      return program;
    } else if (words.size() == 3
        && program.matches("(.*/)?(ba)?sh")
        && words.get(1).matches("-l?c")) {
      return words.get(2);
    } else if (words.size() == 2 && program.matches("apply_?patch")) {
      return "apply_patch <<'END_OF_PATCH'\n" + words.get(1) + "\nEND_OF_PATCH";
    } else if (program.contains(" ")) {
      throw new ToolException(
          "The argument 'command' could be one command or several. Send it as one string.");
    }
    StringJoiner line = new StringJoiner(" ");
    for (String word : words) {
      boolean plain = word.matches("[\\w./:=,@%+-]+") || Patterns.OPERATORS.contains(word);
      line.add(plain ? word : Shell.quote(word));
    }
    return line.toString();
  }

  /**
   * Makes {@code timeout} whole seconds. With no unit, a multiple of 1000 is taken for
   * milliseconds: long times in seconds are multiples of 60, such as 1800.
   */
  private static void timeout(ObjectNode arguments) {
    for (String name : List.of("timeout_ms", "timeoutMs", "timeout_seconds", "timeout_sec")) {
      if (arguments.has(name) && arguments.path("timeout").asText("0").equals("0")) {
        arguments.put(
            "timeout", arguments.remove(name).asText() + (name.contains("sec") ? "s" : "ms"));
      }
    }
    JsonNode given = arguments.path("timeout");
    if (given.isMissingNode() || (given.isIntegralNumber() && given.asInt() < 1000)) {
      return;
    }
    Matcher time = Patterns.TIME.matcher(given.asText());
    if (time.matches()) {
      double number = Double.parseDouble(time.group(1));
      String unit = time.group(2);
      if (unit.equals("ms") || (unit.isEmpty() && (number % 1000 == 0 || number > MAX_SECONDS))) {
        arguments.put("timeout", seconds(number));
      } else {
        int size = unit.startsWith("m") ? 60 : unit.equals("h") ? 3600 : 1;
        arguments.put("timeout", seconds(number * size * 1000));
      }
    }
  }

  private static int seconds(double milliseconds) {
    return (int) Math.ceil(milliseconds / 1000);
  }
}
