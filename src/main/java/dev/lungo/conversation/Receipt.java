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
 */
public record Receipt(
    List<Change> changes, @Nullable Check lastCheck, List<String> warnings, List<String> jobs) {
  public static final Receipt EMPTY = new Receipt(List.of(), null, List.of(), List.of());

  public boolean isEmpty() {
    return changes.isEmpty() && lastCheck == null && warnings.isEmpty() && jobs.isEmpty();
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
   * A command that ran.
   *
   * @param exitCode null if it timed out or was stopped, or is hidden
   * @param hidden whether the command line hides the check's status, as {@code check || true} does
   * @param stale whether files changed after it
   */
  public record Check(
      String command, @Nullable Integer exitCode, boolean hidden, Duration took, boolean stale) {

    /** Such as "exit 1". */
    public String ending() {
      return exitCode != null ? "exit " + exitCode : hidden ? "status hidden" : "did not finish";
    }
  }
}
