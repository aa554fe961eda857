package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A quick look at the state of a checkout, from git's own files and without starting git. The work
 * is bounded, so a large repository has no such view.
 */
public final class WorkingTree {
  /** This holds about 2,000 files. */
  private static final int MAX_INDEX_BYTES = 200 << 10;

  /** A file with a new time and the old size must be hashed to tell whether it has changed. */
  private static final int MAX_HASHED_FILES = 20;

  private static final int MAX_HASHED_BYTES = 128 << 10;

  /** A file in git's folder, and what it means. */
  private static final List<String> OPERATIONS =
      List.of(
          "rebase-merge",
          "rebase",
          "rebase-apply",
          "rebase",
          "MERGE_HEAD",
          "merge",
          "CHERRY_PICK_HEAD",
          "cherry-pick",
          "REVERT_HEAD",
          "revert",
          "BISECT_LOG",
          "bisect");

  private final Set<String> tracked = new LinkedHashSet<>();
  private final Set<String> conflicted = new LinkedHashSet<>();
  private final List<String> modified = new ArrayList<>();
  private final List<String> deleted = new ArrayList<>();
  private boolean staged;
  private boolean complete = true;
  private int hashed;

  private WorkingTree() {}

  /** The branch or commit of the checkout at {@code top}, and any operation that is under way. */
  public static String describeHead(Path top) {
    Path git = GitRepository.gitFolder(top);
    String head = String.join("", GitRepository.lines(git.resolve("HEAD"))).strip();
    String prefix = "ref: refs/heads/";
    String where =
        head.startsWith(prefix + ".invalid") // The branch is in a reftable.
            ? "branch not known"
            : head.startsWith(prefix)
                ? "branch " + head.substring(prefix.length())
                : head.length() == 40 || head.length() == 64
                    ? "detached at " + head.substring(0, 8)
                    : "branch not known";
    for (int at = 0; at < OPERATIONS.size(); at += 2) {
      if (git.resolve(OPERATIONS.get(at)).toFile().exists()) {
        return where + ", " + OPERATIONS.get(at + 1) + " in progress";
      }
    }
    return where;
  }

  /**
   * Compares the files below {@code folder} with the index of the checkout at {@code top}. Empty if
   * the index is large, split or damaged. Paths are given from {@code folder}.
   */
  public static Optional<WorkingTree> of(Path top, Path folder) throws IOException {
    File file = GitRepository.gitFolder(top).resolve("index").toFile();
    WorkingTree tree = new WorkingTree();
    if (!file.isFile()) {
      return Optional.of(tree);
    } else if (file.length() > MAX_INDEX_BYTES) {
      return Optional.empty();
    }
    IndexFile index;
    try {
      index = IndexFile.parse(Files.readAllBytes(file.toPath()), IndexFile.hashBytes(top));
    } catch (IndexOutOfBoundsException damaged) {
      return Optional.empty();
    }
    if (index.continuesWith("link", "")) {
      return Optional.empty();
    }
    tree.staged = index.continuesWith("TREE", "\0-1");
    String prefix =
        folder.equals(top)
            ? ""
            : top.relativize(folder).toString().replace(File.separatorChar, '/') + "/";
    File base = folder.toFile();
    for (IndexFile.Entry entry : index.entries()) {
      String name = new String(entry.name(), UTF_8);
      if (name.startsWith(prefix)) {
        tree.compare(name.substring(prefix.length()), entry, base);
      }
    }
    return Optional.of(tree);
  }

  public Set<String> tracked() {
    return tracked;
  }

  public Set<String> conflicted() {
    return conflicted;
  }

  /** The files that differ from the index. */
  public List<String> modified() {
    return modified;
  }

  public List<String> deleted() {
    return deleted;
  }

  /**
   * Whether something was staged since the last commit or checkout, which makes git discard its
   * cached tree. It may have been taken back since.
   */
  public boolean mayHaveStaged() {
    return staged;
  }

  /** False if too many files have a new time to tell which of them have changed. */
  public boolean isComplete() {
    return complete;
  }

  private void compare(String name, IndexFile.Entry entry, File base) {
    tracked.add(name);
    if (entry.isConflicted()) {
      conflicted.add(name);
    } else if (entry.isCompared()) {
      File file = new File(base, name);
      long time = file.lastModified();
      if (time == entry.modified() && entry.size() != 0) {
        return;
      }
      long size = file.length();
      if (time == 0 && !file.exists()) {
        deleted.add(name);
      } else if (size == 0 && time == entry.modified()) {
        return;
      } else if ((int) size != entry.size() && entry.size() != 0) { // Git stores 0 when in doubt.
        modified.add(name);
      } else if (++hashed > MAX_HASHED_FILES || size > MAX_HASHED_BYTES) {
        complete = false;
      } else if (!hasHash(file, entry.hash())) {
        modified.add(name);
      }
    }
  }

  private static boolean hasHash(File file, byte[] expected) {
    try {
      byte[] contents = file.isFile() ? Files.readAllBytes(file.toPath()) : new byte[0];
      MessageDigest digest = MessageDigest.getInstance(expected.length == 20 ? "SHA-1" : "SHA-256");
      digest.update(("blob " + contents.length + "\0").getBytes(UTF_8));
      return Arrays.equals(digest.digest(contents), expected);
    } catch (IOException | NoSuchAlgorithmException unreadable) {
      return false;
    }
  }
}
