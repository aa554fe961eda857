package dev.lungo.history.worktree;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lungo.conversation.Ids;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * A separate git checkout on the branch {@code lungo/NAME}, for {@code --worktree}. A lock file
 * keeps a second run out of it. At the end it is removed if it is new and unchanged.
 */
public final class Worktree {
  /** Long enough to check out a very large repository. */
  private static final Duration GIT_LIMIT = Duration.ofMinutes(30);

  private final Git git;
  private final Path workspace;
  private final Path top;
  private final String name;
  private final String branch;
  private final FileChannel lock;
  private Path folder;
  private String start = "";
  private boolean reused;

  private Worktree(Git git, Path workspace, Path top, String name, FileChannel lock) {
    this.git = git;
    this.workspace = workspace;
    this.top = top;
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
      Path workspace, Path parent, String name, Map<String, String> environment) {
    String own = name.isEmpty() ? Ids.next().substring(0, 8) : name;
    if (!own.matches("[A-Za-z0-9][\\w-]{0,63}")) {
      throw new UsageException(
          "A worktree's name is up to 64 letters, digits, - and _, not '"
              + PlainText.line(name, 80)
              + "'.");
    }
    Git git = new Git(workspace, environment);
    Git.Result head = git.manageCheckout(workspace, GIT_LIMIT, "rev-parse", "--verify", "HEAD");
    if (!head.ok()) {
      throw new UsageException(
          "--worktree needs git, and a repository with a commit: "
              + PlainText.line(head.error(), 200));
    }
    try {
      Path home = PrivateFiles.folder(parent).toRealPath();
      Worktree worktree =
          new Worktree(git, workspace, home.resolve(own), own, acquireLock(home, own));
      try {
        worktree.checkOut(home);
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
        + folder
        + " on branch "
        + branch
        + (reused ? ", as it was left." : ", from the last commit.");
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
      if (!reused && isUntouched() && git(workspace, "worktree", "remove", top.toString()).ok()) {
        git(workspace, "update-ref", "-d", "refs/heads/" + branch, start);
        Files.deleteIfExists(top.resolveSibling(name + ".lock"));
        return "";
      }
    } catch (IOException failure) {
      return "While tidying the worktree: " + ErrorMessages.describe(failure);
    }
    return "The work is in "
        + folder
        + " on branch "
        + branch
        + ". Go on with `lungo --worktree "
        + name
        + "`.";
  }

  private boolean isUntouched() {
    Git.Result status = git(top, "status", "--porcelain", "--ignored", "--untracked-files=normal");
    return status.ok()
        && status.out().isEmpty()
        && status.error().isEmpty()
        && head().equals(start);
  }

  private void checkOut(Path home) throws IOException {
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
