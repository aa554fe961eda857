package dev.lungo.platform.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.text.ErrorMessages;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The folders that the agent works in. Tools resolve paths and write files through this class. */
public final class Workspace {
  private static final int MAX_LINKS = 40;

  private final Path root;
  private final List<Path> roots;
  private final Path home;
  private final List<Path> readable = new CopyOnWriteArrayList<>();
  private final SavedOutput saved;
  private final CacheCopies cacheCopies = new CacheCopies();
  private final FileIndex index = new FileIndex(this::roots);
  private final TemporaryFiles temporary;
  private volatile Predicate<Path> hidden = path -> false;

  /** Why a path is resolved. That matters only in {@code /tmp}: see {@link TemporaryFiles}. */
  public enum Purpose {
    READ,
    WRITE,
    /** As for reading, but without starting the sandbox. */
    CHECK,
    /** As a program outside the sandbox would. */
    HOST
  }

  /** The folders must exist. */
  public Workspace(Path root, List<Path> added) throws IOException {
    this(root, added, Path.of(System.getProperty("user.home")), null);
  }

  /** It keeps the saved output of an {@code earlier} one, and what the tools could read there. */
  public Workspace(Path root, List<Path> added, Path home, @Nullable Workspace earlier)
      throws IOException {
    this.home = home;
    saved = earlier == null ? new SavedOutput() : earlier.saved;
    readable.addAll(earlier == null ? List.of() : earlier.readable);
    List<Path> all = new ArrayList<>(List.of(root.toRealPath()));
    for (Path folder : added) {
      all.add(folder.toRealPath());
    }
    this.root = all.get(0);
    this.roots = List.copyOf(all);
    this.temporary = new TemporaryFiles(roots);
  }

  public Path root() {
    return root;
  }

  /** The root, then the added folders. */
  public List<Path> roots() {
    return roots;
  }

  /** The one index of the files in the roots. */
  public FileIndex index() {
    return index;
  }

  public SavedOutput saved() {
    return saved;
  }

  public CacheCopies cacheCopies() {
    return cacheCopies;
  }

  public TemporaryFiles temporary() {
    return temporary;
  }

  /** Lets the tools read a folder outside the workspace, such as a skill. It need not exist. */
  public void allowReading(Path folder) {
    readable.add(folder);
  }

  /** Keeps paths out of listings and searches. The test runs for every entry, on many threads. */
  public void hide(Predicate<Path> paths) {
    hidden = paths;
  }

  public boolean isHidden(Path resolved) {
    Path name = temporary.nameOf(resolved);
    return hidden.test(resolved) || (!name.equals(resolved) && hidden.test(name));
  }

  /**
   * The absolute path with {@code ~} and every link resolved. It need not exist, and may lie
   * outside.
   */
  public Path resolve(String path) throws ToolException, IOException {
    return resolve(path, Purpose.READ);
  }

  public Path resolve(String path, Purpose purpose) throws ToolException, IOException {
    if (path.startsWith(SavedOutput.PREFIX)) {
      return follow(saved.find(path), Purpose.HOST);
    }
    try {
      return follow(root.resolve(HomeFolder.expand(path, home)), purpose);
    } catch (InvalidPathException invalid) {
      throw new ToolException("That is not a valid path: " + invalid.getReason() + ".", invalid);
    }
  }

  /** Whether a resolved path lies in one of the {@link #roots}. */
  public boolean contains(Path resolved) {
    return roots.stream().anyMatch(resolved::startsWith);
  }

  /** Whether the tools may read a resolved path unasked. */
  public boolean isReadable(Path resolved) {
    return contains(resolved) || isProvided(resolved) || temporary.isReadable(resolved);
  }

  /**
   * Whether it is saved output, a scratch file, a download, or in a folder that is allowed for
   * reading.
   */
  public boolean isProvided(Path resolved) {
    return saved.holds(resolved)
        || temporary.isScratch(resolved)
        || cacheCopies.holds(resolved)
        || readable.stream().anyMatch(folder -> resolved.startsWith(realOrSame(folder)));
  }

  /** The path as people and the model see it: relative to the root if it lies there. */
  public String display(Path resolved) {
    if (saved.holds(resolved)) {
      return SavedOutput.PREFIX + resolved.getFileName();
    }
    if (resolved.startsWith(root.resolve("~"))) {
      return "./" + slashed(root.relativize(resolved)); // It is not the home folder.
    }
    return resolved.equals(root)
        ? "."
        : slashed(
            resolved.startsWith(root) ? root.relativize(resolved) : temporary.nameOf(resolved));
  }

