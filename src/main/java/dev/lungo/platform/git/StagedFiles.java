package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The entries of git's index, to compare, merge and write. Names and bytes are Latin-1 text. The
 * optional extensions are caches, and are not written.
 */
public final class StagedFiles {
  private static final int SIGNATURE = 0x44495243; // "DIRC"
  private static final int SPARSE = 0x73646972; // "sdir"
  private static final int STAT_BYTES = 40;
  private static final int MTIME_AT = 8;
  private static final int MODE_AT = 24;
  private static final int EXTENDED_FLAG = 0x4000;
  private static final int NAME_LENGTH_MASK = 0xFFF;
  private static final int SUBMODULE_MODE = 0160000;

  /** Each entry's bytes up to its name. The key is the name, a NUL and the stage. */
  private final NavigableMap<String, byte[]> entries = new TreeMap<>();

  private final int hashBytes;
  private boolean sparse;

  private StagedFiles(int hashBytes) {
    this.hashBytes = hashBytes;
  }

  /** Null is an index with no entries. A split index cannot be read. */
  public static StagedFiles parse(@Nullable String text) throws IOException {
    if (text == null) {
      return new StagedFiles(0);
    }
    byte[] bytes = text.getBytes(ISO_8859_1);
    for (int hashBytes : List.of(20, 32)) { // Only one of the two can fit the file's length.
      StagedFiles index = new StagedFiles(hashBytes);
      try {
        if (index.read(bytes)) {
          return index;
        }
      } catch (IndexOutOfBoundsException misfit) {
        // The other hash may fit.
      }
    }
    throw new IOException("git's index is damaged, or split");
  }

