package dev.lungo.safety.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.safety.sandbox.MountPlan.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The private copy of one git folder, with its worktrees and submodules, that commands find in its
 * place. It holds no old objects: git reads those from the real folder, which is mounted read-only
 * inside it.
 */
final class GitMirror {
  /** Where commands find the real folder. */
  static final String ORIGINAL = "lungo-original";

  /** The versions that the files in read-only folders have had during the session. */
  final Set<CheckedOutSettings.Version> usersVersions =
      Collections.synchronizedSet(new HashSet<>());

  private final SandboxedGit sandbox;
  private final Path real;
  private final boolean keepsChanges;
  private final Set<Path> ownFolders = new HashSet<>();
  private final Map<String, MirroredRepository> repositories = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final AtomicBoolean unsaved = new AtomicBoolean();
  private final List<String> stagedSubmodules = new ArrayList<>();
  private final long started = System.currentTimeMillis();
  private @Nullable ConfinedFolder folder;
  private @Nullable GitFiles atStart;

  /** The commands that have not ended. */
  private int running;

  /** {@code keepsChanges} is false if what commands do to the mirror is to be thrown away. */
  GitMirror(SandboxedGit sandbox, Path real, boolean keepsChanges) {
    this.sandbox = sandbox;
    this.real = real;
    this.keepsChanges = keepsChanges;
  }

  /**
   * Brings the mirror up to date, and puts it in the real folder's place.
   *
   * @param own the git folders of the checkouts that the session works in
   * @return false if there can be no mirror
   */
  synchronized boolean mount(MountPlan plan, Path scratch, Set<Path> own) {
    ownFolders.addAll(own);
    if (running > 0) {
      sync(false);
    }
    try {
      ConfinedFolder mirror = refreshed(scratch);
      for (MountPlan.Rule rule : plan.removeFrom(real)) {
        if (rule.access() == Access.HIDDEN) {
          plan.put(
              real.resolve(ORIGINAL).resolve(real.relativize(rule.path())),
              Access.HIDDEN,
              rule.source());
        }
      }
      plan.put(real, Access.WRITE, mirror.root());
      plan.put(real.resolve(ORIGINAL), Access.READ, real);
      Path hooks = real.resolve("hooks");
      if (!Files.isSymbolicLink(mirror.root().resolve("hooks"))) {
        boolean any = Files.isDirectory(hooks, NOFOLLOW_LINKS);
        plan.put(hooks, Access.READ, any ? hooks : mirror.root().resolveSibling("no-hooks"));
      }
      return true;
    } catch (IOException | InvalidPathException failure) {
      folder = null;
      return false;
    }
  }

  synchronized void commandStarted() {
    running++;
  }

  synchronized void commandEnded() {
    sync(true);
    running--;
  }

  /** As {@link MirroredRepository#sync}. A damaged mirror is given up, and the next is new. */
  synchronized void sync(boolean settled) {
    try {
      if (folder != null) {
        forEach(folder, settled, repository -> repository.sync(settled));
      }
    } catch (IOException | InvalidPathException damaged) {
      if (settled) {
        folder = null;
        note(
            "Commands work on a copy of .git, and that has been made anew ("
                + ErrorMessages.describe(damaged)
                + "). The repository is as it was before.");
      }
    }
  }

  /** Changes whenever git commits, stages or switches, in the mirror or in the real folder. */
  synchronized String stamp() {
    StringBuilder stamp = new StringBuilder();
    for (Path own : ownFolders) {
      if (folder != null && own.startsWith(real)) {
        stamp.append(MountPlan.stamp(own));
        stamp.append(MountPlan.stamp(folder.root().resolve(real.relativize(own))));
      }
    }
    return stamp.toString();
  }

  /** The real repository's files before the session's first command. */
  synchronized @Nullable GitFiles atStart() {
    return atStart;
  }

  /** What to tell the model. Each note is returned once. */
  synchronized String takeNotes() {
    String all = String.join(" ", notes);
    notes.clear();
    return all;
  }

  /** The folders that commands have staged as submodules, from the top of a checkout. */
  synchronized List<String> stagedSubmodules() {
    return List.copyOf(stagedSubmodules);
  }

