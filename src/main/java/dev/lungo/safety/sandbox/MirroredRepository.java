package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitFiles.Entry;
import dev.lungo.platform.git.GitUpdate;
import dev.lungo.platform.git.GitWriter;
import dev.lungo.platform.git.StagedFiles;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one repository in a {@link GitMirror} and the real one alike. A command's changes are
 * published: objects first, and then the refs and the index, once git has found their history
 * whole. The user's changes are copied in.
 */
final class MirroredRepository {
  private final GitMirror owner;
  private final ConfinedFolder mirror;
  private final String prefix;
  private final Path folder;
  private final NewObjects objects;
  private final Set<String> linked = new HashSet<>();

  private GitFiles real;

  /** The mirror's files when its changes were last published or given up. */
  private GitFiles published;

  /** The names whose two copies may differ. */
  private final Set<String> unaligned = new HashSet<>();

  private String alternates = "";

  /** Whether commands have touched the mirror since the last one started. */
  private boolean hasPublished;

  /** {@code prefix} is empty, or the name of a submodule's git folder with a slash. */
  MirroredRepository(GitMirror owner, ConfinedFolder mirror, String prefix) {
    this.owner = owner;
    this.mirror = mirror;
    this.prefix = prefix;
    folder = owner.real().resolve(prefix);
    objects = new NewObjects(mirror, prefix, folder, owner.git());
    real = new GitFiles(folder);
    published = new GitFiles(mirror.root().resolve(prefix), name -> mirror.open(prefix + name));
  }

  /** The git folders of the submodules in the mirror or in the real repository. */
  List<String> submodules() {
    List<String> names = new ArrayList<>(real.submodules());
    names.addAll(published.submodules());
    return names.stream().distinct().map(name -> prefix + name + "/").toList();
  }

  /** Creates the real git folder of a submodule that a command has cloned, with plain settings. */
  void adopt() throws IOException {
    GitFiles cloned = published.reread();
    GitChangeRules rules = owner.rules(folder);
    String config = rules.config(null, cloned.value("config"), null);
    GitWriter writer = new GitWriter(owner.real());
    for (String name : List.of("objects/info", "refs/heads", "refs/tags")) {
      Files.createDirectories(writer.prepare(prefix + name));
    }
    Files.writeString(folder.resolve("config"), config, ISO_8859_1);
    Files.writeString(folder.resolve("HEAD"), "ref: refs/heads/main\n");
    real = real.reread();
    List<GitChange> changes = new ArrayList<>(cloned.changesSince(real));
    changes.removeIf(
        change -> change.kind() == GitFileKind.CONFIG || change.kind() == GitFileKind.SETTING);
    publish(changes, false);
    unaligned.addAll(cloned.entries().keySet());
    unaligned.addAll(real.entries().keySet());
    published = cloned;
  }

  /**
   * Publishes what commands have changed, and copies in what the user has.
   *
   * @param settled whether a command has just ended. Until then git may be half done, so what
   *     cannot be published waits, and nothing is taken back from the mirror.
   * @throws IOException if the mirror is beyond repair
   */
  void sync(boolean settled) throws IOException {
    GitFiles mirrored = published.reread();
    checkWhole(mirrored);
    Set<String> touched = mirrored.namesChangedSince(published);
    if (touched.isEmpty() && settled && !hasPublished) {
      published = mirrored;
      return;
    }
    boolean byUser = rereadReal();
    if (!touched.isEmpty() && owner.keepsChanges()) {
      List<GitChange> changes = mirrored.changesSince(published);
      try {
        publish(changes, true);
      } catch (IOException refused) {
        if (!settled) {
          return;
        }
        owner.note(
            "What this did in git was NOT saved ("
                + ErrorMessages.describe(refused)
                + "). Branches, the index and the stash are as before; the files are as it left them."
                + (keepUnpublished(changes)
                    ? " Its commits are in: git reflog " + GitFileKind.DROPPED
                    : ""));
        rereadReal();
      }
    }
    unaligned.addAll(touched);
    published = mirrored;
    hasPublished |= !touched.isEmpty();
    if (settled || byUser) {
      align();
    }
  }

  /** Copies in what the user has changed, before a command. */
  void refresh() throws IOException {
    rereadReal();
    align();
    hasPublished = false;
  }

  private void checkWhole(GitFiles mirrored) throws IOException {
    if (mirrored.value("HEAD") == null
        || mirrored.value("config") == null
        || !Files.isDirectory(mirrored.folder().resolve("refs"), NOFOLLOW_LINKS)
        || !alternates.equals(mirrored.load("objects/info/alternates"))) {
      throw new IOException("a command damaged it");
    }
  }

  /** Deletes what only a git that is still running would need. */
  void tidy() throws IOException {
    objects.deleteCopied();
    for (String name : List.copyOf(published.entries().keySet())) {
      if (GitFileKind.of(name) == GitFileKind.LOCK) {
        mirror.delete(prefix + name);
      }
    }
  }

  /** Returns whether someone else has changed the real repository. */
  private boolean rereadReal() throws IOException {
    GitFiles earlier = real;
    real = real.reread();
    Set<String> changed = real.namesChangedSince(earlier);
    unaligned.addAll(changed);
    boolean byUser =
        !earlier.entries().isEmpty()
            && changed.stream()
                .filter(name -> GitFileKind.local(name).equals("index"))
                .anyMatch(name -> !StagedFiles.same(earlier.value(name), real.value(name)));
    if (byUser || changed.contains("logs/refs/stash")) {
      owner.changedByUser();
    }
    return !changed.isEmpty();
  }

