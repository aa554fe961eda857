package dev.lungo.platform.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a path in {@code /tmp} means, for the file tools and for commands alike. The sandbox
 * replaces {@code /tmp} by a private folder, so the file tools go there too. An entry of the host's
 * {@code /tmp} stays the host's if it holds something that both can see: the workspace, a
 * toolchain, or a path that has been {@linkplain Sharing shared}. Without a private folder, all use
 * the host's, and the entries that the session creates there are its own.
 */
public final class TemporaryFiles {
  private static final String NAMED =
      "(?<=([\"'`]))/(?:var/)?tmp/[\\w ./-]{1,200}(?=\\1)"
          + "|(?<![\\w.~/-])/(?:var/)?tmp/[^\\s\\p{Cntrl}\"'`<>|;&(){}\\[\\],:*?$\\\\]{1,200}";
  private static final int MAX_NAMED = 50;

  /** Why the model can see a path in the host's {@code /tmp}. */
  public enum Sharing {
    /** A file tool was allowed to open it. Commands can read it. */
    OPENED,
    /** The user named it. Commands and file tools can read it. */
    NAMED,
    /** The session created it. Commands and file tools can change it. */
    OWN
  }

  private final List<Path> roots;
  private final List<Path> places = new ArrayList<>();
  private final Set<Path> mounted = ConcurrentHashMap.newKeySet();
  private final Map<Path, Sharing> shared = new ConcurrentHashMap<>();

  /** Paths that the user named and that did not exist, such as a report that is to be written. */
  private final Set<Path> wanted = ConcurrentHashMap.newKeySet();

  private volatile BooleanSupplier sandboxWorks = () -> false;
  private volatile @Nullable Supplier<Path> privateFolder;

  /** {@code roots} are the workspace's folders, with links resolved. */
  public TemporaryFiles(List<Path> roots) {
    this.roots = roots;
    for (String name : List.of("/tmp", "/var/tmp")) {
      Path place = Workspace.realOrSame(new File(name).getAbsoluteFile().toPath());
      if (place.toFile().isDirectory() && !roots.contains(place)) {
        places.add(place);
      }
    }
  }

  /** {@code works} waits until the sandbox is set up. It is asked only about a path in /tmp. */
  public void followSandbox(BooleanSupplier works) {
    sandboxWorks = works;
  }

  /** Called by a sandbox that gives commands this folder as their {@code /tmp}. */
  public void replaceBy(Supplier<Path> folder) {
    privateFolder = folder;
  }

  /** Called for each path of the host that the sandbox shows. */
  public void noteMounted(Path path) {
    if (isInHosts(path)) {
      mounted.add(path);
    }
  }

  /** Makes a folder of the host the session's own, for a sandbox that cannot replace /tmp. */
  public void addOwn(Path folder) {
    shared.put(folder, Sharing.OWN);
  }

  public Map<Path, Sharing> shared() {
    return Map.copyOf(shared);
  }

  /** The folder that sandboxed commands have as {@code /tmp}; null if they use the host's. */
  public @Nullable Path privateFolder() {
    Supplier<Path> folder = privateFolder;
    return folder != null && sandboxWorks.getAsBoolean() ? folder.get() : null;
  }

  /** Whether a resolved path is one of the session's scratch files, which nobody is asked about. */
  public boolean isScratch(Path resolved) {
    return !nameOf(resolved).equals(resolved) || isShared(resolved, Sharing.OWN);
  }

  /** The name that commands have for a resolved path. */
  public Path nameOf(Path resolved) {
    Supplier<Path> folder = privateFolder;
    return folder != null && resolved.startsWith(folder.get())
        ? Path.of("/tmp").resolve(folder.get().relativize(resolved))
        : resolved;
  }

  /** Lets commands read a path that a file tool has been allowed to open. */
  public void noteOpened(Path resolved) {
    if (isInHosts(resolved) && Files.exists(resolved)) {
      share(resolved, Sharing.OPENED);
    }
  }

  /** Shares the paths that a prompt names, and remembers those that do not exist yet. */
  public void noteNamed(String prompt) {
    for (Path path : namedIn(prompt)) {
      if (Files.exists(path)) {
        share(path, Sharing.NAMED);
      } else {
        Path top = path;
        for (Path up = path.getParent(); up != null && !Files.exists(up); up = up.getParent()) {
          top = up;
        }
        if (roots.stream().noneMatch(top::startsWith)) {
          wanted.add(top);
        }
      }
    }
  }

  /**
   * Moves what the user asked for to the host's {@code /tmp}, where the user will look for it.
   *
   * @throws IOException if something could not be moved; the message says where it is kept
   */
  public void deliver() throws IOException {
    Path folder = wanted.isEmpty() ? null : privateFolder();
    for (Path path : List.copyOf(wanted)) {
      Path entry = entryOf(path);
      if (folder != null && entry != null && !Files.exists(path, NOFOLLOW_LINKS)) {
        Path made = folder.resolve(entry.getFileName()).resolve(entry.relativize(path));
        // A link that a command made must not lead this to another file.
        if (Files.exists(made) && made.equals(Workspace.realOrSame(made))) {
          wanted.remove(path);
          try {
            Files.move(made, path);
          } catch (IOException stuck) { // As for a folder that must go to another file system.
            Path kept = Files.createTempDirectory(folder.resolve("../..").normalize(), "kept-");
            Path there = Files.move(made, kept.resolve(path.getFileName()));
            throw new IOException(path + " could not be written. It is in " + there + ".", stuck);
          }
          shared.put(path, Sharing.OWN);
        }
      }
    }
  }

