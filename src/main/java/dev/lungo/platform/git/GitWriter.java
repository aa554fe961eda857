package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the steps of a {@link GitUpdate} as git would: each file under its lock, whole or not at
 * all, and only if it is still as the step expects. No commit becomes unreachable: one that loses
 * its ref is first entered in the reflog of {@link GitFileKind#DROPPED}.
 */
public final class GitWriter {
  private static final Duration LOCK_WAIT = Duration.ofSeconds(2);

  private final Path folder;
  private GitFiles files;

  public GitWriter(Path folder) {
    this.folder = folder;
    this.files = new GitFiles(folder);
  }

  /** Throws if another git holds the lock of a file that the steps change, and keeps holding it. */
  public void awaitLocks(List<GitChange> steps) throws IOException {
    Instant deadline = Instant.now().plus(LOCK_WAIT);
    for (GitChange step : steps) {
      Path lock = folder.resolve(step.name() + ".lock");
      while (Files.exists(lock, NOFOLLOW_LINKS)) {
        pause(lock, deadline);
      }
    }
  }

  /** Adds to the steps the reflog lines that tell of the refs which they move. */
  public static List<GitChange> logged(List<GitChange> steps, String message) {
    List<GitChange> all = new ArrayList<>(steps);
    for (GitChange step : steps) {
      String before = step.before();
      String after = step.after();
      if (step.name().startsWith("refs/heads/") && after != null && GitUpdate.isId(after)) {
        String line = Reflogs.line(GitUpdate.isId(before) ? before : null, after, message);
        all.add(new GitChange(step.folder(), "logs/" + step.name(), null, line));
      }
    }
    return all;
  }

  /** The step that tells HEAD's reflog of a move between two commits. */
  public static GitChange headLog(
      Path folder, String worktree, @Nullable String from, String to, String message) {
    return new GitChange(folder, worktree + "logs/HEAD", null, Reflogs.line(from, to, message));
  }

  /** Each name may have only one step, since they are not written in the given order. */
  public void write(List<GitChange> steps) throws IOException {
    keepDropped(steps);
    List<GitChange> ordered = new ArrayList<>(steps);
    ordered.sort(Comparator.comparingInt(step -> rank(step, steps)));
    for (GitChange step : ordered) {
      if (step.kind() == GitFileKind.REFLOG) {
        append(step.name(), Objects.requireNonNull(step.after()));
      } else {
        replace(step);
      }
    }
    for (GitChange step : steps) {
      String worktree = GitFileKind.worktree(step.name());
      if (step.after() == null && !worktree.isEmpty() && step.name().equals(worktree + "HEAD")) {
        for (String name : files.reread().entries().keySet()) {
          if (name.startsWith(worktree)) {
            delete(name);
          }
        }
        folder.resolve(worktree + "refs").toFile().delete();
        folder.resolve(worktree).toFile().delete();
      }
    }
  }

  /** Keeps commits from git's garbage collection for as long as git keeps reflogs. */
  public void keep(Collection<String> ids, String why) throws IOException {
    for (String id : ids) {
      String last = files.only(GitFileKind.DROPPED).value(GitFileKind.DROPPED);
      String from = last != null && GitUpdate.isId(last.strip()) ? last.strip() : null;
      append("logs/" + GitFileKind.DROPPED, Reflogs.line(from, id, GitFiles.encode(why)));
      replace(new GitChange(folder, GitFileKind.DROPPED, last, id + "\n"));
    }
  }

  /** Creates the folders above a file. It follows no link, since a command may have made one. */
  public Path prepare(String name) throws IOException {
    Path at = folder;
    for (Path part : Path.of(name)) {
      if (!Files.isDirectory(at, NOFOLLOW_LINKS)) {
        Files.createDirectory(at);
      }
      at = at.resolve(part);
    }
    return at;
  }

  /**
   * A ref is deleted after HEAD has left it and a renamed one has its new name, unless it is in the
   * way, as {@code a} is of {@code a/b}.
   */
  private static int rank(GitChange step, List<GitChange> steps) {
    if (step.after() != null) {
      return step.name().equals("shallow")
          ? 0
          : GitFileKind.local(step.name()).equals("HEAD") ? 2 : 1;
    }
    boolean inTheWay =
        steps.stream()
            .filter(other -> other.after() != null)
            .anyMatch(
                other ->
                    other.name().startsWith(step.name() + "/")
                        || step.name().startsWith(other.name() + "/"));
    return inTheWay ? 0 : 3;
  }

  private void keepDropped(List<GitChange> steps) throws IOException {
    StringBuilder logged = new StringBuilder();
    steps.stream()
        .filter(step -> step.kind() == GitFileKind.REFLOG)
        .forEach(step -> logged.append(step.after()));
    Set<String> inLogs = new LinkedHashSet<>(List.of(logged.toString().split("[ \n]")));
    for (GitChange step : steps) {
      Set<String> ids = new LinkedHashSet<>();
      String before = step.before();
      if (step.kind() == GitFileKind.STASHES) {
        ids.addAll(Reflogs.targets(before));
        Reflogs.targets(step.after()).forEach(ids::remove);
      } else if (step.kind() == GitFileKind.REF && !step.name().equals("refs/stash")) {
        ids.addAll(
            step.after() == null ? Reflogs.targets(files.load(logOf(step.name()))) : List.of());
        if (before != null
            && GitUpdate.isId(before)
            && (step.after() == null || !inLogs.contains(before))) {
          ids.remove(before);
          ids.add(before); // The newest entry is the ref's last value.
        }
      }
      keep(ids, step.kind() == GitFileKind.STASHES ? "was a stash" : "was " + step.name());
    }
  }

  private void replace(GitChange step) throws IOException {
    String name = step.name();
    String after = step.after();
    boolean isRef = step.kind() == GitFileKind.REF;
    Path file = prepare(name);
    Path lock = lock(name);
    boolean moved = false;
    try {
      files = files.only(name);
      String now = files.value(name);
      if (!Objects.equals(now, step.before())
          && !(step.kind() == GitFileKind.INDEX && StagedFiles.same(now, step.before()))) {
        throw new IOException("another git has just changed " + name);
      }
      if (after == null) {
        unpack(name);
        Files.deleteIfExists(file);
      } else {
        Files.writeString(lock, isRef ? after + "\n" : after, ISO_8859_1, NOFOLLOW_LINKS);
        if (step.kind() == GitFileKind.INDEX) {
          Files.setLastModifiedTime(lock, indexTime(step));
        } else if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
          Files.delete(file); // Git may leave the empty folder of deleted refs.
        } else if (step.kind() == GitFileKind.CONFIG && Files.exists(file)) {
          Files.setPosixFilePermissions(lock, Files.getPosixFilePermissions(file));
        }
        Files.move(lock, file, ATOMIC_MOVE);
        moved = true;
      }
    } finally {
      if (!moved) {
        Files.deleteIfExists(lock);
      }
    }
    if (after == null) {
      delete(name);
      if (isRef && !name.equals("refs/stash")) {
        delete(logOf(name));
      }
    }
  }

  /**
   * Git trusts an entry's size and time only if the index is newer than the file. So the index must
   * not seem newer than the one that an entry came from.
   */
  private static FileTime indexTime(GitChange step) throws IOException {
    long newest =
        Math.min(
            StagedFiles.parse(step.before()).newestFile(),
            StagedFiles.parse(step.after()).newestFile());
    return FileTime.from(
        Instant.ofEpochSecond(Math.max(1, Math.min(newest, Instant.now().getEpochSecond()))));
  }

  /** Removes a ref from the packed refs, with the line that tells what a tag leads to. */
  private void unpack(String name) throws IOException {
    String packed = files.value("packed-refs");
    if (packed != null && packed.contains(" " + GitFiles.encode(name) + "\n")) {
      String line = "(?md)^\\w+ " + Pattern.quote(GitFiles.encode(name)) + "\n(\\^\\w+\n)?";
      replace(new GitChange(folder, "packed-refs", packed, packed.replaceFirst(line, "")));
    }
  }

  private void append(String name, String lines) throws IOException {
    Files.writeString(
        prepare(name),
        lines,
        ISO_8859_1,
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND,
        NOFOLLOW_LINKS);
  }

  /** Deletes a file, and the folders that this empties: git takes one for a rebase under way. */
  private void delete(String name) throws IOException {
    Path file = prepare(name);
    Files.deleteIfExists(file);
    Path up = file.getParent();
    while (up != null && !isPermanent(folder.relativize(up).toString()) && up.toFile().delete()) {
      up = up.getParent();
    }
  }

  /** Whether git needs this folder even if it is empty. */
  public static boolean isPermanent(String name) {
    return List.of("", "refs", "refs/heads", "refs/tags").contains(name);
  }

  private Path lock(String name) throws IOException {
    Path lock = folder.resolve(name + ".lock");
    for (Instant deadline = Instant.now().plus(LOCK_WAIT); ; ) {
      try {
        return Files.createFile(lock);
      } catch (FileAlreadyExistsException held) {
        pause(lock, deadline);
      }
    }
  }

  private static void pause(Path lock, Instant deadline) throws IOException {
    if (Instant.now().isAfter(deadline)) {
      throw new IOException("another git holds " + lock + "; if none is running, delete that file");
    }
    LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
  }

  private static String logOf(String ref) {
    return GitFileKind.worktree(ref) + "logs/" + GitFileKind.local(ref);
  }
}
