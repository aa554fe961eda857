package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.platform.files.Timestamps;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The files of a git folder at one moment, without its objects. Reading them again costs one {@code
 * stat} a file. Comparing two moments gives what changed in meaning: packing refs or refreshing the
 * index changes nothing.
 */
public final class GitFiles {
  private static final int MAX_BYTES = 256 << 20;
  private static final String PACKED = "packed-refs";
  private static final Set<String> FOLDERS =
      Set.of("refs", "logs", "info", "rr-cache", "rebase-merge", "rebase-apply", "sequencer");

  private final Path folder;
  private final Source source;
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Entry> refFolders = new HashMap<>();
  private final List<String> submodules = new ArrayList<>();
  private final List<String> unread = new ArrayList<>();

  /** Opens a file by its name in the git folder. */
  public interface Source {
    InputStream open(String name) throws IOException;
  }

  /**
   * One file.
   *
   * @param settled whether its next change is sure to alter its time
   * @param text null for reflogs and other files whose earlier contents are not needed
   */
  public record Entry(long size, FileTime time, int key, boolean settled, @Nullable String text) {
    public static Entry of(BasicFileAttributes file, @Nullable String text) {
      FileTime time = file.lastModifiedTime();
      boolean settled = Timestamps.isSettled(time.to(TimeUnit.NANOSECONDS));
      return new Entry(file.size(), time, Objects.hashCode(file.fileKey()), settled, text);
    }

    /** Null if no file is there. */
    public static @Nullable Entry at(Path file, @Nullable String text) throws IOException {
      try {
        BasicFileAttributes found =
            Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        return found.isRegularFile() ? of(found, text) : null;
      } catch (NoSuchFileException missing) {
        return null;
      }
    }

    /** Whether a file is unchanged. Null stands for a missing one. */
    public static boolean same(@Nullable Entry one, @Nullable Entry other) {
      if (one == null || other == null) {
        return one == null && other == null;
      }
      return one.text == null ? one.hasStampOf(other) : one.text.equals(other.text);
    }

    public boolean hasStampOf(Entry other) {
      return size == other.size && key == other.key && time.equals(other.time);
    }
  }

  /** Starts with no files. */
  public GitFiles(Path folder) {
    this(folder, name -> Files.newInputStream(folder.resolve(name), NOFOLLOW_LINKS));
  }

  public GitFiles(Path folder, Source source) {
    this.folder = folder;
    this.source = source;
  }

  /** The files as they are now. Only those that have changed are read. */
  public GitFiles reread() throws IOException {
    GitFiles now = new GitFiles(folder, source);
    now.list("", this);
    now.visit(PACKED, this); // It comes last, since git packs a ref before it deletes the file.
    return now;
  }

  public Path folder() {
    return folder;
  }

  /** The files by name. Whoever writes one may note that here. */
  public Map<String, Entry> entries() {
    return entries;
  }

  /** The names of the submodules' git folders. */
  public List<String> submodules() {
    return submodules;
  }

  /**
   * The links, and the folders that were not entered, such as {@code objects} and {@code hooks}.
   */
  public List<String> unread() {
    return unread;
  }

  /** A file's contents, or a ref's value without its line end. */
  public @Nullable String value(String name) {
    String text = text(name);
    if (GitFileKind.of(name) != GitFileKind.REF) {
      return text;
    } else if (text != null) {
      return text.strip();
    }
    String packed = Objects.requireNonNullElse(text(PACKED), "");
    int end = packed.indexOf(" " + encode(name) + "\n");
    return end < 0 ? null : packed.substring(packed.lastIndexOf('\n', end) + 1, end);
  }

  /** What has changed. A reflog or a note has only its new contents, and is never deleted. */
  public List<GitChange> changesSince(GitFiles earlier) throws IOException {
    List<GitChange> changes = new ArrayList<>();
    SortedSet<String> names = namesChangedSince(earlier);
    boolean repacked = names.remove(PACKED);
    Map<String, String> refsThen = repacked ? earlier.packedRefs() : Map.of();
    Map<String, String> refsNow = repacked ? packedRefs() : Map.of();
    names.addAll(refsThen.keySet());
    names.addAll(refsNow.keySet());
    for (String name : names) {
      GitFileKind kind = GitFileKind.of(name);
      if (kind.isWork() || kind == GitFileKind.SETTING) {
        String before =
            repacked && earlier.text(name) == null ? refsThen.get(name) : earlier.value(name);
        String after = repacked && text(name) == null ? refsNow.get(name) : value(name);
        if (kind == GitFileKind.INDEX
            ? !StagedFiles.same(before, after)
            : !Objects.equals(before, after)) {
          changes.add(new GitChange(folder, name, before, after));
        }
      } else if (entries.containsKey(name)
          && (kind == GitFileKind.REFLOG || kind == GitFileKind.NOTE)) {
        changes.add(new GitChange(folder, name, null, load(name)));
      }
    }
    return changes;
  }

