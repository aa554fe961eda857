package dev.lungo.platform.git;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes the lines of a reflog: the old id, the new id, who and when, and a message. */
public final class Reflogs {
  private Reflogs() {}

  /** Adds to the steps the reflog lines that tell of the refs which they move. */
  public static List<GitChange> logged(List<GitChange> steps, String message) {
    List<GitChange> all = new ArrayList<>(steps);
    for (GitChange step : steps) {
      String before = step.before();
      String after = step.after();
      if (step.name().startsWith("refs/heads/") && after != null && GitUpdate.isId(after)) {
        String line = line(GitUpdate.isId(before) ? before : null, after, message);
        all.add(new GitChange(step.folder(), "logs/" + step.name(), null, line));
      }
    }
    return all;
  }

  /** The step that tells HEAD's reflog of a move between two commits. */
  public static GitChange headLog(
      Path folder, String worktree, @Nullable String from, String to, String message) {
    return new GitChange(folder, worktree + "logs/HEAD", null, line(from, to, message));
  }

  /** The well-formed lines, the oldest first. */
  static List<String> lines(@Nullable String log) {
    List<String> lines = new ArrayList<>(List.of((log == null ? "" : log).split("\n", -1)));
    lines.remove(lines.size() - 1); // Empty, or still being written.
    lines.removeIf(line -> !isWellFormed(line));
    return lines;
  }

  /** The lines of {@code log} that {@code known} lacks, as text to append. */
  static String added(@Nullable String log, @Nullable String known) {
    boolean grew = log != null && known != null && log.startsWith(known);
    Set<String> old = grew ? Set.of() : new HashSet<>(lines(known));
    StringBuilder added = new StringBuilder();
    for (String line :
        lines(log != null && known != null && grew ? log.substring(known.length()) : log)) {
      added.append(old.contains(line) ? "" : line + "\n");
    }
    return added.toString();
  }

  /** The ids that the lines moved the ref to. */
  static List<String> targets(@Nullable String log) {
    return lines(log).stream().map(Reflogs::target).filter(id -> !id.matches("0+")).toList();
  }

  static String line(@Nullable String from, String to, String message) {
    String old = from == null ? "0".repeat(to.length()) : from;
    long now = Instant.now().getEpochSecond();
    return old + " " + to + " lungo <lungo@localhost> " + now + " +0000\t" + message + "\n";
  }

  /** Applies to a list of stashes the pushes and drops between two others. Null if none is left. */
  static @Nullable String mergeStashes(
      @Nullable String before, @Nullable String after, @Nullable String now) {
    List<String> were = targets(before);
    List<String> stay = targets(after);
    List<String> merged = lines(now);
    merged.removeIf(line -> were.contains(target(line)) && !stay.contains(target(line)));
    List<String> wanted = lines(after);
    for (int at = 0; at < wanted.size(); at++) {
      String id = target(wanted.get(at));
      if (!were.contains(id) && !targets(now).contains(id)) {
        merged.add(Math.min(at, merged.size()), wanted.get(at));
      }
    }
    StringBuilder log = new StringBuilder();
    for (int at = 0; at < merged.size(); at++) {
      String line = merged.get(at);
      int length = line.indexOf(' ');
      log.append(at == 0 ? "0".repeat(length) : target(merged.get(at - 1)));
      log.append(line.substring(length)).append('\n');
    }
    return merged.isEmpty() ? null : log.toString();
  }

  private static boolean isWellFormed(String line) {
    String[] fields = line.split(" ", 3);
    return fields.length == 3 && GitUpdate.isId(fields[0]) && GitUpdate.isId(fields[1]);
  }

  private static String target(String line) {
    return line.split(" ", 3)[1];
  }
}
