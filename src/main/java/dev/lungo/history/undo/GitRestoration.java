package dev.lungo.history.undo;

import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.GitUpdate;
import dev.lungo.platform.git.GitWriter;
import dev.lungo.platform.git.Reflogs;
import dev.lungo.platform.git.StagedFiles;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The part of a {@link Restoration} that reverts what turns did in git. It leaves whatever the
 * user's git has done since, and objects if the two cannot be separated.
 */
final class GitRestoration {
  private static final List<String> UNFINISHED =
      List.of("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD");

  /** Why git cannot be taken back. */
  final Set<String> objections = new TreeSet<>();

  private final SnapshotScope scope;
  private final BlobStore blobs;
  private final Map<Path, GitUpdate> updates = new HashMap<>();

  private final Path common;

  /** The start of the names that belong to the workspace's own worktree. */
  private final String worktree;

  GitRestoration(SnapshotScope scope, BlobStore blobs) {
    this.scope = scope;
    this.blobs = blobs;
    Path top = GitRepository.rootOf(scope.workspace().root());
    common = GitRepository.commonFolder(top);
    Path own = GitRepository.gitFolder(top);
    worktree = own.equals(common) ? "" : "worktrees/" + own.getFileName() + "/";
  }

  /**
   * The steps that revert some changes, after any that were planned before.
   *
   * @param earlier where HEAD stood before the changes
   * @param later where it stood after them
   */
  List<GitChange> revert(
      List<GitRecord> records, Optional<HeadAndIndex> earlier, Optional<HeadAndIndex> later)
      throws IOException {
    Map<Path, List<GitChange>> byFolder = new LinkedHashMap<>();
    for (GitRecord record : records) {
      byFolder
          .computeIfAbsent(record.folder(), unused -> new ArrayList<>())
          .add(0, record.load(blobs).reversed());
    }
    List<GitChange> all = new ArrayList<>();
    for (Map.Entry<Path, List<GitChange>> entry : byFolder.entrySet()) {
      Path folder = entry.getKey();
      GitUpdate update = updateOf(folder);
      if (update.value("HEAD") == null) {
        continue; // The repository is gone.
      }
      String commit = commit(update);
      List<GitChange> changes = new ArrayList<>(entry.getValue());
      // A later fetch knows better where the remote's branches are.
      changes.removeIf(
          change ->
              change.name().startsWith("refs/remotes/")
                  && !Objects.equals(update.value(change.name()), change.before()));
      List<GitChange> steps = sum(update.plan(changes));
      String in = folder.equals(common) ? "" : "In " + scope.name(folder) + ": ";
      if (!update.conflicts().isEmpty()) {
        objections.add(
            in
                + "Your own git has since changed "
                + GitRecord.describe(List.copyOf(update.conflicts()))
                + ".");
        continue;
      }
      try {
        update.checkObjects(steps);
      } catch (IOException missing) {
        objections.add(
            in + "Git has since deleted what is needed (" + ErrorMessages.describe(missing) + ").");
      }
      if (folder.equals(common)) {
        checkCheckouts(update, steps, changes, earlier);
        if (has(steps, worktree + "HEAD")
            && later.isPresent()
            && !later.get().commit().equals(commit)) {
          objections.add("Your own git has since moved on from " + later.get().describe() + ".");
        }
      }
      all.addAll(steps);
    }
    return all;
  }

  /** Where the workspace's HEAD will be after the steps so far. */
  Optional<HeadAndIndex> position(Optional<HeadAndIndex> now) {
    GitUpdate update = updates.get(common);
    if (update == null) {
      return now;
    }
    String branch = branch(update).replace("refs/heads/", "");
    return now.map(known -> new HeadAndIndex(branch, commit(update), known.index()));
  }

  /** Writes the steps of one turn. {@code cause} is for the reflogs. */
  void apply(String cause, List<GitChange> steps) throws IOException {
    String message = GitFiles.encode("lungo: " + cause);
    Optional<HeadAndIndex> from = HeadAndIndex.read(scope);
    List<Path> folders = steps.stream().map(GitChange::folder).distinct().toList();
    for (Path folder : folders) {
      new GitWriter(folder).awaitLocks(in(folder, steps));
    }
    for (Path folder : folders) {
      new GitWriter(folder).write(Reflogs.logged(in(folder, steps), message));
    }
    String was = from.map(HeadAndIndex::commit).orElse("");
    String is = HeadAndIndex.read(scope).map(HeadAndIndex::commit).orElse("");
    if (!is.isEmpty() && !is.equals(was)) {
      new GitWriter(common)
          .write(
              List.of(Reflogs.headLog(common, worktree, was.isEmpty() ? null : was, is, message)));
    }
  }

  /** A branch may move only together with the files of the worktree that is on it. */
  private void checkCheckouts(
      GitUpdate update,
      List<GitChange> steps,
      List<GitChange> changes,
      Optional<HeadAndIndex> earlier) {
    for (GitChange step : steps) {
      String name = step.name();
      for (String on :
          name.startsWith("refs/heads/") ? update.worktreesOn(name) : List.<String>of()) {
        boolean fits =
            on.equals(worktree)
                ? earlier.map(start -> name.equals("refs/heads/" + start.branch())).orElse(true)
                : has(changes, on + "index");
        if (!fits) {
          objections.add(
              "Your own git has since checked out " + GitRecord.describe(List.of(name)) + ".");
        } else if (UNFINISHED.stream()
            .anyMatch(file -> update.value(on + file) != null && !has(changes, on + file))) {
          objections.add("You are in the middle of a merge. Finish or abort it first.");
        }
      }
    }
  }

  private GitUpdate updateOf(Path folder) throws IOException {
    GitUpdate update = updates.get(folder);
    if (update == null) {
      Git git = new Git(scope.workspace().root(), scope.environment());
      update = new GitUpdate(new GitFiles(folder).reread(), git);
      updates.put(folder, update);
    }
    return update;
  }

  /** The ref that HEAD names; empty if it is detached. */
  private String branch(GitUpdate update) {
    String head = Objects.requireNonNullElse(update.value(worktree + "HEAD"), "");
    return head.startsWith("ref: ") ? GitFiles.decode(head.substring("ref: ".length())) : "";
  }

  private String commit(GitUpdate update) {
    String branch = branch(update);
    String id = update.value(branch.isEmpty() ? worktree + "HEAD" : branch);
    return id != null && GitUpdate.isId(id) ? id : "";
  }

  /** One step for each name. */
  private static List<GitChange> sum(List<GitChange> steps) {
    Map<String, GitChange> byName = new LinkedHashMap<>();
    steps.forEach(
        step -> byName.merge(step.name(), step, (first, next) -> first.withAfter(next.after())));
    return byName.values().stream()
        .filter(
            step ->
                step.kind() == GitFileKind.INDEX
                    ? !StagedFiles.same(step.before(), step.after())
                    : !Objects.equals(step.before(), step.after()))
        .toList();
  }

  private static boolean has(List<GitChange> steps, String name) {
    return steps.stream().anyMatch(step -> step.name().equals(name));
  }

  private static List<GitChange> in(Path folder, List<GitChange> steps) {
    return steps.stream().filter(step -> step.folder().equals(folder)).toList();
  }
}