  /** A new name for a draft, which lungo writes whole and then renames over a user's file. */
  public static Path newDraft(Path folder) {
    return folder.resolve(".lungo-" + Ids.next() + ".tmp");
  }

  public static boolean isDraft(String name) {
    return name.startsWith(".lungo-") && name.matches("\\.lungo-[0-9a-f]{12}\\.tmp");
  }

  /** A path with forward slashes, as globs and git write it, also on Windows. */
  public static String slashed(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }

  /** How many characters at the start of a path below {@code folder} name that folder. */
  public static int prefixLength(Path folder) {
    return folder.toString().length() + (folder.getParent() == null ? 0 : 1);
  }

  /** The bytes of a file that is to be changed; null if it does not exist yet. */
  public byte @Nullable [] current(Path resolved) throws ToolException, IOException {
    if (!Files.exists(resolved, NOFOLLOW_LINKS)) {
      return null;
    } else if (!Files.isRegularFile(resolved, NOFOLLOW_LINKS)) {
      throw new ToolException(
          display(resolved)
              + (Files.isDirectory(resolved) ? " is a folder." : " is not a regular file."));
    }
    return TextFile.load(resolved);
  }

  /** Describes an edit that would give a file these bytes. Nothing is written yet. */
  public Effect.Edit planWrite(Path resolved, byte[] bytes) throws ToolException, IOException {
    return new Effect.Edit(resolved, current(resolved), bytes, null);
  }

  /** Carries out a planned edit. Refuses if the file changed since, also by another process. */
  public void apply(Effect.Edit edit) throws ToolException, IOException {
    try (WriteLock unused = WriteLock.acquire(edit.path())) {
      write(edit);
    }
  }

  private void write(Effect.Edit edit) throws ToolException, IOException {
    Path file = edit.path();
    byte[] before = edit.before();
    if (!Files.isDirectory(root)) {
      throw new ToolException("The workspace " + root + " no longer exists. Tell the user.");
    } else if (!follow(file, Purpose.HOST).equals(file) || !Arrays.equals(before, current(file))) {
      throw changed(file);
    } else if (before != null && !Files.isWritable(file)) {
      throw new ToolException(display(file) + " is read-only.");
    }
    try {
      if (edit.deletes()) {
        Files.delete(file);
      } else if (before == null) {
        SafeWrite.create(file, edit.after());
      } else if (!SafeWrite.replace(file, before, edit.after())) {
        throw changed(file);
      }
      temporary.noteOpened(file);
    } catch (FileAlreadyExistsException blocked) {
      throw new ToolException(
          display(Path.of(blocked.getFile())) + " is a file, and is in the way.", blocked);
    } catch (IOException failure) {
      throw new ToolException(
          "Could not write " + display(file) + ": " + ErrorMessages.describe(failure), failure);
    }
  }

  private ToolException changed(Path file) {
    return new ToolException(
        display(file) + " changed just now, so nothing was written. Read it again.");
  }

  /**
   * Resolves links one name at a time, as the operating system does, but continues through dangling
   * links and missing folders.
   */
  private Path follow(Path absolute, Purpose purpose) throws IOException {
    Deque<Path> names = new ArrayDeque<>();
    absolute.forEach(names::add);
    Path at = Objects.requireNonNull(absolute.getRoot());
    for (int links = 0; !names.isEmpty(); ) {
      Path next = at.resolve(names.pop()).normalize();
      next = purpose == Purpose.HOST ? next : temporary.locate(next, purpose);
      if (!Files.isSymbolicLink(next)) {
        at = next;
      } else if (++links > MAX_LINKS) {
        throw new FileSystemException(absolute.toString(), null, "its links form a loop");
      } else {
        Path target = Files.readSymbolicLink(next);
        for (int name = target.getNameCount() - 1; name >= 0; name--) {
          names.push(target.getName(name));
        }
        at = Objects.requireNonNullElse(target.getRoot(), at);
      }
    }
    at = purpose == Purpose.HOST ? at : temporary.locateWhole(at, purpose);
    return realOrSame(at); // On a case-insensitive file system, this gives the real case.
  }

  static Path realOrSame(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException missing) {
      Path parent = path.getParent();
      return parent == null ? path : realOrSame(parent).resolve(path.getFileName());
    }
  }
}
