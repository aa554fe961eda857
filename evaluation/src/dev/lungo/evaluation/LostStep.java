package dev.lungo.evaluation;

import dev.lungo.evaluation.AgentTrace.TracedCall;
import dev.lungo.evaluation.AgentTrace.TracedStep;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The ways in which a step is lost to the harness. No protocol reports them, so this is a guess
 * from what the model was told, in lungo's words (first in each pattern) and in pi's.
 */
enum LostStep {
  UNKNOWN_TOOL("^Error: There is no tool '", "^Tool \\S+ not found"),
  BAD_ARGUMENT(
      "^Error: (The arguments? |There is no argument |Give both old_text|Your reply was cut off)",
      "^Error: (offset and limit |timeout must |The pattern is |The command is empty)",
      "^Error: (The patch(?!'s hunk)|workdir )",
      "^(Validation failed for tool|Edit tool input is invalid|Invalid timeout)",
      "^Tool call \\S+ was not executed"),
  MISSED_EDIT(
      "^Error: (Nothing was changed|old_text |That would change nothing|The file is empty)",
      "^Error: The patch's hunk ",
      "^(Could not find (the exact text|edits)|Found \\d+ occurrences|No changes made to )",
      "^(oldText must not be empty|edits\\[\\d+])"),
  REFUSAL(
      "^Not run: ",
      "^Error: .{0,300}(Read (it (again|all first|first)|\\S+ first)|needs the user's)",
      "^Error: .{0,300}(exists already\\. Delete it first|is a link\\. Use rm)",
      "The sandbox (keeps|hides|has|reaches) |If that is needed, run it with \\w+=true"),
  /**
   * The call opens output that was cut and saved under such a name, or at once reruns its command.
   */
  OUTPUT_FETCHED_AGAIN("saved:\\d+", "/pi-bash-\\w+\\.log");

  private final String wording;

  LostStep(String... wordings) {
    wording = String.join("|", wordings);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A step counts once, under the kind of its first lost call. */
  static Map<LostStep, Integer> count(List<TracedStep> steps) {
    Map<LostStep, Integer> counts = new EnumMap<>(LostStep.class);
    Stream.of(values()).forEach(kind -> counts.put(kind, 0));
    List<String> cutCommands = List.of();
    for (TracedStep step : steps) {
      for (TracedCall call : step.calls()) {
        if (call.tool().matches("(?i)(edit|write)(_file)?|apply_patch")) {
          cutCommands = List.of(); // After a change, the output is a new one.
        }
        Optional<LostStep> kind = of(call, cutCommands);
        if (kind.isPresent()) {
          counts.merge(kind.get(), 1, Integer::sum);
          break;
        }
      }
      cutCommands =
          step.calls().stream()
              .filter(call -> OUTPUT_FETCHED_AGAIN.shows(call.result()))
              .map(LostStep::command)
              .filter(command -> !command.isEmpty())
              .toList();
    }
    return counts;
  }

  private static Optional<LostStep> of(TracedCall call, List<String> cutCommands) {
    if (OUTPUT_FETCHED_AGAIN.shows(call.arguments())
        || cutCommands.stream().anyMatch(command(call)::contains)) {
      return Optional.of(OUTPUT_FETCHED_AGAIN);
    }
    return Stream.of(UNKNOWN_TOOL, BAD_ARGUMENT, MISSED_EDIT, REFUSAL)
        .filter(kind -> kind.shows(call.result()))
        .findFirst();
  }

  private static String command(TracedCall call) {
    return LungoDriver.parse(call.arguments()).path("command").asText();
  }

  private boolean shows(String text) {
    return Pattern.compile(wording).matcher(text).find();
  }
}
