package dev.lungo.history.worktree;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lungo.conversation.Ids;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.hook.WorktreeHooks;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A separate git checkout on the branch {@code lungo/NAME}, for {@code --worktree}. A lock file
 * keeps a second run out of it. At the end it is removed if it is new and unchanged. A {@code
 * WorktreeCreate} hook makes the checkout in place of git, and only a {@code WorktreeRemove} hook
 * removes that one.
 */
public final class Worktree {
  /** Long enough to check out a very large repository. */
  private static final Duration GIT_LIMIT = Duration.ofMinutes(30);

  private final Git git;
  private final Path workspace;
  private final Path home;
  private final WorktreeHooks hooks;
  private final String name;
  private final String branch;
  private final FileChannel lock;
  private Path top;
  private Path folder;
  private String start = "";
  private boolean reused;

  /** The ignored files that a hook has put there, such as a copy of {@code .env}. */
  private Map<String, Long> supplied = Map.of();

  private Worktree(
      Git git, Path workspace, Path home, WorktreeHooks hooks, String name, FileChannel lock) {
    this.git = git;
    this.workspace = workspace;
    this.home = home;
    this.hooks = hooks;
    this.top = home.resolve(name);
    this.folder = top;
    this.name = name;
    this.branch = "lungo/" + name;
    this.lock = lock;
  }

  /**
   * Creates a worktree at the workspace's last commit, or reopens the one with this name.
   *
   * @param parent where this workspace's worktrees are kept
   * @param name the worktree's name, or empty for a new worktree with a random name
   * @throws UsageException if there is no git, repository or commit, or the name is invalid
   */
  public static Worktree open(
      Path workspace,
      Path parent,
      String name,
      Map<String, String> environment,
      WorktreeHooks hooks) {
    String own = name.isEmpty() ? Ids.next().substring(0, 8) : name;
    if (!own.matches("[A-Za-z0-9][\\w-]{0,63}")) {
      throw new UsageException(
          "A worktree's name is up to 64 letters, digits, - and _, not '"
              + PlainText.line(name, 80)
              + "'.");
    }
    Git git = new Git(workspace, environment);
    Git.Result head = git.manageCheckout(workspace, GIT_LIMIT, "rev-parse", "--verify", "HEAD");
    if (!head.ok() && !hooks.creates()) {
      throw new UsageException(
          "--worktree needs git, and a repository with a commit: "
              + PlainText.line(head.error(), 200));
    }
    try {
      Path home = PrivateFiles.folder(parent).toRealPath();
      Worktree worktree = new Worktree(git, workspace, home, hooks, own, acquireLock(home, own));
      try {
        // One that git made before there was a hook is opened again.
        if (hooks.creates() && !Files.exists(worktree.top.resolve(".git"))) {
          worktree.checkOutByHook();
        } else {
          worktree.checkOut();
        }
      } catch (IOException | UsageException failure) {
        worktree.lock.close();
        throw failure;
      }
      return worktree;
    } catch (IOException failure) {
      throw new UsageException(
          "Cannot make a worktree: " + ErrorMessages.describe(failure), failure);
    }
  }

  /** The folder to work in: the worktree's counterpart of the workspace. */
  public Path folder() {
    return folder;
  }

  /** A line for the user, at the start. */
  public String describe() {
    return "Working in "
        + place()
        + (reused
            ? ", as it was left."
            : isOwn() ? ", from the last commit." : ", made by a hook.");
  }

  /**
   * Removes the worktree and its branch if this run created them and they hold nothing new, not
   * even an ignored file. Returns a line that tells the user what was kept, or an empty string.
   */
  public synchronized String tidy() {
    if (!lock.isOpen()) {
      return "";
    }
    try (lock) {
      if (!reused && isUntouched() && remove()) {
        Files.deleteIfExists(pathFile());
        Files.deleteIfExists(home.resolve(name + ".lock"));
        return "";
      }
    } catch (IOException failure) {
      return "While tidying the worktree: " + ErrorMessages.describe(failure);
    }
    return "The work is in " + place() + ". Go on with `lungo --worktree " + name + "`.";
  }