  /** Whether both stage the same things. The times and sizes of the files do not count. */
  public static boolean same(@Nullable String one, @Nullable String other) {
    try {
      return Objects.equals(one, other) || parse(one).differences(parse(other)).isEmpty();
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** The names that the two stage differently. */
  public SortedSet<String> differences(StagedFiles other) {
    SortedSet<String> names = new TreeSet<>();
    for (StagedFiles side : List.of(this, other)) {
      for (String key : side.entries.keySet()) {
        if (!isSame(entries.get(key), other.entries.get(key))) {
          names.add(name(key));
        }
      }
    }
    return names;
  }

  /**
   * Applies to this index what changed between two others. Empty if this one has something else
   * again for one of those names.
   */
  Optional<StagedFiles> merge(StagedFiles before, StagedFiles after) {
    SortedSet<String> theirs = differences(before);
    if (theirs.isEmpty()) {
      return Optional.of(after);
    }
    SortedSet<String> wanted = before.differences(after);
    SortedSet<String> missing = differences(after);
    StagedFiles merged = new StagedFiles(Math.max(hashBytes, after.hashBytes));
    merged.sparse = sparse || after.sparse;
    merged.entries.putAll(entries);
    for (String name : wanted) {
      if (theirs.contains(name) && missing.contains(name)) {
        return Optional.empty();
      }
      merged.stages(name).clear();
      merged.entries.putAll(after.stages(name));
    }
    for (String name : wanted) { // A name cannot be both a file and a folder.
      if (!merged.stages(name).isEmpty() && merged.collides(name)) {
        return Optional.empty();
      }
    }
    return Optional.of(merged);
  }

  /** The objects that these names stage. A submodule's commit is in another repository. */
  Set<String> objects(Set<String> names) {
    Set<String> ids = new HashSet<>();
    for (String name : names) {
      for (byte[] entry : stages(name).values()) {
        if (number(entry, MODE_AT) != SUBMODULE_MODE) {
          ids.add(HexFormat.of().formatHex(entry, STAT_BYTES, STAT_BYTES + hashBytes));
        }
      }
    }
    return ids;
  }

  /** Whether the name is staged as a repository of its own. */
  public boolean isSubmodule(String name) {
    return stages(name).values().stream().anyMatch(e -> number(e, MODE_AT) == SUBMODULE_MODE);
  }

  /**
   * Git trusts an entry's size and time only if the index is newer than the file. So an index that
   * is made from two must not seem newer than either.
   */
  static FileTime timeOfIndex(@Nullable String one, String other) throws IOException {
    long newest = Math.min(parse(one).newestFile(), parse(other).newestFile());
    return FileTime.from(Math.max(1, Math.min(newest, Instant.now().getEpochSecond())), SECONDS);
  }

  /** When the newest file was modified, in seconds; the largest number if there is none. */
  private long newestFile() {
    return entries.values().stream()
        .mapToLong(entry -> Integer.toUnsignedLong(number(entry, MTIME_AT)))
        .max()
        .orElse(Long.MAX_VALUE);
  }

  /** The file's bytes, in version 2 or 3. Null for an index that was never a file. */
  @Nullable String text() throws IOException {
    if (hashBytes == 0) {
      return null;
    }
    boolean extended =
        entries.values().stream().anyMatch(e -> e.length > STAT_BYTES + hashBytes + 2);
    ByteBuffer header = ByteBuffer.allocate(12);
    header.putInt(SIGNATURE).putInt(extended ? 3 : 2).putInt(entries.size());
    StringBuilder text = new StringBuilder(new String(header.array(), ISO_8859_1));
    entries.forEach(
        (key, entry) -> {
          String whole = new String(entry, ISO_8859_1) + name(key);
          text.append(whole).append("\0".repeat(8 - whole.length() % 8));
        });
    text.append(sparse ? "sdir\0\0\0\0" : "");
    byte[] checksum = digest(hashBytes).digest(text.toString().getBytes(ISO_8859_1));
    return text.append(new String(checksum, ISO_8859_1)).toString();
  }

  /** The hash function of a repository whose ids have this many bytes. */
  public static MessageDigest digest(int hashBytes) throws IOException {
    try {
      return MessageDigest.getInstance(hashBytes == 20 ? "SHA-1" : "SHA-256");
    } catch (NoSuchAlgorithmException missing) {
      throw new IOException(missing);
    }
  }

  private boolean read(byte[] bytes) {
    IndexFile file = IndexFile.parse(bytes, hashBytes);
    for (IndexFile.Entry entry : file.entries()) {
      int flags = entry.index().getShort(entry.at() + STAT_BYTES + hashBytes);
      String name = new String(entry.name(), ISO_8859_1);
      if (name.contains("\0")
          || (flags & NAME_LENGTH_MASK) != Math.min(name.length(), NAME_LENGTH_MASK)) {
        return false;
      }
      int end = entry.at() + STAT_BYTES + hashBytes + ((flags & EXTENDED_FLAG) == 0 ? 2 : 4);
      entries.put(name + '\0' + (flags >> 12 & 3), Arrays.copyOfRange(bytes, entry.at(), end));
    }
    ByteBuffer rest = file.extensions();
    long at = 0;
    while (at < rest.limit() - hashBytes) {
      int signature = rest.getInt((int) at);
      sparse |= signature == SPARSE;
      if (signature != SPARSE && !Character.isUpperCase(signature >>> 24)) {
        return false; // One that begins with a capital letter is optional.
      }
      at += 8 + Integer.toUnsignedLong(rest.getInt((int) at + 4));
    }
    return number(bytes, 0) == SIGNATURE && at == rest.limit() - hashBytes;
  }

  private Map<String, byte[]> stages(String name) {
    return entries.subMap(name + '\0', name + '\1');
  }

  private boolean collides(String name) {
    for (int slash = name.indexOf('/'); slash > 0; slash = name.indexOf('/', slash + 1)) {
      if (!stages(name.substring(0, slash)).isEmpty()) {
        return true;
      }
    }
    return !entries.subMap(name + '/', name + '0').isEmpty();
  }

  private static boolean isSame(byte @Nullable [] one, byte @Nullable [] other) {
    return one != null
        && other != null
        && number(one, MODE_AT) == number(other, MODE_AT)
        && Arrays.equals(one, STAT_BYTES, one.length, other, STAT_BYTES, other.length);
  }

  private static int number(byte[] entry, int at) {
    return ByteBuffer.wrap(entry).getInt(at);
  }

  private static String name(String key) {
    return key.substring(0, key.length() - 2);
  }
}
