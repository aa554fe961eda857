package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells which files git tracks, since ignore rules do not apply to those. Each repository's index
 * file is parsed on first use. Git is not started, so nothing that the repository configures can
 * run.
 */
public final class GitIndex {
  private static final int SIGNATURE = 0x44495243; // "DIRC"
  private static final int STAT_BYTES = 40;
  private static final int EXTENDED_FLAG = 0x4000;
  private static final long MOST_BYTES = 256 << 20;

  private final Map<Path, NavigableSet<String>> indexes = new HashMap<>();

  /** Whether a path is a tracked file, or a folder with one below it. */
  public synchronized boolean tracks(Path path) {
    Path top = GitRepository.find(Objects.requireNonNullElse(path.getParent(), path)).orElse(null);
    if (top == null) {
      return false;
    }
    NavigableSet<String> names = indexes.computeIfAbsent(top, GitIndex::read);
    String name = Workspace.slashed(top.relativize(path));
    String next = names.ceiling(name + "/");
    return names.contains(name) || (next != null && next.startsWith(name + "/"));
  }

  private static NavigableSet<String> read(Path top) {
    int hashBytes = 20;
    for (String line : GitRepository.lines(GitRepository.commonFolder(top).resolve("config"))) {
      hashBytes = line.strip().equalsIgnoreCase("objectFormat = sha256") ? 32 : hashBytes;
    }
    NavigableSet<String> names = new TreeSet<>();
    File[] files = GitRepository.gitFolder(top).toFile().listFiles();
    for (File file : Objects.requireNonNullElse(files, new File[0])) {
      boolean index = file.getName().equals("index") || file.getName().startsWith("sharedindex.");
      try {
        if (index && file.isFile() && file.length() <= MOST_BYTES) {
          parse(ByteBuffer.wrap(Files.readAllBytes(file.toPath())), hashBytes, names);
        }
      } catch (IOException | IndexOutOfBoundsException damaged) {
        // Without the index, the ignore rules alone decide.
      }
    }
    return names;
  }

  /**
   * Adds the names in an index file. Version 4 stores a name as the number of bytes to drop from
   * the end of the previous name, and the bytes to append. Earlier versions store the whole name
   * and pad the entry to a multiple of eight bytes.
   */
  private static void parse(ByteBuffer index, int hashBytes, Set<String> names) {
    boolean compressed = index.getInt(4) == 4;
    byte[] name = new byte[0];
    int at = 12;
    for (int left = index.getInt(0) == SIGNATURE ? index.getInt(8) : 0; left > 0; left--) {
      int entry = at;
      at += STAT_BYTES + hashBytes;
      at += (index.getShort(at) & EXTENDED_FLAG) == 0 ? 2 : 4;
      int kept = 0;
      if (compressed) {
        int dropped = index.get(at) & 0x7F;
        while (index.get(at++) < 0) {
          dropped = ((dropped + 1) << 7) | (index.get(at) & 0x7F);
        }
        kept = Objects.checkIndex(name.length - dropped, name.length + 1);
      }
      int end = at;
      while (index.get(end) != 0) {
        end++;
      }
      name = Arrays.copyOf(name, kept + end - at);
      index.get(at, name, kept, end - at);
      names.add(new String(name, UTF_8));
      at = compressed ? end + 1 : entry + ((end - entry + 8) & ~7);
    }
  }
}
