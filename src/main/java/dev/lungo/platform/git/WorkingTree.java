package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The state of one folder of a checkout. Starting git would delay the first request, so the times
 * and sizes of the files are first compared with git's index. That settles most cases, and {@link
 * #askGit} is for the others.
 */
public final class WorkingTree {
  /** This holds about 2,000 files. */
  private static final int MAX_COMPARED_INDEX_BYTES = 200 << 10;

  /** With a larger index, even git takes too long. */
  private static final int MAX_INDEX_BYTES = 1 << 20;

  private static final String STATUS =
      "status --porcelain -z --no-renames --ignore-submodules=all .";

  /** A file in git's folder, and the operation that it belongs to. */
  private static final String[][] OPERATIONS = {
    {"rebase-merge", "rebase"},
    {"rebase-apply", "rebase"},
    {"MERGE_HEAD", "merge"},
    {"CHERRY_PICK_HEAD", "cherry-pick"},
    {"REVERT_HEAD", "revert"},
    {"BISECT_LOG", "bisect"}
  };

  private final Path top;
  private final Path folder;
  private final Path git;
  private final String prefix;
  private final Set<String> tracked = new LinkedHashSet<>();

  /** {@code folder} is the checkout's {@code top} or lies below it. Paths are given from there. */
  public WorkingTree(Path top, Path folder) {
    this.top = top;
    this.folder = folder;
    git = GitRepository.gitFolder(top);
    prefix = folder.equals(top) ? "" : Workspace.slashed(top.relativize(folder)) + "/";
  }

  /** The branch or commit, and any operation that is under way. */
  public String describeHead() {
    String head = String.join("", GitRepository.lines(git.resolve("HEAD"))).strip();
    String branches = "ref: refs/heads/";
    String where = "branch not known";
    if (head.startsWith(branches) && !head.endsWith(".invalid")) { // A reftable has that name.
      where = "branch " + head.substring(branches.length());
    } else if (head.length() == 40 || head.length() == 64) {
      where = "detached at " + head.substring(0, 8);
    }
    for (String[] operation : OPERATIONS) {
      if (file(operation[0]).exists()) {
        return where + ", " + operation[1] + " in progress";
      }
    }
    return where;
  }

  /**
   * The changes to tracked files, as lines of {@code git status --porcelain}. Empty if only git can
   * tell.
   */
  public Optional<List<String>> compareWithIndex() throws IOException {
    File file = file("index");
    if (!file.isFile() || file.length() > MAX_COMPARED_INDEX_BYTES) {
      return Optional.empty();
    }
    IndexFile index;
    try {
      index = IndexFile.parse(Files.readAllBytes(file.toPath()), IndexFile.hashBytes(top));
    } catch (IndexOutOfBoundsException damaged) {
      return Optional.empty();
    }
    // Staging makes git discard its cached tree. A soft reset or an unfinished merge may keep the
    // tree, but leaves an ORIG_HEAD that is as new as the last move of HEAD.
    boolean certain =
        index.continuesWith("TREE", "")
            && !index.continuesWith("TREE", "\0-1")
            && file("ORIG_HEAD").lastModified() + 1000 < file("logs/HEAD").lastModified();
    List<String> changes = new ArrayList<>();
    for (IndexFile.Entry entry : index.entries()) {
      String name = new String(entry.name(), UTF_8);
      if (name.startsWith(prefix) && !index.continuesWith("link", "")) {
        name = name.substring(prefix.length());
        tracked.add(name);
        certain = certain && (!entry.isCompared() || compare(name, entry, changes));
      }
    }
    return certain ? Optional.of(changes) : Optional.empty();
  }

  /** The files that {@link #compareWithIndex} found in the index, if it could read it. */
  public Set<String> tracked() {
    return tracked;
  }

  /** The lines of {@code git status --porcelain}. Empty if git fails or would be slow. */
  public Optional<List<String>> askGit(Git program, Duration limit) {
    if (file("index").length() > MAX_INDEX_BYTES) {
      return Optional.empty();
    }
    Git.Result status = program.read(folder, limit, STATUS.split(" "));
    List<String> changes = new ArrayList<>();
    for (String line : status.out().split("\0")) {
      if (line.startsWith(prefix, 3)) {
        String path = line.substring(3 + prefix.length());
        changes.add(line.substring(0, 3) + (path.isEmpty() ? "./" : path));
      }
    }
    return status.ok() ? Optional.of(changes) : Optional.empty();
  }

  /** Returns false if only the file's contents could tell whether it has changed. */
  private boolean compare(String name, IndexFile.Entry entry, List<String> changes) {
    File file = new File(folder.toFile(), name);
    long time = file.lastModified();
    if (time == entry.modified() && (entry.size() != 0 || file.length() == 0)) {
      return true;
    } else if (time == 0 && !file.exists()) {
      return changes.add(" D " + name);
    }
    // Git stores the size 0 when it is in doubt.
    return entry.size() != 0 && (int) file.length() != entry.size() && changes.add(" M " + name);
  }

  private File file(String name) {
    return new File(git.toFile(), name);
  }
}