  private void publish(List<GitChange> changes, boolean undoable) throws IOException {
    GitChangeRules rules = owner.rules(folder);
    List<GitChange> allowed = new ArrayList<>(rules.filter(changes, real));
    for (int at = 0; at < allowed.size(); at++) {
      if (allowed.get(at).name().equals("shallow")) {
        allowed.set(at, withoutCuts(allowed.get(at)));
      }
    }
    GitUpdate update = new GitUpdate(real, owner.git());
    List<GitChange> steps = update.plan(allowed);
    if (!steps.isEmpty()) {
      objects.copy();
      checkBranches(steps, update, rules);
      update.checkObjects(steps);
    }
    if (!update.conflicts().isEmpty()) {
      throw new IOException(
          "the user's git changed " + String.join(", ", update.conflicts()) + " meanwhile");
    }
    GitWriter writer = new GitWriter(folder);
    writer.awaitLocks(steps);
    owner.publishing(undoable ? steps : List.of(), rules.submodules);
    if (!steps.isEmpty()) {
      writer.write(steps);
      GitFiles earlier = real;
      real = real.reread();
      unaligned.addAll(real.namesChangedSince(earlier));
    }
    if (!rules.refused.isEmpty()) {
      owner.note(
          "Git's settings are read-only in the sandbox, so the change to "
              + String.join(", ", rules.refused)
              + " is gone again. Use git -c, or outside=true.");
    }
  }

  /** Commits that could not be published must not vanish with the mirror's refs. */
  private boolean keepUnpublished(List<GitChange> changes) {
    List<GitChange> tips =
        changes.stream()
            .filter(change -> change.kind() == GitFileKind.REF && GitUpdate.isId(change.after()))
            .toList();
    try {
      objects.copy();
      new GitUpdate(real, owner.git()).checkObjects(tips);
      for (GitChange tip : tips) {
        new GitWriter(folder)
            .keep(
                List.of(Objects.requireNonNull(tip.after())),
                "not saved as " + PlainText.line(tip.name(), 200));
      }
      return !tips.isEmpty();
    } catch (IOException incomplete) {
      return false;
    }
  }

  /** Git itself neither deletes a branch that is checked out, nor moves another worktree's. */
  private void checkBranches(List<GitChange> steps, GitUpdate update, GitChangeRules rules)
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

  /** Makes the mirror's files what the real ones are. */
  private void align() throws IOException {
    for (boolean deleting : List.of(true, false)) {
      for (String name : unaligned) {
        if (!real.entries().containsKey(name) == deleting && differs(name)) {
          copyIn(name, real.entries().get(name));
        }
      }
    }
    unaligned.clear();
    Path original = owner.real().resolve(GitMirror.ORIGINAL).resolve(prefix);
    for (String name : real.unread()) {
      if (!(prefix + name).equals("hooks")
          && !List.of("objects", "lfs").contains(name)
          && linked.add(name)
          && !Files.exists(published.folder().resolve(name), NOFOLLOW_LINKS)) {
        Path source = folder.resolve(name);
        Path target =
            Files.isSymbolicLink(source) ? Files.readSymbolicLink(source) : original.resolve(name);
        mirror.put(prefix + name, link -> Files.createSymbolicLink(link, target));
      }
    }
    // The relative path also holds in a copy of the folder. Git LFS understands only the other.
    Path stored = original.resolve("objects");
    String wanted =
        folder.resolve("objects").relativize(stored)
            + "\n"
            + (real.unread().contains("lfs") ? stored + "\n" : "");
    if (!GitFiles.encode(wanted).equals(alternates)) {
      mirror.put(prefix + "objects/info/alternates", file -> Files.writeString(file, wanted));
      alternates = GitFiles.encode(wanted);
    }
    for (String name : List.of("refs/heads", "refs/tags", "objects/pack")) {
      if (!Files.isDirectory(published.folder().resolve(name))) {
        mirror.put(prefix + name, Files::createDirectory);
      }
    }
  }

  private boolean differs(String name) {
    Entry ours = published.entries().get(name);
    Entry theirs = real.entries().get(name);
    String text = ours == null ? null : ours.text();
    return switch (GitFileKind.of(name)) {
      case LOCK -> false;
      case OTHER, NOTE ->
          theirs != null && (ours == null || theirs.time().compareTo(ours.time()) > 0);
      case REFLOG -> ours == null || theirs == null || ours.size() != theirs.size();
      case INDEX -> !StagedFiles.same(text, real.value(name));
      case STATE ->
          !Objects.equals(SequencerFiles.harmless(name, text, real.value(name)), real.value(name));
      default -> !Entry.same(ours, theirs);
    };
  }

  private void copyIn(String name, @Nullable Entry source) throws IOException {
    Entry known = published.entries().get(name);
    Entry now = stat(published.folder().resolve(name), null);
    if (now != null && (known == null || !known.hasStampOf(now))) {
      return; // A job has just written it, and that is published first.
    } else if (source == null) {
      mirror.delete(prefix + name);
      published.entries().remove(name);
      return;
    }
    String text = source.text() == null ? real.load(name) : source.text();
    mirror.put(
        prefix + name,
        draft -> {
          Files.writeString(draft, Objects.requireNonNullElse(text, ""), ISO_8859_1);
          Files.setLastModifiedTime(draft, source.time()); // Git compares files with the index's.
          published.entries().put(name, Objects.requireNonNull(stat(draft, source.text())));
        });
  }

  /** Null if no file is there. */
  private static @Nullable Entry stat(Path file, @Nullable String text) throws IOException {
    try {
      BasicFileAttributes found =
          Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
      return found.isRegularFile() ? Entry.of(found, text) : null;
    } catch (NoSuchFileException missing) {
      return null;
    }
  }
}
