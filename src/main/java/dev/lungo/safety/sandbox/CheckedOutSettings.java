package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lungo.platform.files.ProtectedPaths;
import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.git.GitFiles;
import dev.lungo.platform.git.GitObjects;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.GitUpdate;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.sandbox.MountPlan.Access;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets a switch, merge or rebase update tracked files in the read-only folders, such as {@code
 * .claude} and {@code .husky}. The command gets copies of them. A changed file reaches the real
 * folder only as a version of the user's: one that was there earlier in the session, or HEAD's,
 * unless a commit that is new in this session has changed it.
 */
final class CheckedOutSettings {
  private static final int MAX_FILES = 1_000;
  private static final int MAX_BYTES = 4 << 20;

  private final Path top;
  private final GitMirror mirror;
  private final List<String> folders = new ArrayList<>();

  /** The real files as they were copied or last written, by their path from the top. */
  private final Map<String, Version> real = new HashMap<>();

  private @Nullable ConfinedFolder copy;
  private String headAtStart = "";
  private String note = "";

  /** One state of a file. The text is its bytes as Latin-1. */
  record Version(Path file, String text, boolean executable) {}

  CheckedOutSettings(Path top, GitMirror mirror, MountPlan plan, Path scratch) {
    this.top = top;
    this.mirror = mirror;
    for (String name : ProtectedPaths.CONFIGURATION) {
      Path folder = top.resolve(name);
      try {
        if (!name.equals(".git")
            && Files.isDirectory(folder, NOFOLLOW_LINKS)
            && plan.access(folder) == Access.READ) {
          plan.put(folder, Access.WRITE, copyFolder(name, scratch));
          folders.add(name);
        }
      } catch (IOException tooBig) {
        // It stays read-only.
      }
    }
  }

  /** Writes to the real folders what git has checked out in the copies. */
  synchronized void publish() {
    try {
      Map<String, Version> now = new HashMap<>();
      for (String folder : folders) {
        now.putAll(read(Objects.requireNonNull(copy), folder));
      }
      Set<String> changed = new TreeSet<>(now.keySet());
      changed.addAll(real.keySet());
      changed.removeIf(name -> Objects.equals(now.get(name), real.get(name)));
      note = "";
      if (changed.isEmpty()) {
        return;
      }
      List<String> refused = new ArrayList<>();
      Map<String, String> before = ids(headAtStart, changed);
      Map<String, String> after = ids("HEAD", changed);
      boolean byUser = isUsers(changed);
      for (String name : changed) {
        Version wanted = now.get(name);
        boolean isHeads =
            wanted == null
                ? before.containsKey(name) && !after.containsKey(name)
                : matches(wanted, after.get(name));
        boolean allowed = (isHeads && byUser) || mirror.usersVersions.contains(wanted);
        if (!allowed || !write(name, wanted)) {
          refused.add(name);
        }
      }
      if (!refused.isEmpty()) {
        note =
            "These are read-only in the sandbox, so their changes were NOT saved: "
                + PlainText.line(String.join(", ", refused), 300)
                + ". If git should update them, run git restore on them with outside=true.";
      }
    } catch (IOException failure) {
      note = "Changes to " + folders + " were NOT saved: " + ErrorMessages.describe(failure) + ".";
    }
  }

  /** What to tell the model. */
  synchronized String note() {
    return note;
  }

  /** Whether a guarded path that the command has created holds only what HEAD has of the user's. */
  boolean isCheckedOut(Path created) {
    try {
      if (!created.startsWith(top)) {
        return false;
      }
      String name = top.relativize(created).toString();
      Map<String, Version> files = read(new ConfinedFolder(top), name);
      Map<String, String> ids = ids("HEAD", Set.of(name));
      for (Map.Entry<String, Version> file : files.entrySet()) {
        if (!matches(file.getValue(), ids.get(file.getKey()))) {
          return false;
        }
      }
      return !files.isEmpty() && isUsers(Set.of(name));
    } catch (IOException other) {
      return false;
    }
  }