  /** The files that differ, byte for byte. */
  public SortedSet<String> namesChangedSince(GitFiles earlier) {
    SortedSet<String> names = new TreeSet<>();
    for (GitFiles side : List.of(this, earlier)) {
      for (String name : side.entries.keySet()) {
        if (!Entry.same(entries.get(name), earlier.entries.get(name))) {
          names.add(name);
        }
      }
    }
    return names;
  }

  /** The names of the locks that were taken before this time. */
  public Set<String> locksOlderThan(Instant time) {
    Set<String> locks = new TreeSet<>();
    entries.forEach(
        (name, file) -> {
          if (name.endsWith(".lock") && file.time.toInstant().isBefore(time)) {
            locks.add(name);
          }
        });
    return locks;
  }

  /** Reads a file now; null if it is missing. */
  public @Nullable String load(String name) throws IOException {
    try (InputStream in = source.open(name)) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      if (bytes.length == MAX_BYTES) {
        throw new IOException(name + " is too big");
      }
      return new String(bytes, ISO_8859_1);
    } catch (NoSuchFileException missing) {
      return null;
    }
  }

  /** Reads the files that a value can come from, and no others. */
  GitFiles only(String name) throws IOException {
    GitFiles now = new GitFiles(folder, source);
    now.visit(name, this);
    now.visit(PACKED, this);
    return now;
  }

  /** A name as it stands in the Latin-1 text of a file. */
  public static String encode(String name) {
    return new String(name.getBytes(UTF_8), ISO_8859_1);
  }

  public static String decode(String text) {
    return new String(text.getBytes(ISO_8859_1), UTF_8);
  }

  private @Nullable String text(String name) {
    Entry entry = entries.get(name);
    return entry == null ? null : entry.text;
  }

  private Map<String, String> packedRefs() {
    Map<String, String> refs = new HashMap<>();
    for (String line : Objects.requireNonNullElse(text(PACKED), "").split("\n", -1)) {
      int space = line.indexOf(" refs/");
      if (space > 0) {
        refs.put(decode(line.substring(space + 1)), line.substring(0, space));
      }
    }
    return refs;
  }

  private void list(String prefix, GitFiles earlier) throws IOException {
    boolean unchanged = isUnchangedFolder(prefix, earlier);
    Path path = folder.resolve(prefix);
    String[] names = path.toFile().list();
    if (names == null && Files.exists(path)) {
      throw new AccessDeniedException(path.toString());
    }
    for (String name : names == null ? new String[0] : names) {
      Entry known = unchanged ? earlier.entries.get(prefix + name) : null;
      if (known != null) {
        entries.put(prefix + name, known);
      } else if (!(prefix + name).equals(PACKED)) {
        visit(prefix + name, earlier);
      }
    }
  }

  /**
   * There may be thousands of tags and remote branches. Git moves a ref by renaming a file, so
   * while their folder's time stands, neither they nor their reflogs need a look.
   */
  private boolean isUnchangedFolder(String prefix, GitFiles earlier) throws IOException {
    String refs = prefix.startsWith("logs/") ? prefix.substring("logs/".length()) : prefix;
    if (!refs.startsWith("refs/remotes/") && !refs.startsWith("refs/tags/")) {
      return false;
    }
    try {
      Entry now =
          Entry.of(Files.readAttributes(folder.resolve(refs), BasicFileAttributes.class), null);
      Entry known = earlier.refFolders.get(prefix);
      refFolders.put(prefix, now);
      return known != null && known.settled && known.hasStampOf(now);
    } catch (NoSuchFileException packed) {
      return false;
    }
  }

  private void visit(String name, GitFiles earlier) throws IOException {
    BasicFileAttributes file;
    try {
      file = Files.readAttributes(folder.resolve(name), BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException gone) {
      return;
    }
    String local = GitFileKind.local(name + "/");
    String first = local.substring(0, Math.max(0, local.indexOf('/')));
    if (file.isRegularFile()) {
      add(name, file, earlier.entries.get(name));
    } else if (!file.isDirectory()) {
      unread.add(name);
    } else if (first.equals("modules") && Files.isRegularFile(folder.resolve(name + "/HEAD"))) {
      submodules.add(name);
    } else if (first.isEmpty()
        || FOLDERS.contains(first)
        || first.equals("modules")
        || name.equals("worktrees")) {
      list(name + "/", earlier);
    } else {
      unread.add(name);
    }
  }

  private void add(String name, BasicFileAttributes file, @Nullable Entry known)
      throws IOException {
    Entry entry = Entry.of(file, null);
    GitFileKind kind = GitFileKind.of(name);
    if (known != null && known.settled && known.hasStampOf(entry)) {
      entries.put(name, known);
    } else if (kind.isWork() || kind == GitFileKind.PACKED_REFS || kind == GitFileKind.SETTING) {
      String text = load(name);
      if (text != null) {
        entries.put(name, new Entry(entry.size, entry.time, entry.key, entry.settled, text));
      }
    } else {
      entries.put(name, entry);
    }
  }
}
