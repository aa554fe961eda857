package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.DependencyJars;
import dev.lungo.platform.document.LibraryClasses;
import dev.lungo.platform.document.ZipArchive;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.tree.BoundedResults;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a path from the model names: something on disk, in an archive or in a dependency. */
public final class PathResolver {
  private static final int MAX_TOP_NAMES = 12;

  private final Workspace workspace;
  private final FileTree tree;
  private final DependencyJars dependencies;
  private final LibraryClasses libraries;

  /**
   * A path that has been resolved, though not yet opened.
   *
   * @param name the name of {@code file} as it is shown to the model
   * @param inside the path within it, if the file is to be opened as an archive
   */
  public record ResolvedPath(Path file, String name, @Nullable String inside) {}

  PathResolver(
      Workspace workspace, FileTree tree, DependencyJars dependencies, LibraryClasses libraries) {
    this.workspace = workspace;
    this.tree = tree;
    this.dependencies = dependencies;
    this.libraries = libraries;
  }

  public ResolvedPath resolve(@Nullable String given) throws ToolException, IOException {
    return resolve(given, Workspace.Purpose.READ);
  }

  private ResolvedPath resolve(@Nullable String given, Workspace.Purpose purpose)
      throws ToolException, IOException {
    String path = given == null ? "." : given;
    int bang = (path + "/").indexOf("!/");
    String outer = bang < 0 ? path : path.substring(0, bang);
    String inside = bang < 0 ? "" : path.substring(bang + 1).replaceAll("^/+|/+$", "");
    Path file = workspace.resolve(outer, purpose);
    if (purpose == Workspace.Purpose.READ && !workspace.contains(file)) {
      Path copy = workspace.cacheCopies().locate(file);
      file = copy.equals(file) ? file : workspace.resolve(copy.toString());
    }
    if (DependencyJars.areCoordinates(outer) && !Files.exists(file)) {
      return new ResolvedPath(
          workspace.resolve(dependencies.find(outer, workspace.cacheCopies()).toString()),
          outer,
          inside);
    } else if (ZipArchive.isArchive(outer) && Files.isRegularFile(file)) {
      if (inside.endsWith(".java")) {
        file =
            workspace.resolve(DependencyJars.sourcesOr(file, workspace.cacheCopies()).toString());
      }
      return new ResolvedPath(file, workspace.display(file), inside);
    }
    file = bang < 0 ? file : workspace.resolve(path, purpose);
    return new ResolvedPath(file, workspace.display(file), null);
  }

  /** The file that an edit of this path would change. */
  Path resolveForWriting(String path) throws ToolException, IOException {
    ResolvedPath resolved = resolve(path, Workspace.Purpose.WRITE);
    if (resolved.inside() != null) {
      throw new ToolException("An archive can be read, but not changed. Use a command.");
    }
    return resolved.file();
  }

  /** Opens a path, which must exist. Call this only after the read has been allowed. */
  public FileSource open(ResolvedPath resolved, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    if (!workspace.isReadable(resolved.file())) {
      workspace.temporary().noteOpened(resolved.file());
    }
    if (resolved.inside() != null) {
      return ArchiveSource.open(resolved.file(), resolved.name(), resolved.inside(), cancellation);
    }
    try {
      return new DiskSource(FileTree.entry(resolved.file(), ""), tree, workspace);
    } catch (NoSuchFileException absent) {
      throw missing(resolved.file(), cancellation);
    }
  }

  /** Like {@link #open}, but a path that does not exist may be the name of a library's class. */
  public FileSource openFileOrClass(ResolvedPath resolved, Turn turn)
      throws ToolException, IOException, InterruptedException {
    Optional<FileSource> library =
        resolved.inside() == null && Files.notExists(resolved.file())
            ? ClassSource.find(resolved.file(), workspace, tree, libraries, turn)
            : Optional.empty();
    return library.isPresent() ? library.get() : open(resolved, turn.cancellation());
  }

  /** What tells one tool call the encodings of the files that it opens. */
  public FileEncodings encodings(Turn turn) {
    return new FileEncodings(turn);
  }

  /** Says that a file does not exist, and names similar ones, or else what the workspace holds. */
  ToolException missing(Path file, Cancellation cancellation)
      throws IOException, InterruptedException {
    if (!Files.isDirectory(workspace.root())) {
      return new ToolException("The workspace " + workspace.root() + " no longer exists.");
    }
    String name = workspace.display(file);
    if (name.contains("*")) {
      return new ToolException(
          name + " does not exist. A pattern goes in glob, of list_files or search_code.");
    }
    NearestNames nearest = new NearestNames(name);
    BoundedResults<String> top = new BoundedResults<>(MAX_TOP_NAMES);
    tree.walkWithTracked(
        workspace.root(),
        cancellation,
        entry -> {
          boolean shown = !entry.ignored() && !workspace.isHidden(entry.path());
          String path = entry.relative();
          if (shown) {
            nearest.consider(path);
            if (!path.contains("/") && !path.startsWith(".")) {
              top.add(path, entry.isFolder() ? path + "/" : path, 1);
            }
          }
          return shown;
        });
    String advice = nearest.suggestion();
    if (advice.isEmpty() && !top.values().isEmpty()) {
      advice =
          " The workspace's top has "
              + String.join(", ", top.values())
              + (top.values().size() < MAX_TOP_NAMES ? "." : ", …");
    }
    return new ToolException(name + " does not exist." + advice);
  }
}