  private Path copyFolder(String name, Path scratch) throws IOException {
    Map<String, Version> files = read(new ConfinedFolder(top), name);
    if (copy == null) {
      copy = new ConfinedFolder(Files.createTempDirectory(scratch, "settings-"));
      headAtStart = git("", List.of("rev-list", "-1", "--ignore-missing", "HEAD", "--")).strip();
    }
    for (Map.Entry<String, Version> file : files.entrySet()) {
      Path target = copy.root().resolve(file.getKey());
      Files.createDirectories(target.resolveSibling(""));
      Files.copy(file.getValue().file(), target);
    }
    real.putAll(files);
    mirror.usersVersions.addAll(files.values());
    return Files.createDirectories(copy.root().resolve(name));
  }

  /** The files at or below a name. It throws if they are too many or too big, or one is a link. */
  private Map<String, Version> read(ConfinedFolder root, String name) throws IOException {
    Map<String, Version> files = new HashMap<>();
    try (Stream<Path> walk = Files.walk(root.root().resolve(name))) {
      List<Path> paths = walk.limit(MAX_FILES).toList();
      int room = MAX_BYTES;
      for (Path path : paths) {
        String relative = root.root().relativize(path).toString();
        if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
          try (InputStream in = root.open(relative)) {
            String text = new String(in.readNBytes(room), ISO_8859_1);
            room -= text.length();
            if (paths.size() == MAX_FILES || room == 0) {
              throw new IOException(name + " is too big");
            }
            files.put(relative, new Version(top.resolve(relative), text, Files.isExecutable(path)));
          }
        }
      }
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable);
    }
    return files;
  }

  /** Returns false if the user has changed the file meanwhile. */
  private boolean write(String name, @Nullable Version wanted) throws IOException {
    Path file = top.resolve(name);
    Version was = real.get(name);
    String now = Files.exists(file) ? Files.readString(file, ISO_8859_1) : null;
    if (!Objects.equals(now, was == null ? null : was.text())) {
      return false;
    } else if (wanted == null) {
      Files.delete(file);
      real.remove(name);
      Path up = file.getParent();
      // The top folder is still mounted, and deleting it would let a job write one.
      while (up != null && !up.resolveSibling("").equals(top) && up.toFile().delete()) {
        up = up.getParent();
      }
      return true;
    }
    Files.createDirectories(file.resolveSibling(""));
    Path draft =
        Files.writeString(file.resolveSibling(".lungo-checkout.tmp"), wanted.text(), ISO_8859_1);
    draft.toFile().setExecutable(wanted.executable(), false);
    Files.move(draft, file, ATOMIC_MOVE);
    real.put(name, wanted);
    return true;
  }

  /** Whether HEAD has the user's history, and no new commit in it changes one of these paths. */
  private boolean isUsers(Set<String> names) throws IOException {
    GitFiles start = Objects.requireNonNull(mirror.atStart());
    StringBuilder known = new StringBuilder("HEAD\n");
    for (GitChange ref : start.changesSince(new GitFiles(start.folder()))) {
      if (ref.kind() == GitFileKind.REF && GitUpdate.isId(ref.after())) {
        known.append('^').append(ref.after()).append('\n');
      }
    }
    List<String> newest = List.of("rev-list", "-1", "--ignore-missing", "--stdin");
    return git(known.toString(), newest, List.of("--max-parents=0")).isEmpty()
        && git(known.toString(), newest, List.of("--"), names).isEmpty();
  }

  /** The ids of a commit's files at or below these paths. */
  private Map<String, String> ids(String commit, Set<String> names) throws IOException {
    Map<String, String> ids = new HashMap<>();
    String list = commit.isEmpty() ? "" : git("", List.of("ls-tree", "-rz", commit, "--"), names);
    for (String line : list.isEmpty() ? new String[0] : list.split("\0")) {
      String[] fields = line.split("[ \t]", 4);
      ids.put(fields[3], fields[2]);
    }
    return ids;
  }

  private static boolean matches(Version file, @Nullable String id) throws IOException {
    return id != null && GitObjects.isBlobOf(id, file.text().getBytes(ISO_8859_1));
  }

  @SafeVarargs
  private String git(String input, Collection<String>... parts) throws IOException {
    List<String> words = new ArrayList<>(List.of("--no-replace-objects", "--literal-pathspecs"));
    for (Collection<String> part : parts) {
      words.addAll(part);
    }
    var stdin = new ByteArrayInputStream(input.getBytes(UTF_8));
    var result = mirror.git().plumbing(GitRepository.gitFolder(top), stdin, words);
    if (!result.ok()) {
      throw new IOException(result.error());
    }
    return result.out();
  }
}