  /**
   * Prepares for a command that sees the host's {@code /tmp}. Each scratch file that it names gets
   * a link there, and each entry that it names and creates becomes the session's own.
   *
   * @return what to run when the command has ended
   * @throws IOException if the command would get another file than the model means
   */
  public Runnable lendTo(String command) throws IOException {
    Path folder = privateFolder();
    Set<Path> missing = new LinkedHashSet<>();
    for (Path path : namedIn(command)) {
      Path entry = entryOf(path);
      if (entry != null && !Files.exists(entry, NOFOLLOW_LINKS)) {
        missing.add(entry);
      } else if (entry != null && hasOwn(entry) && !isScratch(Workspace.realOrSame(entry))) {
        throw new IOException(
            "Not run: outside the sandbox, " + entry + " is another file. Rename yours first.");
      }
    }
    List<Path> links = new ArrayList<>();
    for (Path entry : missing) {
      if (folder == null) {
        shared.put(entry, Sharing.OWN);
      } else if (hasOwn(entry)) {
        links.add(Files.createSymbolicLink(entry, folder.resolve(entry.getFileName())));
      }
    }
    return () -> {
      links.stream().filter(Files::isSymbolicLink).forEach(link -> link.toFile().delete());
      for (Path entry : missing) {
        if (Files.exists(entry)) {
          share(entry, Sharing.OWN);
        } else {
          shared.remove(entry);
        }
      }
    };
  }

  boolean isReadable(Path resolved) {
    return isScratch(resolved) || isShared(resolved, Sharing.NAMED);
  }

  /** One step of resolving a path: the private folder's entry in place of the host's. */
  Path locate(Path next, Workspace.Purpose purpose) {
    Path parent = next.getParent();
    if (parent == null || !places.contains(parent) || holdsAny(next, roots)) {
      if (purpose == Workspace.Purpose.WRITE
          && wanted.contains(next)
          && !Files.exists(next, NOFOLLOW_LINKS)) {
        shared.put(next, Sharing.OWN); // The user asked for it, in a folder that is the host's.
      }
      return places.isEmpty() || !nameOf(next).equals(Path.of("/tmp")) ? next : places.get(0);
    }
    Path folder = awaitFolder(purpose);
    boolean exists = Files.exists(next, NOFOLLOW_LINKS);
    if (folder == null && !exists && purpose == Workspace.Purpose.WRITE) {
      shared.put(next, Sharing.OWN);
    }
    if (folder == null || isHosts(next, folder)) {
      return next;
    }
    // What only the host has can be read, with the user's permission.
    return purpose != Workspace.Purpose.WRITE && exists && !hasOwn(next)
        ? next
        : folder.resolve(next.getFileName());
  }

  /** The last step of resolving a path: the private folder in place of {@code /tmp} itself. */
  Path locateWhole(Path path, Workspace.Purpose purpose) {
    // A command that takes in the whole of /tmp also reaches a workspace that lies there.
    boolean stays = purpose == Workspace.Purpose.CHECK && holdsAny(path, roots);
    Path folder = places.contains(path) && !stays ? awaitFolder(purpose) : null;
    return folder == null ? path : folder;
  }

  private @Nullable Path awaitFolder(Workspace.Purpose purpose) {
    return purpose == Workspace.Purpose.CHECK || sandboxWorks.getAsBoolean()
        ? privateFolder()
        : null;
  }

  private void share(Path path, Sharing sharing) {
    Path entry = entryOf(path);
    if (entry != null
        && roots.stream().noneMatch(path::startsWith)
        && !isScratch(path)
        && !hasOwn(entry)) {
      shared.merge(path, sharing, (old, now) -> old.compareTo(now) > 0 ? old : now);
    }
  }

  private boolean isShared(Path resolved, Sharing sharing) {
    for (Path at = resolved; at != null && !shared.isEmpty(); at = at.getParent()) {
      if (shared.get(at) == sharing) {
        return true;
      }
    }
    return false;
  }

  /** Whether the private folder has an entry of this name that is more than a mount point. */
  private boolean hasOwn(Path entry) {
    Path folder = privateFolder();
    return folder != null
        && !isHosts(entry, folder)
        && Files.exists(folder.resolve(entry.getFileName()), NOFOLLOW_LINKS);
  }

  private boolean isHosts(Path entry, Path folder) {
    return folder.startsWith(entry)
        || holdsAny(entry, roots)
        || holdsAny(entry, mounted)
        || holdsAny(entry, shared.keySet());
  }

  private static boolean holdsAny(Path entry, Iterable<Path> paths) {
    for (Path path : paths) {
      if (path.startsWith(entry) && path.toFile().exists()) {
        return true;
      }
    }
    return false;
  }

  private boolean isInHosts(Path path) {
    return entryOf(path) != null;
  }

  /** The entry of the host's {@code /tmp} that a path lies in; null if it lies elsewhere. */
  private @Nullable Path entryOf(Path path) {
    for (Path place : places) {
      if (path.startsWith(place) && !path.equals(place)) {
        return place.resolve(path.getName(place.getNameCount()));
      }
    }
    return null;
  }

  /** The paths in the host's {@code /tmp} that a text names, with links resolved. */
  private Set<Path> namedIn(String text) {
    Set<Path> paths = new LinkedHashSet<>();
    if (text.contains("/tmp/")) {
      for (Matcher found = Pattern.compile(NAMED).matcher(text);
          paths.size() < MAX_NAMED && found.find(); ) {
        Path path = Path.of(found.group().replaceFirst("[.!]+$", "")).normalize();
        paths.add(Workspace.realOrSame(path));
      }
      paths.removeIf(path -> !isInHosts(path));
    }
    return paths;
  }
}