  /** Whether a repository's settings or hooks have changed since the mirror's first command. */
  boolean isNewer(Path git) {
    if (sandbox.isUsers(git.resolveSibling(""))) {
      return false;
    }
    try {
      for (Path part :
          List.of(git, git.resolve("config"), git.resolve("hooks"), git.resolve("commondir"))) {
        boolean counts =
            part.equals(git) ? !Files.isDirectory(git, NOFOLLOW_LINKS) : Files.isDirectory(git);
        if (counts
            && Files.exists(part, NOFOLLOW_LINKS)
            && FileTree.entry(part, "").changed() / 1_000_000 > started) {
          return true;
        }
      }
      return false;
    } catch (IOException unreadable) {
      return true;
    }
  }

  Path real() {
    return real;
  }

  Git git() {
    return sandbox.git();
  }

  boolean keepsChanges() {
    return keepsChanges;
  }

  GitChangeRules rules(Path repository) {
    return new GitChangeRules(
        repository, sandbox.roots(), repository.equals(real) ? ownFolders : Set.of(repository));
  }

  void note(String text) {
    notes.add(text);
  }

  /** Notes that something did not reach the real repository. */
  void noteUnsaved(String text) {
    note(text);
    unsaved.set(true);
  }

  /** Whether that has happened since this was last asked. */
  boolean takeUnsaved() {
    return unsaved.getAndSet(false);
  }

  /** Called just before the steps are written. */
  void publishing(List<GitChange> steps, List<String> submodules) {
    submodules.stream()
        .filter(name -> !stagedSubmodules.contains(name))
        .forEach(stagedSubmodules::add);
    sandbox.listener().publishing(steps);
  }

  void changedByUser() {
    if (running > 0) {
      sandbox.listener().changedByUser();
    }
  }

  private ConfinedFolder refreshed(Path scratch) throws IOException {
    ConfinedFolder mirror = folder;
    try {
      if (mirror != null && Files.exists(mirror.root().resolve("HEAD"))) {
        forEach(mirror, false, this::refresh);
        return mirror;
      }
    } catch (IOException damaged) {
      // A new one is made.
    }
    return create(scratch);
  }

  private void refresh(MirroredRepository repository) throws IOException {
    if (running == 0) {
      repository.tidy();
    }
    repository.refresh();
  }

  private ConfinedFolder create(Path scratch) throws IOException {
    Path home = Files.createDirectory(scratch.resolve("git-" + Ids.next()));
    Path root = Files.createDirectory(home.resolve("mirror"));
    Files.createDirectory(home.resolve("no-hooks"));
    Files.createDirectory(root.resolve(ORIGINAL));
    if (Files.isSymbolicLink(real.resolve("hooks"))) {
      Files.copy(real.resolve("hooks"), root.resolve("hooks"), NOFOLLOW_LINKS);
    } else {
      Files.createDirectory(root.resolve("hooks"));
    }
    ConfinedFolder created = new ConfinedFolder(root);
    repositories.clear();
    forEach(created, false, this::refresh);
    folder = created;
    MirroredRepository top = repositories.get("");
    if (atStart == null && top != null) {
      atStart = top.real();
    }
    return created;
  }

  private interface Visit {
    void to(MirroredRepository repository) throws IOException;
  }

  /**
   * Visits the repository and its submodules. {@code adopt} includes those that were just cloned.
   */
  private void forEach(ConfinedFolder mirror, boolean adopt, Visit visit) throws IOException {
    for (Queue<String> left = new ArrayDeque<>(List.of("")); !left.isEmpty(); ) {
      String prefix = left.remove();
      MirroredRepository repository = repositories.get(prefix);
      if (repository == null) {
        boolean cloned = !Files.exists(real.resolve(prefix + "HEAD"));
        if (cloned && (prefix.isEmpty() || !adopt || !keepsChanges)) {
          continue;
        }
        repository = new MirroredRepository(this, mirror, prefix);
        if (cloned) {
          repository.adopt();
        }
        repository.refresh();
        repositories.put(prefix, repository);
      }
      visit.to(repository);
      left.addAll(repository.submodules());
    }
  }
}
