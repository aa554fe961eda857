package dev.lungo.history.receipt;

import dev.lungo.conversation.Receipt;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.text.PlainText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Follows the commands of a turn. It remembers the last check, and every check that did not pass
 * until the same check, or one that surely includes it, has a result.
 */
final class CheckTracker {
  private final List<Unresolved> unresolved = new ArrayList<>();
  private @Nullable CommandRecord last;

  private record Unresolved(CheckRun result, CommandRecord command) {}

  /**
   * The result of a turn's commands.
   *
   * @param last the last command that looks like a check, or else the last command of all
   * @param warnings a line for each check that did not pass, unless the status of {@code last}
   *     already says so
   */
  record Summary(Receipt.@Nullable Check last, List<String> warnings) {}

  synchronized void add(CommandRecord command) {
    for (CheckRun result : command.results()) {
      // A job that began before the earlier check did has not seen what made that one fail.
      unresolved.removeIf(
          earlier ->
              !command.ran().began().isBefore(earlier.command.ran().began())
                  && replaces(result, earlier.result, command.ran().began()));
    }
    for (CheckRun result : command.results()) {
      if (!result.passed()) {
        unresolved.add(new Unresolved(result, command));
      }
    }
    if (last == null || last.results().isEmpty() || !command.results().isEmpty()) {
      last = command;
    }
  }

  /**
   * Summarises the recorded commands, and forgets them. A check is stale if a file was edited after
   * it began, or changed in any way after it ended. The files that it writes itself do not count.
   */
  synchronized Summary take(Instant lastChange, Instant lastEdit) {
    CommandRecord shown = last;
    if (shown == null) {
      return new Summary(null, List.of());
    }
    Set<String> warnings = new LinkedHashSet<>();
    for (Unresolved check : unresolved) {
      String line = PlainText.line(check.result.line(), 80);
      if (!check.command.equals(shown)) {
        warnings.add(warning(check, line));
      } else if (!check.result.problem().isEmpty()) {
        warnings.add(check.result.problem() + ": " + line);
      }
    }
    unresolved.clear();
    last = null;
    Shell.Ran ran = shown.ran();
    Integer status = shown.status();
    boolean hidden = status == null && ran.exit() != null;
    boolean stale = lastChange.isAfter(ran.ended()) || lastEdit.isAfter(ran.began());
    Duration took = Duration.between(ran.began(), ran.ended());
    return new Summary(
        new Receipt.Check(ran.command(), status, hidden, took, stale, shown.tests()),
        List.copyOf(warnings));
  }

  /** A pass, a failure or the same problem again does. A result that proves nothing does not. */
  private static boolean replaces(CheckRun result, CheckRun earlier, Instant began) {
    boolean repeats = !result.problem().isEmpty() && result.problem().equals(earlier.problem());
    return (result.passed() || result.failed() || repeats) && result.covers(earlier, began);
  }

  private static String warning(Unresolved check, String line) {
    CheckRun result = check.result;
    String since = ", and not seen to pass since: " + line;
    if (result.folder() == null) {
      return "not reached" + since;
    } else if (result.failed()) {
      return "failed" + since + "  exit " + result.status();
    } else if (!result.problem().isEmpty()) {
      return result.problem() + since;
    }
    return (check.command.ran().exit() == null ? "did not finish" : "status hidden") + since;
  }
}
