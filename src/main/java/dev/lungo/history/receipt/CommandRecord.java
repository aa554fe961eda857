package dev.lungo.history.receipt;

import dev.lungo.conversation.TestCounts;
import dev.lungo.platform.process.Shell;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command that has ended, and what lungo saw of it.
 *
 * @param results its checks; empty if it has none
 * @param tests null if no test runner reported
 * @param failedElsewhere whether another step made the line fail, as in {@code make && ./demo}
 */
record CommandRecord(
    Shell.Ran ran, List<CheckRun> results, @Nullable TestCounts tests, boolean failedElsewhere) {

  /**
   * The status of a check that failed, else null if any is unknown, else the line's failure or 0.
   */
  @Nullable Integer status() {
    if (results.isEmpty()) {
      return ran.exit() == null ? null : ran.exit().firstFailure();
    }
    Integer status = ran.exit() == null ? null : 0;
    for (CheckRun result : results) {
      if (result.failed()) {
        return result.status();
      } else if (result.status() == null) {
        status = null;
      }
    }
    Shell.Exit exit = ran.exit();
    return failedElsewhere && status != null && exit != null
        ? Integer.valueOf(exit.status())
        : status;
  }

  /** A failure that an exit status of 0 would hide, or an empty string. */
  String hiddenFailure() {
    return failureAmong(results);
  }

  /** The same, apart from the checks that the line allows to fail, as in {@code lint || true}. */
  String unexpectedFailure() {
    return failureAmong(results.stream().filter(result -> !result.check().mayFail()).toList());
  }

  private String failureAmong(List<CheckRun> some) {
    for (CheckRun result : some) {
      if (result.failed()) {
        return "exit " + result.status() + " within the line";
      } else if (!result.problem().isEmpty()) {
        return result.problem();
      }
    }
    return tests == null ? "" : tests.problem();
  }
}
