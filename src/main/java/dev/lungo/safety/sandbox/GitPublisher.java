package dev.lungo.safety.sandbox;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitUpdate;
import dev.lungo.platform.git.GitWriter;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Writes a command's changes to the real repository in {@code folder}, all or none: objects first,
 * and then the refs and the index, once git has found their history whole.
 */
record GitPublisher(GitMirror owner, Path folder, NewObjects objects) {
  private static final int MAX_ATTEMPTS = 10;

  /**
   * Publishes what the rules allow. It throws if that cannot be merged with the user's changes.
   *
   * @param seen the files that the command started from
   * @param real the real repository's files, as they are now
   */
  void publish(List<GitChange> changes, GitChangeRules rules, GitFiles seen, GitFiles real)
      throws IOException {
    List<GitChange> allowed = new ArrayList<>(rules.filter(changes, real));
    allowed.replaceAll(change -> change.name().equals("shallow") ? withoutCuts(change) : change);
    boolean isNewSubmodule = seen.entries().isEmpty(); // Undo leaves its git folder, as git does.
    GitFiles now = real;
    for (int attempt = 1; ; attempt++) {
      GitUpdate update = new GitUpdate(now, owner.git());
      List<GitChange> steps = update.plan(allowed);
      if (!update.conflicts().isEmpty()) {
        throw new IOException(
            "the user's git changed " + String.join(", ", update.conflicts()) + " meanwhile");
      }
      checkBranches(steps, update, rules, now);
      checkNoSwitch(steps, seen, now);
      if (attempt == 1 && !steps.isEmpty()) {
        objects.copy();
        update.checkObjects(steps);
      }
      GitWriter writer = new GitWriter(folder);
      writer.awaitLocks(steps);
      owner.publishing(isNewSubmodule ? List.of() : steps, rules.submodules);
      try {
        writer.write(steps);
        return;
      } catch (GitWriter.Overtaken overtaken) {
        if (attempt == MAX_ATTEMPTS) {
          throw overtaken;
        }
        now = now.reread();
      }
    }
  }

  /** A commit on a branch that the user has just left would hold the other branch's files. */
  private void checkNoSwitch(List<GitChange> steps, GitFiles seen, GitFiles real)
      throws IOException {
    for (GitChange step : steps) {
      String worktree = GitFileKind.worktree(step.name());
      String head = seen.value(worktree + "HEAD");
      if (step.name().equals(worktree + "logs/HEAD")
          && head != null
          && !head.equals(real.value(worktree + "HEAD"))) {
        throw new IOException("the user's git switched branches meanwhile");
      }
    }
  }

  /** Commits that could not be published must not vanish with the mirror's refs. */
  boolean keepUnpublished(List<GitChange> changes, GitFiles real) {
    List<GitChange> tips =
        changes.stream()
            .filter(change -> change.kind() == GitFileKind.REF && GitUpdate.isId(change.after()))
            .toList();
    try {
      objects.copy();
      new GitUpdate(real, owner.git()).checkObjects(tips);
      Map<String, String> reasons = new LinkedHashMap<>();
      tips.forEach(
          tip -> reasons.put(tip.after(), "not saved as " + PlainText.line(tip.name(), 200)));
      new GitWriter(folder).keep(reasons);
      return !tips.isEmpty();
    } catch (IOException incomplete) {
      return false;
    }
  }

  /** Git itself neither deletes a branch that is checked out, nor moves another worktree's. */
  private static void checkBranches(
      List<GitChange> steps, GitUpdate update, GitChangeRules rules, GitFiles real)
      throws IOException {
    for (GitChange step : steps) {
      for (String worktree :
          step.name().startsWith("refs/heads/")
              ? update.worktreesOn(step.name())
              : List.<String>of()) {
        if (step.after() == null || !rules.isOwn(worktree, real)) {
          throw new IOException(
              step.name()
                  + " is checked out"
                  + (step.after() == null ? "" : " in another worktree"));
        }
      }
    }
  }

  /** A shallow fetch may not cut off history that is here, since git would later delete it. */
  private GitChange withoutCuts(GitChange shallow) {
    String before = Objects.requireNonNullElse(shallow.before(), "");
    StringBuilder kept = new StringBuilder();
    for (String id : Objects.requireNonNullElse(shallow.after(), "").lines().toList()) {
      if (GitUpdate.isId(id) && (before.contains(id) || !isReachable(id))) {
        kept.append(id).append('\n');
      }
    }
    return shallow.withAfter(kept.isEmpty() ? null : kept.toString());
  }

  private boolean isReachable(String id) {
    List<String> words = List.of("rev-list", "-1", id, "--not", "--all", "--reflog");
    var result = owner.git().plumbing(folder, InputStream.nullInputStream(), words);
    return result.ok() && result.out().isEmpty();
  }
}
