package dev.lungo.history.receipt;

import dev.lungo.conversation.Receipt;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.syntax.ShellScript;
import dev.lungo.platform.syntax.ShellScript.Step;
import dev.lungo.platform.text.PlainText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records the commands of a turn, and works out which of them were checks and how those ended. A
 * line's exit status is not always the check's: {@code make || true} ends with 0 either way.
 */
final class CheckTracker {
  private final Parsers parsers;
  private final List<Entry> entries = new ArrayList<>();

  /** {@code isVerification} marks the {@code --verify} command, which always counts as a check. */
  private record Entry(Shell.Ran ran, boolean isVerification) {}

  /** A check within a command. It has no status if that is hidden, or it did not finish. */
  private record Result(Step step, @Nullable Integer status, Shell.Ran ran, String folder) {
    /**
     * Whether this check repeats the other. A line with its own {@code cd} is assumed to run in the
     * same folder each time.
     */
    boolean covers(Result other) {
      boolean sameLine = ran.command().equals(other.ran.command()) && ran.command().contains("cd ");
      return CheckCommands.covers(step, other.step) && (sameLine || folder.equals(other.folder));
    }

    boolean failed() {
      return status != null && status != 0;
    }
  }

  /**
   * The result of a turn's commands.
   *
   * @param last the last command that looks like a check, or else the last command of all
   * @param warnings a line for each other check that failed and has not passed since
   */
  record Summary(Receipt.@Nullable Check last, List<String> warnings) {}

  CheckTracker(Parsers parsers) {
    this.parsers = parsers;
  }

  synchronized void add(Shell.Ran ran) {
    entries.add(new Entry(ran, false));
  }

  synchronized void addVerification(String command, @Nullable Integer status, Instant began) {
    Shell.Exit exit = status == null ? null : new Shell.Exit(status, "", false);
    entries.add(new Entry(new Shell.Ran(command, exit, began, Instant.now()), true));
  }

  /**
   * Summarises the recorded commands, and forgets them. A check is stale if a file was edited after
   * it began, or changed in any way after it ended. The files that it writes itself do not count.
   */
  synchronized Summary take(Instant lastChange, Instant lastEdit) {
    if (entries.isEmpty()) {
      return new Summary(null, List.of());
    }
    Shell.Ran last = entries.get(entries.size() - 1).ran;
    Integer status = last.exit() == null ? null : last.exit().firstFailure();
    List<Result> failures = new ArrayList<>();
    Deque<String> folder = new ArrayDeque<>();
    for (Entry entry : entries) {
      List<Result> results = results(entry, folder);
      for (Result result : results) {
        if (result.status != null) {
          failures.removeIf(failure -> result.covers(failure));
        }
      }
      results.stream().filter(Result::failed).forEach(failures::add);
      if (!results.isEmpty()) {
        last = entry.ran;
        status = worstStatus(results);
      }
    }
    entries.clear();
    Set<String> warnings = new LinkedHashSet<>();
    for (Result failure : failures) {
      if (!failure.ran.began().equals(last.began())) {
        String command = PlainText.line(failure.ran.command(), 80);
        warnings.add("failed, and not seen to pass since: " + command + "  exit " + failure.status);
      }
    }
    boolean hidden = status == null && last.exit() != null;
    boolean stale = lastChange.isAfter(last.ended()) || lastEdit.isAfter(last.began());
    Duration took = Duration.between(last.began(), last.ended());
    return new Summary(
        new Receipt.Check(last.command(), status, hidden, took, stale), List.copyOf(warnings));
  }

  /**
   * The checks in one command line. {@code folder} is the working directory relative to the turn's
   * start, and each {@code cd} updates it.
   */
  private List<Result> results(Entry entry, Deque<String> folder) {
    String line = entry.ran.command();
    if (!entry.isVerification && !line.contains("cd") && !CheckCommands.mayHaveCheck(line)) {
      return List.of(); // Parsing every line would delay the end of a turn that only reads.
    }
    Shell.Exit exit = entry.ran.exit();
    List<Step> steps = ShellScript.read(line, Map.of(), parsers).steps();
    List<Result> results = new ArrayList<>();
    for (int at = 0; at < steps.size(); at++) {
      followCd(CheckCommands.words(steps.get(at)), folder);
      if (CheckCommands.isCheck(steps.get(at)) || (entry.isVerification && at == 0)) {
        Integer status = null;
        if (exit != null) {
          status = entry.isVerification ? Integer.valueOf(exit.status()) : status(steps, at, exit);
        }
        results.add(new Result(steps.get(at), status, entry.ran, String.join("/", folder)));
      }
    }
    return results;
  }

  /** If the words are a {@code cd}, applies it to a path that is held as a list of names. */
  private static void followCd(List<String> words, Deque<String> folder) {
    if (words.size() == 2 && words.get(0).equals("cd")) {
      if (words.get(1).startsWith("/")) {
        folder.clear();
      }
      for (String name : words.get(1).split("/")) {
        if (name.equals("..")) {
          folder.pollLast();
        } else if (!name.equals(".")) {
          folder.add(name);
        }
      }
    }
  }

  /** A failure if there is one, else unknown if any is, else a pass. */
  private static @Nullable Integer worstStatus(List<Result> results) {
    Integer worstStatus = 0;
    for (Result result : results) {
      if (result.failed()) {
        return result.status;
      } else if (result.status == null) {
        worstStatus = null;
      }
    }
    return worstStatus;
  }

  /** The exit status of one step of a line, or null if the line's own status does not prove it. */
  private static @Nullable Integer status(List<Step> steps, int at, Shell.Exit exit) {
    int last = steps.size() - 1;
    int pipeline = last;
    while (pipeline > 0 && steps.get(pipeline - 1).isPiped()) {
      pipeline--;
    }
    // If the last pipeline may have been skipped, the stages may be those of an earlier one.
    boolean mayBeSkipped =
        pipeline > 0
            && steps.get(pipeline - 1).operator().equals(exit.status() == 0 ? "||" : "&&")
            && steps.subList(0, pipeline).stream().anyMatch(Step::isPiped);
    boolean stagesKnown = !mayBeSkipped && exit.stages().size() == steps.size() - pipeline;
    if (steps.get(last).operator().equals("&")) {
      return null;
    } else if (at >= pipeline && at < last && stagesKnown) {
      int own = exit.stages().get(at - pipeline);
      return own == Shell.Exit.BROKEN_PIPE ? null : own;
    }
    boolean determinesExit =
        at == 0 || !steps.get(at - 1).operator().equals("||") || exit.status() != 0;
    for (int next = at; next < last; next++) {
      determinesExit &=
          steps.get(next).operator().equals("&&") || (next >= pipeline && stagesKnown);
    }
    return determinesExit
        ? Integer.valueOf(at < pipeline ? exit.status() : exit.firstFailure())
        : null;
  }
}
