package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.platform.git.ConfigSections;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitFiles.Entry;
import dev.lungo.platform.git.GitWriter;
import dev.lungo.platform.git.StagedFiles;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one repository in a {@link GitMirror} and the real one alike. A command's changes go to the
 * {@link GitPublisher}, and the user's are copied in.
 */
final class MirroredRepository {
  private final GitMirror owner;
  private final ConfinedFolder mirror;
  private final String prefix;
  private final Path folder;
  private final NewObjects objects;
  private final GitPublisher publisher;
  private final Set<String> linked = new HashSet<>();

  private GitFiles real;

  /** The mirror's files when its changes were last published or given up. */
  private GitFiles published;

  /** The names whose two copies may differ. */
  private final Set<String> unaligned = new HashSet<>();

  /** The locks of the user's git that the mirror shows too. */
  private final Set<String> usersLocks = new HashSet<>();

  /** The config sections that only the mirror has, until the user changes them. */
  private final Set<String> sessionSections = new HashSet<>();

  private String alternates = "";

  /** Whether some of the user's changes have not been copied in yet. */
  private boolean behind;

  /** Whether commands have touched the mirror since the last one started. */
  private boolean hasPublished;

  /** {@code prefix} is empty, or the name of a submodule's git folder with a slash. */
  MirroredRepository(GitMirror owner, ConfinedFolder mirror, String prefix) {
    this.owner = owner;
    this.mirror = mirror;
    this.prefix = prefix;
    folder = owner.real().resolve(prefix);
    objects = new NewObjects(mirror, prefix, folder, owner.git());
    publisher = new GitPublisher(owner, folder, objects);
    real = new GitFiles(folder);
    published = new GitFiles(mirror.root().resolve(prefix), name -> mirror.open(prefix + name));
  }

  GitFiles real() {
    return real;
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
    publish(changes, new GitFiles(folder));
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
    if (settled && owner.keepsChanges()) {
      try {
        objects.copyUnreferenced();
      } catch (IOException failure) {
        owner.noteUnsaved(
            "New git objects were NOT saved: " + ErrorMessages.describe(failure) + ".");
      }
    }
    if (touched.isEmpty() && settled && !hasPublished) {
      published = mirrored;
      return;
    }
    behind |= rereadReal();
    if (!touched.isEmpty() && owner.keepsChanges()) {
      List<GitChange> changes = mirrored.changesSince(published);
      try {
        publish(changes, published);
      } catch (IOException refused) {
        if (!settled) {
          return;
        }
        owner.noteUnsaved(
            "What this did in git was NOT saved ("
                + ErrorMessages.describe(refused)
                + "). Branches, the index and the stash are as before; the files are as it left them."
                + (publisher.keepUnpublished(changes, real)
                    ? " Its commits are in: git reflog " + GitFileKind.DROPPED
                    : ""));
        rereadReal();
      }
    }
    unaligned.addAll(touched);
    published = mirrored;
    hasPublished |= !touched.isEmpty();
    if (settled || behind) {
      align();
    }
  }

  /** Copies in what the user has changed, before a command. */
  void refresh() throws IOException {
    rereadReal();
    // An editor's lock is gone in a moment. One that stays must stop git before it changes files.
    Instant deadline = Instant.now().plus(GitWriter.LOCK_WAIT);
    while (!real.locksOlderThan(Instant.MAX).equals(heldLocks())
        && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      rereadReal();
    }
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
      if (name.endsWith(".lock") && !usersLocks.contains(name)) {
        copyIn(name, null);
      }
    }
  }

  private Set<String> heldLocks() {
    return real.locksOlderThan(Instant.now().minus(GitWriter.LOCK_WAIT));
  }

  /** Returns whether someone else has changed the real repository. */
  private boolean rereadReal() throws IOException {
    GitFiles earlier = real;
    real = real.reread();
    Set<String> changed = real.namesChangedSince(earlier);
    unaligned.addAll(changed);
    if (changed.contains("config")) {
      sessionSections.removeAll(config(real).differences(config(earlier)));
    }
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

  private void publish(List<GitChange> changes, GitFiles seen) throws IOException {
    GitChangeRules rules = owner.rules(folder);
    publisher.publish(changes, rules, seen, real);
    GitFiles earlier = real;
    real = real.reread();
    unaligned.addAll(real.namesChangedSince(earlier));
    if (sessionSections.addAll(rules.forSession)) {
      owner.note("That git setting holds in the sandbox for this session. It is not saved.");
    }
    if (!rules.refused.isEmpty()) {
      owner.note(
          "Git's settings are read-only in the sandbox, so the change to "
              + String.join(", ", rules.refused)
              + " is gone again. Use git -c, or outside=true.");
    }
  }

  /** Makes the mirror's files what the real ones are. */
  private void align() throws IOException {
    // A git that holds a lock would overwrite what is copied in, and so take the user's work back.
    behind =
        unaligned.stream()
            .map(name -> name + ".lock")
            .anyMatch(lock -> published.entries().containsKey(lock) && !usersLocks.contains(lock));
    if (behind) {
      return;
    }
    // A ref that was packed must never be missing, and a deleted one may be in a new one's way.
    List<String> names = new ArrayList<>(unaligned);
    names.sort(
        Comparator.comparing(
            name -> name.equals("packed-refs") ? 0 : real.entries().containsKey(name) ? 2 : 1));
    for (String name : names) {
      if (differs(name)) {
        copyIn(name, real.entries().get(name));
      }
    }
    unaligned.clear();
    Set<String> held = heldLocks();
    usersLocks.addAll(held);
    for (String lock : usersLocks) {
      copyIn(lock, held.contains(lock) ? real.entries().get(lock) : null);
    }
    usersLocks.retainAll(held);
    linkTheRest();
  }

  /** Shows the old objects, and the other folders that are not copied, in the mirror. */
  private void linkTheRest() throws IOException {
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
    if (alternates.isEmpty()) {
      objects.linkLargeFiles(original);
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
      case CONFIG -> !configForCommands().equals(text);
      case OTHER, NOTE ->
          theirs != null && (ours == null || theirs.time().compareTo(ours.time()) > 0);
      case REFLOG -> ours == null || theirs == null || ours.size() != theirs.size();
      case INDEX -> (ours == null && theirs != null) || !StagedFiles.same(text, real.value(name));
      case STATE ->
          !Objects.equals(SequencerFiles.harmless(name, text, real.value(name)), real.value(name));
      default -> !Entry.same(ours, theirs);
    };
  }

  private void copyIn(String name, @Nullable Entry source) throws IOException {
    Entry known = published.entries().get(name);
    Entry now = Entry.at(published.folder().resolve(name), null);
    if (now != null && (known == null || !known.hasStampOf(now))) {
      return; // A job has just written it, and that is published first.
    } else if (source == null) {
      mirror.delete(prefix + name);
      published.entries().remove(name);
      return;
    }
    String kept = name.equals("config") ? configForCommands() : source.text();
    String text = kept == null ? real.load(name) : kept;
    mirror.put(
        prefix + name,
        draft -> {
          Files.writeString(draft, Objects.requireNonNullElse(text, ""), ISO_8859_1);
          Files.setLastModifiedTime(draft, source.time()); // Git compares files with the index's.
          published.entries().put(name, Objects.requireNonNull(Entry.at(draft, kept)));
        });
  }

  private String configForCommands() {
    ConfigSections sections = config(real);
    sessionSections.forEach(header -> sections.take(header, config(published)));
    return sections.text();
  }

  private static ConfigSections config(GitFiles files) {
    return new ConfigSections(files.value("config"));
  }
}