  private String place() {
    return isOwn() ? folder + " on branch " + branch : folder.toString();
  }

  /** Whether git made it, and not a hook. */
  private boolean isOwn() {
    return top.equals(home.resolve(name));
  }

  /** Holds the path of a checkout that a hook made, so that its name opens it again. */
  private Path pathFile() {
    return home.resolve(name + ".path");
  }

  private boolean remove() throws IOException {
    if (hooks.removes()) {
      hooks.remove(top);
    }
    if (!isOwn()) {
      return hooks.removes();
    } else if (git(workspace, "worktree", "remove", top.toString()).ok() || !Files.exists(top)) {
      git(workspace, "update-ref", "-d", "refs/heads/" + branch, start);
      return true;
    }
    return false;
  }

  private boolean isUntouched() {
    return !start.isEmpty() && head().equals(start) && changes().equals(Optional.of(supplied));
  }

  /** Each entry of {@code git status}, with its file's time. Empty if git cannot tell. */
  private Optional<Map<String, Long>> changes() {
    Git.Result status =
        git(top, "status", "--porcelain", "-z", "--ignored", "--untracked-files=normal");
    Map<String, Long> times = new HashMap<>();
    for (String entry : status.out().split("\0", -1)) {
      if (entry.length() > 3) {
        times.put(entry, new File(top.toFile(), entry.substring(3)).lastModified());
      }
    }
    return status.ok() && status.error().isEmpty() ? Optional.of(times) : Optional.empty();
  }

  /**
   * The hook may hand out a checkout with earlier work in it, which then never counts as unchanged.
   */
  private void checkOutByHook() throws IOException {
    Optional<Path> earlier = TextFile.read(pathFile()).map(Path::of).filter(Files::isDirectory);
    reused = earlier.isPresent();
    top = reused ? earlier.get() : hooks.create(name);
    PrivateFiles.write(pathFile(), top.toString());
    Path counterpart = top.resolve(GitRepository.rootOf(workspace).relativize(workspace));
    folder = Files.isDirectory(counterpart) ? counterpart : top;
    if (Files.exists(top.resolve(".git"))
        && !workspace.startsWith(top)
        && git(workspace, "merge-base", "--is-ancestor", head(), "HEAD").ok()) {
      start = head();
      supplied = new HashMap<>(changes().orElse(Map.of()));
      supplied.keySet().removeIf(entry -> !entry.startsWith("!!"));
    }
  }

  private void checkOut() throws IOException {
    reused = Files.exists(top.resolve(".git"));
    if (!reused) {
      reused = git(workspace, "rev-parse", "--verify", "refs/heads/" + branch).ok();
      // Git can fail while another worktree is half created, so runs take turns here.
      try (FileChannel queue = FileChannel.open(home.resolve(".queue"), CREATE, WRITE);
          FileLock unused = queue.lock()) {
        // Forgets a worktree whose folder was deleted by hand.
        git(workspace, "worktree", "remove", top.toString());
        Git.Result added =
            reused
                ? git(workspace, "worktree", "add", "-q", top.toString(), branch)
                : git(workspace, "worktree", "add", "-q", "-b", branch, top.toString());
        if (!added.ok()) {
          throw new UsageException("Cannot make a worktree: " + PlainText.line(added.error(), 300));
        }
      }
    }
    start = head();
    folder =
        Files.createDirectories(top.resolve(GitRepository.rootOf(workspace).relativize(workspace)));
  }

  private String head() {
    return git(top, "rev-parse", "HEAD").out().strip();
  }

  private Git.Result git(Path in, String... arguments) {
    return git.manageCheckout(in, GIT_LIMIT, arguments);
  }

  /** The lock lasts until it is closed or the process ends. */
  private static FileChannel acquireLock(Path home, String name) throws IOException {
    FileChannel lock = FileChannel.open(home.resolve(name + ".lock"), CREATE, WRITE);
    try {
      if (lock.tryLock() != null) {
        return lock;
      }
    } catch (OverlappingFileLockException inThisProcess) {
      // Reported below.
    }
    lock.close();
    throw new UsageException("Another lungo is working in worktree " + name + ". Name another.");
  }
}
