package dev.lungo.history.receipt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Receipt;
import dev.lungo.history.undo.HeadAndIndex;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the commits and the change of branch in a turn. It reads HEAD from git's files at the
 * turn's first call and at its end. The lines that git added to HEAD's reflog meanwhile tell the
 * commits that were made here, on any branch, from those that were only pulled or checked out. Git
 * itself runs only for a repository that does not keep these files.
 */
final class HeadWatch {
  private static final Duration GIT_LIMIT = Duration.ofSeconds(5);
  private static final int MAX_REFLOG_BYTES = 1 << 20;
  private static final int SHORT_ID = 7;

  /** The reflog's messages for a new commit. The commit's subject follows. */
  private static final String MADE_COMMIT =
      "(commit[^:]*|cherry-pick|revert|am|(rebase|pull)[^:]*\\((pick|reword|edit|squash|fixup|continue|merge)\\))"
          + ": (?!fast-forward$).*|(merge|pull)[^:]*: Merge made .*";

  private final Path workspace;
  private final Supplier<Optional<HeadAndIndex>> head;
  private final Git git;
  private final UnaryOperator<String> mask;
  private @Nullable Position before;

  /** {@code branch} is empty if HEAD is detached, and {@code commit} if there is none yet. */
  private record Position(String branch, String commit, long reflogSize, Instant time) {}

  HeadWatch(
      Path workspace, Supplier<Optional<HeadAndIndex>> head, Git git, UnaryOperator<String> mask) {
    this.workspace = workspace;
    this.head = head;
    this.git = git;
    this.mask = mask;
  }

  /** Notes where HEAD is, unless that has been done in this turn. */
  synchronized void begin() {
    if (before == null) {
      before = position();
    }
  }

  /** How HEAD has moved since {@link #begin}, or null if it has not. */
  synchronized Receipt.@Nullable HeadMove take() {
    Position start = before;
    before = null;
    if (start == null) {
      return null;
    }
    Position end = position();
    List<Receipt.Commit> commits = List.of();
    if (end.reflogSize > start.reflogSize) {
      commits = fromReflog(start.reflogSize);
    } else if (!end.commit.equals(start.commit) && !end.commit.isEmpty()) {
      commits = fromLog(start, end);
    }
    if (commits.isEmpty() && end.branch.equals(start.branch) && end.commit.equals(start.commit)) {
      return null;
    }
    return new Receipt.HeadMove(
        start.branch, end.branch, shorten(start.commit), shorten(end.commit), commits);
  }

  private Position position() {
    HeadAndIndex now = head.get().orElse(new HeadAndIndex("", "", 0));
    return new Position(now.branch(), now.commit(), reflog().toFile().length(), Instant.now());
  }

  /** A line of the reflog is the old id, the new id, who and when, a tab and a message. */
  private List<Receipt.Commit> fromReflog(long offset) {
    List<Receipt.Commit> commits = new ArrayList<>();
    try (InputStream in = Files.newInputStream(reflog())) {
      in.skipNBytes(offset);
      for (String line : new String(in.readNBytes(MAX_REFLOG_BYTES), UTF_8).lines().toList()) {
        String[] ids = line.split(" ", 3);
        String message = line.substring(line.indexOf('\t') + 1);
        if (ids.length == 3 && message.matches(MADE_COMMIT)) {
          if (message.matches("[^:]*\\((amend|squash|fixup)\\):.*")) {
            commits.removeIf(replaced -> ids[0].startsWith(replaced.id()));
          }
          commits.add(commit(ids[1], message.substring(message.indexOf(": ") + 2)));
        }
      }
    } catch (IOException unreadable) {
      // The receipt still shows where HEAD was and is.
    }
    return commits;
  }

  /** With no reflog, the commits that HEAD has gained and that are dated within the turn. */
  private List<Receipt.Commit> fromLog(Position start, Position end) {
    String range = start.commit.isEmpty() ? end.commit : start.commit + ".." + end.commit;
    String since = "--max-age=" + start.time.getEpochSecond();
    String[] command = {
      "log", "--no-show-signature", "--reverse", "--format=%H %s", since, range, "--"
    };
    Git.Result log = git.read(workspace, GIT_LIMIT, command);
    return (log.ok() ? log.out() : "")
        .lines()
        .map(line -> (line + " ").split(" ", 2))
        .map(fields -> commit(fields[0], fields[1].strip()))
        .toList();
  }

  private Receipt.Commit commit(String id, String subject) {
    return new Receipt.Commit(shorten(id), mask.apply(subject));
  }

  private Path reflog() {
    return GitRepository.gitFolder(GitRepository.rootOf(workspace)).resolve("logs/HEAD");
  }

  private static String shorten(String id) {
    return id.substring(0, Math.min(id.length(), SHORT_ID));
  }
}
