package dev.lungo.frontend.repl.view;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.testreport.OutputDigest;
import dev.lungo.platform.text.Quantities;
import dev.lungo.tool.ToolTraits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Shows the result of a command that has ended: its status and a part of its output. */
final class CommandResultView {
  static final StyledLine BAR = TextStyle.DIM.of("  │ ");

  private static final int PASSED_LINES = 3;
  private static final int FAILED_LINES = 8;
  private static final int WHOLE_LINES = 200;
  private static final String RULE = "(\\[\\w+] )?[-=_]{8,}";

  private CommandResultView() {}

  /** Such as " · exit 1 · 6.0s · 81 lines". The lines are counted only if some may be hidden. */
  static StyledLine summary(AgentEvent.ToolFinished event, TextTail tail) {
    ToolOutput output = event.output();
    boolean passed = output.isClean();
    String status = output.exitCode() == null ? unfinished(output) : "exit " + output.exitCode();
    if (output.exitCode() != null && ToolTraits.of(event.call().name()).standsForCommand()) {
      status = passed ? "passed" : "failed";
    }
    String size = tail.lines() > (passed ? PASSED_LINES : FAILED_LINES) ? tail.size() : "";
    status = output.hiddenFailure().isEmpty() ? status : output.hiddenFailure();
    return TextStyle.DIM
        .of(" · ")
        .plus((passed ? TextStyle.DIM : TextStyle.BAD).of(status))
        .plus(TextStyle.DIM.of(" · " + Quantities.time(event.took()) + size));
  }

  /** The errors of a long failure, or else the last lines. Paths in {@code root} are relative. */
  static List<StyledLine> excerpt(ToolOutput output, TextTail tail, Path root, int columns) {
    Pattern inRoot =
        Pattern.compile("(?<![\\w/.~-])(file://)?" + Pattern.quote(root + "/") + "(?=\\S)");
    UnaryOperator<String> shorten = text -> inRoot.matcher(text).replaceAll("");
    List<StyledLine> rows = new ArrayList<>();
    if (tail.lines() == 0 && output.exitCode() != null) { // A tool need not stream its output.
      tail.add(output.text().replaceAll("(?m)^\\[.*]$", "").strip());
    }
    if (output.isClean()) {
      for (String text : tail.last(PASSED_LINES)) {
        if (!text.matches(RULE)) {
          rows.add(BAR.plus(TextStyle.DIM.of(shorten.apply(text))).clip(columns));
        }
      }
      return rows;
    }
    List<String> errors = OutputDigest.failures(output.text(), FAILED_LINES);
    List<String> last = tail.last(FAILED_LINES + 1);
    boolean isLong = last.size() > FAILED_LINES;
    for (String text : isLong && !errors.isEmpty() ? errors : tail.last(FAILED_LINES)) {
      boolean isFirstError = !errors.isEmpty() && text.strip().equals(errors.get(0).strip());
      rows.addAll(
          quote((isFirstError ? TextStyle.BAD : TextStyle.PLAIN).of(shorten.apply(text)), columns));
    }
    return rows;
  }

  /** The output as the shell would have shown it. */
  static List<StyledLine> whole(TextTail tail) {
    List<StyledLine> lines = StyledLine.split(tail.text(), TextStyle.PLAIN);
    List<StyledLine> rows =
        new ArrayList<>(lines.subList(Math.max(0, lines.size() - WHOLE_LINES), lines.size()));
    if (rows.size() < lines.size()) {
      rows.add(0, TextStyle.DIM.of("  … earlier lines: Ctrl-O"));
    }
    return rows;
  }

  /**
   * The note that lungo added for the model, such as a timeout or a job's number, if there is one.
   */
  static List<String> remarks(ToolOutput output) {
    if (Objects.equals(output.exitCode(), 0) || output.status() == ToolOutput.Status.INTERRUPTED) {
      return List.of();
    }
    List<String> lines = output.text().lines().toList();
    String last = lines.isEmpty() ? "" : lines.get(lines.size() - 1);
    if (last.startsWith("[") && last.endsWith("]")) {
      return last.startsWith("[exit ") ? List.of() : List.of(last.substring(1, last.length() - 1));
    }
    return output.exitCode() == null ? List.of(last) : List.of();
  }

  private static String unfinished(ToolOutput output) {
    return switch (output.status()) {
      case OK -> "still running";
      case INTERRUPTED -> "interrupted";
      default -> "did not finish";
    };
  }

  static List<StyledLine> quote(StyledLine line, int columns) {
    int room = columns - BAR.width();
    return line.clip(Math.max(240, 3 * room)).foldCode(room).stream().map(BAR::plus).toList();
  }
}
