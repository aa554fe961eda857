package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the steps of a {@link GitUpdate} as git would. It first takes every lock, checks that each
 * file is still as its step expects, and writes the new contents into the locks. So a full disk or
 * another git stops it before anything has moved. No commit becomes unreachable: one that loses its
 * ref is first entered in the reflog of {@link GitFileKind#DROPPED}.
 */
public final class GitWriter {
  /** How long another git's lock is waited for. */
  public static final Duration LOCK_WAIT = Duration.ofSeconds(2);

  private static final String PACKED = "packed-refs";

  private final Path folder;
  private GitFiles files;

  /** Another git changed a file after the steps were planned. A new plan may succeed. */
  public static final class Overtaken extends IOException {
    private static final long serialVersionUID = 1;

    Overtaken(String name) {
      super("another git has just changed " + name);
    }
  }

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

  /** Each name may have only one step, since they are not written in the given order. */
  public void write(List<GitChange> steps) throws IOException {
    Set<String> written = new HashSet<>();
    Set<String> folders = new HashSet<>();
    for (GitChange step : steps) {
      if (step.after() != null) {
        written.add(step.name());
        folders.addAll(foldersOf(step.name()));
      }
    }
    // A ref that is in another's way, as a is of a/b, must be gone before that can be locked.
    Map<Boolean, List<GitChange>> inTheWay =
        steps.stream()
            .collect(
                Collectors.partitioningBy(
                    step ->
                        step.after() == null
                            && (folders.contains(step.name())
                                || !Collections.disjoint(written, foldersOf(step.name())))));
    commit(inTheWay.getOrDefault(true, List.of()));
    commit(inTheWay.getOrDefault(false, List.of()));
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

  /**
   * Keeps commits from git's garbage collection for as long as git keeps reflogs.
   *
   * @param reasons by commit, the oldest first
   */
  public void keep(Map<String, String> reasons) throws IOException {
    if (reasons.isEmpty()) {
      return;
    }
    String name = GitFileKind.DROPPED;
    String before = files.only(name).value(name);
    String last = before != null && GitUpdate.isId(before.strip()) ? before.strip() : null;
    StringBuilder log = new StringBuilder();
    for (Map.Entry<String, String> reason : reasons.entrySet()) {
      log.append(Reflogs.line(last, reason.getKey(), GitFiles.encode(reason.getValue())));
      last = reason.getKey();
    }
    commit(
        List.of(
            new GitChange(folder, "logs/" + name, null, log.toString()),
            new GitChange(folder, name, before, last + "\n")));
  }

  /** Creates the folders above a file. It follows no link, since a command may have made one. */
  public Path prepare(String name) throws IOException {
    Path at = folder;
    for (Path part : Path.of(name)) {
      if (!Files.isDirectory(at, NOFOLLOW_LINKS)) {
        share(Files.createDirectory(at), 07777);
      }
      at = at.resolve(part);
    }
    return at;
  }

  /** Gives something new the git folder's permissions, since a group may share the repository. */
  private void share(Path created, int mask) {
    try {
      Files.setAttribute(
          created, "unix:mode", (int) Files.getAttribute(folder, "unix:mode") & mask);
    } catch (IOException | UnsupportedOperationException noModes) {
      // This file system has no permissions to keep.
    }
  }

  private void commit(List<GitChange> steps) throws IOException {
    List<GitChange> locked = new ArrayList<>();
    try {
      for (GitChange step : steps) {
        if (step.kind() != GitFileKind.REFLOG) {
          stage(step, locked);
        }
      }
      stageUnpacking(locked);
      keep(dropped(steps));
      for (GitChange step : steps) {
        if (step.kind() == GitFileKind.REFLOG) {
          append(step.name(), Objects.requireNonNull(step.after()));
        }
      }
      locked.sort(Comparator.comparingInt(GitWriter::rank).reversed());
      for (int at = locked.size() - 1; at >= 0; at--) {
        finish(locked.get(at));
        locked.remove(at);
      }
    } finally {
      for (GitChange step : locked) {
        delete(step.name() + ".lock");
      }
    }
  }

  /** A ref is deleted after HEAD has left it, and after its packed value is gone. */
  private static int rank(GitChange step) {
    if (step.name().equals("shallow")) {
      return 0;
    } else if (step.after() == null) {
      return 3;
    }
    return GitFileKind.local(step.name()).equals("HEAD") || step.name().equals(PACKED) ? 2 : 1;
  }

  /** The commits that the steps take a ref or a stash from, with what each was. */
  private Map<String, String> dropped(List<GitChange> steps) throws IOException {
    Set<String> logged = new HashSet<>();
    for (GitChange step : steps) {
      if (step.kind() == GitFileKind.REFLOG) {
        Collections.addAll(logged, String.valueOf(step.after()).split("[ \n]"));
      }
    }
    Map<String, String> reasons = new LinkedHashMap<>();
    for (GitChange step : steps) {
      String before = step.before();
      if (step.kind() == GitFileKind.STASHES) {
        List<String> left = Reflogs.targets(step.after());
        Reflogs.targets(before).stream()
            .filter(id -> !left.contains(id))
            .forEach(id -> reasons.put(id, "was a stash"));
      } else if (step.kind() == GitFileKind.REF && !step.name().equals("refs/stash")) {
        if (step.after() == null) {
          Reflogs.targets(files.load(logOf(step.name())))
              .forEach(id -> reasons.putIfAbsent(id, "was " + step.name()));
        }
        if (GitUpdate.isId(before) && (step.after() == null || !logged.contains(before))) {
          reasons.remove(before); // The newest entry is the ref's last value.
          reasons.put(before, "was " + step.name());
        }
      }
    }
    return reasons;
  }

  /** Takes a step's lock, adds the step to {@code locked}, and writes its value into the lock. */
  private void stage(GitChange step, List<GitChange> locked) throws IOException {
    String name = step.name();
    String after = step.after();
    Path file = prepare(name);
    Path lock = lock(name);
    locked.add(step);
    files = files.only(name);
    String now = files.value(name);
    if (!Objects.equals(now, step.before())
        && !(step.kind() == GitFileKind.INDEX && StagedFiles.same(now, step.before()))) {
      throw new Overtaken(name);
    } else if (after == null) {
      return;
    }
    boolean isRef = step.kind() == GitFileKind.REF;
    Files.writeString(lock, isRef ? after + "\n" : after, ISO_8859_1, NOFOLLOW_LINKS);
    share(lock, 0666);
    if (step.kind() == GitFileKind.INDEX) {
      Files.setLastModifiedTime(lock, StagedFiles.timeOfIndex(now, after));
    } else if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
      Files.delete(file); // Git may leave the empty folder of deleted refs.
    } else if (step.kind() == GitFileKind.CONFIG && Files.exists(file)) {
      Files.setPosixFilePermissions(lock, Files.getPosixFilePermissions(file));
    }
  }

  /** Takes the deleted refs out of the packed refs, with the lines that tell what tags lead to. */
  private void stageUnpacking(List<GitChange> locked) throws IOException {
    Set<String> deleted = new HashSet<>();
    locked.stream()
        .filter(step -> step.after() == null && step.name().startsWith("refs/"))
        .forEach(step -> deleted.add(GitFiles.encode(step.name())));
    String packed = files.value(PACKED);
    if (packed != null && !deleted.isEmpty()) {
      String rest =
          Pattern.compile("(?md)^\\w+ (.*)\n(\\^\\w+\n)?")
              .matcher(packed)
              .replaceAll(ref -> deleted.contains(ref.group(1)) ? "" : "$0");
      if (!rest.equals(packed)) {
        stage(new GitChange(folder, PACKED, packed, rest), locked);
      }
    }
  }

  /** Makes a staged step take effect, which frees its lock. */
  private void finish(GitChange step) throws IOException {
    String name = step.name();
    if (step.after() != null) {
      Files.move(folder.resolve(name + ".lock"), folder.resolve(name), ATOMIC_MOVE);
      return;
    }
    Files.deleteIfExists(folder.resolve(name));
    if (step.kind() == GitFileKind.REF && !name.equals("refs/stash")) {
      delete(logOf(name));
    }
    delete(name + ".lock");
  }

  private void append(String name, String lines) throws IOException {
    Path log = prepare(name);
    if (!Files.exists(log, NOFOLLOW_LINKS)) {
      share(Files.createFile(log), 0666);
    }
    Files.writeString(log, lines, ISO_8859_1, StandardOpenOption.APPEND, NOFOLLOW_LINKS);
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

  private static List<String> foldersOf(String name) {
    return IntStream.range(0, name.length())
        .filter(at -> name.charAt(at) == '/')
        .mapToObj(at -> name.substring(0, at))
        .toList();
  }

  private static String logOf(String ref) {
    return GitFileKind.worktree(ref) + "logs/" + GitFileKind.local(ref);
  }
}
