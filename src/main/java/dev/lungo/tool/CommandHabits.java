package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.process.Shell;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@link ArgumentHabits} of commands: lists of words, and milliseconds. */
final class CommandHabits {
  /** No timeout is longer than four hours, so a larger number is in milliseconds. */
  private static final int MAX_SECONDS = 4 * 3600;

  /** Codex waits this long for output, and then lets the command go on. It is no deadline. */
  private static final String YIELD = "yield_time_ms";

  private static final int DEFAULT_SECONDS = 120;

  private static final String TIME = "(\\d+\\.?\\d*) ?(ms|s|m|h|sec\\w*|min\\w*|)";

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

  /** A note for the model if its timeout could also have been in seconds, or an empty string. */
  static String timeoutNote(ObjectNode given, ObjectNode translated) {
    int sent = given.path("timeout").asInt();
    return sent >= 1000 && sent <= MAX_SECONDS && translated.path("timeout").asInt() == sent / 1000
        ? "[timeout %d was taken as milliseconds. For seconds, send %d.]".formatted(sent, sent + 1)
        : "";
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
    } else if (words.stream().anyMatch(word -> word.matches("\\|\\|?|&&|[12]?>[>&12]*|<"))) {
      throw new ToolException(
          "In a list of words, an operator such as | or > could also be text. Send the command as"
              + " one string.");
    }
    return Shell.join(words);
  }

  /**
   * Makes {@code timeout} whole seconds. With no unit, a multiple of 1000 is taken for
   * milliseconds: long times in seconds are multiples of 60, such as 1800.
   */
  private static void timeout(ObjectNode arguments) {
    for (String name : List.of("timeout_ms", "timeoutMs", "timeout_seconds", "timeout_sec")) {
      if (arguments.has(name)) {
        arguments.put(
            "timeout", arguments.remove(name).asText() + (name.contains("sec") ? "s" : "ms"));
      }
    }
    JsonNode given = arguments.path("timeout");
    if (given.isMissingNode() || (given.isIntegralNumber() && given.asInt() < 1000)) {
      return;
    }
    Matcher time = Pattern.compile(TIME).matcher(given.asText());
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
