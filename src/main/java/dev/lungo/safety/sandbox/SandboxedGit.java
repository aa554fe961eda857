package dev.lungo.safety.sandbox;

import dev.lungo.platform.git.Checkouts;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.HostShell;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets git work in the sandbox, although no command can write a real git folder. A private {@link
 * GitMirror} is mounted in its place. While a command runs and when it ends, what it did there is
 * checked by the {@link GitChangeRules} and copied to the real repository. Objects are only ever
 * added, and before the refs that need them. So whatever a program does, and whenever lungo dies,
 * the repository is whole, and its settings and hooks are the user's.
 */
public final class SandboxedGit {
  private static final int MAX_SEARCHED = 3_000;

  /** Builds make and delete repositories in these, so there they must stay ordinary files. */
  private static final Set<String> BUILT =
      Set.of("node_modules", "target", "build", "dist", "out", "venv", "deps", "_deps", "tmp");

  private final HostShell host;
  private final SandboxConfig config;
  private final Map<Path, GitMirror> kept = new HashMap<>();
  private final Map<Path, GitMirror> thrownAway = new HashMap<>();
  private final List<Path> nested = new ArrayList<>();
  private volatile Listener listener = Listener.NONE;
  private volatile List<Path> usersCheckouts = List.of();

  /**
   * The git folders of the roots before the first command. A later {@code .git} file may be a
   * command's, and must not lead to a repository outside the workspace.
   */
  private @Nullable Set<Path> initial;

  /** Is told who changes the repositories while commands run. */
  public interface Listener {
    Listener NONE = new Listener() {};

    /** A command has used git, and these changes, if any, are about to be written. */
    default void publishing(List<GitChange> changes) {}

    /** Someone else has changed the index or the stash. */
    default void changedByUser() {}
  }

  SandboxedGit(HostShell host, SandboxConfig config) {
    this.host = host;
    this.config = config;
  }

  /** Undo calls this, if it is on. */
  public void recordWith(Listener recorder) {
    listener = recorder;
  }

  /** Whether undo records what commands do. */
  public boolean isRecorded() {
    return !listener.equals(Listener.NONE);
  }

  /** Adds git's folders to a plan that is otherwise complete. */
  synchronized void mount(
      MountPlan plan, GuardedPaths guarded, Path scratch, boolean keepsChanges, String command) {
    if (initial == null) {
      config.roots().forEach(this::findNested);
    }
    for (Path top : nested) {
      if (!guarded.checkouts().contains(top)
          && top.equals(MountPlan.real(top))
          && Checkouts.isTop(top)) {
        guarded.addRepository(top);
        guarded.protect(plan);
      }
    }
    if (initial == null) {
      initial = new HashSet<>();
      usersCheckouts = List.copyOf(guarded.checkouts());
      for (Path root : config.roots()) {
        Path top = GitRepository.rootOf(root);
        // A checkout of the whole home folder would write the user's start-up files.
        if (!config.home().startsWith(top)) {
          initial.add(
              Objects.requireNonNullElse(MountPlan.real(GitRepository.gitFolder(top)), top));
          initial.add(
              Objects.requireNonNullElse(MountPlan.real(GitRepository.commonFolder(top)), top));
        }
      }
    }
    Set<Path> mounted = new HashSet<>();
    for (Path top : guarded.checkouts()) {
      Path common = MountPlan.real(GitRepository.commonFolder(top));
      if (common == null
          || mounted.stream().anyMatch(common::startsWith)
          || !isEligible(common, top, plan)) {
        continue;
      }
      Set<Path> own = new HashSet<>();
      Path gitFolder =
          Objects.requireNonNullElse(MountPlan.real(GitRepository.gitFolder(top)), common);
      if (initial.contains(gitFolder) || isInRoot(gitFolder)) {
        own.add(gitFolder);
      }
      GitMirror mirror =
          (keepsChanges ? kept : thrownAway)
              .computeIfAbsent(common, unused -> new GitMirror(this, common, keepsChanges));
      if (mirror.mount(plan, scratch, own)) {
        mounted.add(common);
        guarded.mirrors().add(mirror);
        if (keepsChanges && config.roots().contains(top) && checksOut(command)) {
          guarded.copies().add(new CheckedOutSettings(top, mirror, plan, scratch));
        }
      }
    }
  }

  /** A wrong guess is harmless: the folders stay read-only, or a copy goes unused. */
  private static boolean checksOut(String command) {
    return command.contains("git")
        && command.matches(
            "(?s).*\\b(switch|checkout|restore|reset|stash|merge|rebase|pull|cherry-pick|revert|bisect)\\b.*");
  }

  /** Looks once for the repositories below a root, the shallowest first. */
  private void findNested(Path root) {
    Queue<File> left = new ArrayDeque<>(List.of(root.toFile()));
    for (int seen = 0; seen < MAX_SEARCHED && !left.isEmpty(); ) {
      File folder = left.remove();
      for (String name : Objects.requireNonNullElse(folder.list(), new String[0])) {
        seen++;
        if (name.equals(".git") && !folder.equals(root.toFile())) {
          nested.add(folder.toPath());
        } else if (!name.contains(".") && !BUILT.contains(name)) {
          left.add(new File(folder, name));
        }
      }
    }
  }

  /**
   * Whether a checkout was guarded from the first command on, so that its settings are the user's.
   */
  boolean isUsers(Path top) {
    return usersCheckouts.contains(top);
  }

  Git git() {
    return new Git(config.roots().get(0), host.environment());
  }

  List<Path> roots() {
    return config.roots();
  }

  Listener listener() {
    return listener;
  }

  private boolean isEligible(Path common, Path top, MountPlan plan) {
    return (Objects.requireNonNull(initial).contains(common) || isInRoot(common))
        && !config.home().startsWith(top)
        && config.writable().stream().noneMatch(path -> common.equals(MountPlan.real(path)))
        && plan.shows(common)
        && hasKnownLayout(common);
  }

  private boolean isInRoot(Path path) {
    return config.roots().stream().anyMatch(root -> path.startsWith(root) && !path.equals(root));
  }

  /**
   * These stay read-only: reftables, a split index, relative alternates and parts that are links.
   */
  private static boolean hasKnownLayout(Path common) {
    File folder = common.toFile();
    List<String> names = List.of(Objects.requireNonNullElse(folder.list(), new String[0]));
    return names.containsAll(List.of("HEAD", "config", "objects", "refs"))
        && folder.canWrite()
        && GuardedPaths.read(common.resolve("objects/info/alternates"))
            .lines()
            .noneMatch(line -> line.startsWith("."))
        && names.stream()
            .noneMatch(name -> name.equals("reftable") || name.startsWith("sharedindex."))
        && List.of("HEAD", "config", "objects", "refs", "logs", "packed-refs").stream()
            .noneMatch(name -> Files.isSymbolicLink(common.resolve(name)));
  }
}
