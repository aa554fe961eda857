package dev.lungo.conversation;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of what lungo itself observed in a turn, independent of what the model claims.
 *
 * @param lastCheck the last command that ran, if any did
 * @param warnings such as tests deleted or newly disabled, and what undo does not cover
 * @param jobs a line for each job that still runs
 * @param head the commits made and the change of branch; null if there were none
 * @param refused the last change or command that the model tried, if it was refused; otherwise
 *     empty
 */
public record Receipt(
    List<Change> changes,
    @Nullable Check lastCheck,
    List<String> warnings,
    List<String> jobs,
    @Nullable HeadMove head,
    String refused) {
  public static final Receipt EMPTY = new Receipt(List.of(), null, List.of(), List.of());

  public Receipt(
      List<Change> changes, @Nullable Check lastCheck, List<String> warnings, List<String> jobs) {
    this(changes, lastCheck, warnings, jobs, null, "");
  }

  /** This receipt, with what happened in git and the call that was refused. */
  public Receipt with(@Nullable HeadMove move, String refusedCall) {
    return new Receipt(changes, lastCheck, warnings, jobs, move, refusedCall);
  }

  public boolean isEmpty() {
    return changes.isEmpty()
        && lastCheck == null
        && warnings.isEmpty()
        && jobs.isEmpty()
        && head == null
        && refused.isEmpty();
  }

  /** One changed file, with the lines added and removed. */
  public record Change(String path, Kind kind, int added, int removed, boolean byShell) {}

  /** What happened to a file. */
  public enum Kind {
    ADDED,
    MODIFIED,
    DELETED
  }

  /**
   * Where git's HEAD was before and after the turn. A branch is empty if HEAD was detached, and a
   * commit if there was none.
   *
   * @param commits those made in the turn, on any branch, the oldest first
   */
  public record HeadMove(
      String fromBranch,
      String toBranch,
      String fromCommit,
      String toCommit,
      List<Commit> commits) {}

  /** A commit's short id, and the first line of its message. */
  public record Commit(String id, String subject) {}

  /**
   * A command that ran.
   *
   * @param exitCode null if it timed out or was stopped, or is hidden
   * @param hidden whether the command line hides the check's status, as {@code check &} does
   * @param stale whether files changed after it
   * @param tests what the test runner reported; null if none did
   */
  public record Check(
      String command,
      @Nullable Integer exitCode,
      boolean hidden,
      Duration took,
      boolean stale,
      @Nullable TestCounts tests) {

    public Check(
        String command, @Nullable Integer exitCode, boolean hidden, Duration took, boolean stale) {
      this(command, exitCode, hidden, took, stale, null);
    }

    /** Whether it ended with 0 and, if it was a test run, some tests ran and none failed. */
    public boolean passed() {
      return exitCode != null && exitCode == 0 && (tests == null || tests.problem().isEmpty());
    }

    /** Such as "exit 1". */
    public String ending() {
      return exitCode != null ? "exit " + exitCode : hidden ? "status hidden" : "did not finish";
    }
  }
}
