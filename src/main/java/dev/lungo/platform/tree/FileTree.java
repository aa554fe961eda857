package dev.lungo.platform.tree;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.Timestamps;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Checkouts;
import dev.lungo.platform.git.GitIndex;
import dev.lungo.platform.git.IgnoreRules;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.index.PathStat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Walks folders on several threads, and knows what git would ignore in them, with or without a
 * repository. It never follows a link, opens a pipe or reports a {@code .git}.
 */
public final class FileTree {
  private final Path root;
  private final IgnoreRules.Loader ignoreRules;
  private final GitIndex gitIndex = new GitIndex();
  private final FileIndex index;

  /** The type of a directory entry. */
  public enum Kind {
    FILE,
    FOLDER,
    LINK,
    /** A pipe, a socket or a device. */
    SPECIAL
  }

  /**
   * A file, folder or link that a walk has found.
   *
   * @param relative its path from the folder that is being walked
   * @param mode its permission bits
   * @param changed its ctime in nanoseconds, which unlike its mtime no program can set back
   */
  public record Entry(
      Path path,
      String relative,
      Kind kind,
      long size,
      int mode,
      long inode,
      long changed,
      boolean ignored) {

    public String name() {
      return relative.substring(relative.lastIndexOf('/') + 1);
    }

    /**
     * Whether the file system's clock has advanced since the last change. Until it has, a second
     * change could leave the ctime the same.
     */
    public boolean isSettled() {
      return FileTree.isSettled(changed);
    }

    public boolean isFile() {
      return kind == Kind.FILE;
    }

    public boolean isFolder() {
      return kind == Kind.FOLDER;
    }
  }

  /**
   * Receives every entry, including ignored ones, on several threads at once and in no fixed order.
   */
  @FunctionalInterface
  public interface Visitor {
    /** Returns whether to enter the entry, if it is a folder. */
    boolean visit(Entry entry) throws IOException;

    /** Called for a path that could not be read. The walk skips it and continues. */
    default void failed(Path path, IOException failure) {}
  }

  /**
   * Entries in the order of their paths.
   *
   * @param complete false if there are more
   */
  public record Listing(List<Entry> entries, boolean complete) {}

  /**
   * @param root outside a repository, the highest folder whose {@code .gitignore} counts
   * @param environment says where the user's own ignore file is
   */
  public FileTree(Path root, Map<String, String> environment) {
    this(root, FileIndex.unwatched(), environment);
  }

  /** The workspace's tree. It reads only the folders that the index does not know already. */
  public FileTree(Workspace workspace, Map<String, String> environment) {
    this(workspace.root(), workspace.index(), environment);
  }

  private FileTree(Path root, FileIndex index, Map<String, String> environment) {
    this.root = root;
    this.index = index;
    ignoreRules = new IgnoreRules.Loader(environment);
  }

  /** The first {@code limit} files below a folder that are tracked or not ignored. */
  public Listing files(Path folder, int limit, Cancellation cancellation)
      throws IOException, InterruptedException {
    BoundedResults<Entry> found = new BoundedResults<>(limit);
    boolean whole =
        walkWithTracked(
            folder,
            cancellation,
            entry -> {
              boolean wanted = !entry.ignored() && !found.isPast(entry.relative());
              if (wanted && entry.isFile()) {
                found.add(entry.relative(), entry, 1);
              }
              return wanted;
            });
    return new Listing(found.values(), whole && !found.hasMore());
  }

  /**
   * Passes everything below a folder to the visitor. If the folder itself is ignored, the caller
   * must have asked for it by name, so the ignore rules from above it are not applied.
   *
   * @return false if the walk gave up, after two million entries
   */
  public boolean walk(Path folder, Cancellation cancellation, Visitor visitor)
      throws IOException, InterruptedException {
    return new ParallelWalk(folder, index, ignoreRules, null, cancellation, visitor)
        .run(rulesAbove(folder));
  }

  /**
   * As {@link #walk}, except that what git tracks is never marked as ignored: neither a tracked
   * file nor a folder above one.
   */
  public boolean walkWithTracked(Path folder, Cancellation cancellation, Visitor visitor)
      throws IOException, InterruptedException {
    return new ParallelWalk(folder, index, ignoreRules, gitIndex.refreshed(), cancellation, visitor)
        .run(rulesAbove(folder));
  }

  /** Whether a walk of the root would find a file, or a folder above it, ignored. */
  public boolean ignores(Path file) {
    Path at = file.startsWith(root) ? root : Objects.requireNonNull(file.getRoot());
    IgnoreRules rules = rulesAbove(at);
    while (!at.equals(file)) {
      rules = (Checkouts.isTop(at) ? ignoreRules.outermost(at) : rules).inside(at);
      at = at.resolve(file.getName(at.getNameCount()));
      if (rules.ignore(Workspace.slashed(at), !at.equals(file))) {
        return true;
      }
    }
    return false;
  }

  /** As {@link Entry#isSettled}, for a ctime. */
  public static boolean isSettled(long changed) {
    return Timestamps.isSettled(changed);
  }

  /** Reads the attributes of one path, without following a link. */
  public static Entry entry(Path path, String relative) throws IOException {
    return entry(path, relative, PathStat.of(path), false);
  }

  static Entry entry(Path path, String relative, PathStat stat, boolean ignored) {
    Kind kind =
        switch (stat.type()) {
          case PathStat.FILE -> Kind.FILE;
          case PathStat.FOLDER -> Kind.FOLDER;
          case PathStat.LINK -> Kind.LINK;
          default -> Kind.SPECIAL;
        };
    return new Entry(
        path,
        relative,
        kind,
        stat.size(),
        stat.mode() & 07777,
        stat.inode(),
        stat.changed(),
        ignored);
  }

  private IgnoreRules rulesAbove(Path folder) {
    Path top = Checkouts.topOf(folder).orElse(folder.startsWith(root) ? root : folder);
    IgnoreRules rules = ignoreRules.outermost(top);
    for (Path at = top; !at.equals(folder); ) {
      rules = rules.inside(at);
      at = at.resolve(folder.getName(at.getNameCount()));
      if (rules.ignore(Workspace.slashed(at), true)) {
        rules = rules.cleared();
      }
    }
    return rules;
  }
}
