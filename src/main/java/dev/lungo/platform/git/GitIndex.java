package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.files.Workspace;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tells which files git tracks, since ignore rules do not apply to those. Each repository's index
 * file is parsed on first use. Git is not started, so nothing that the repository configures can
 * run.
 */
public final class GitIndex {

  private final ParsedFiles<List<byte[]>> sha1;
  private final ParsedFiles<List<byte[]>> sha256;

  /** The sorted names in each index file of a repository. A split index has several files. */
  private final Map<Path, List<List<byte[]>>> indexes = new HashMap<>();

  /** The repository of each folder that has been asked about. */
  private final Map<Path, Path> tops = new HashMap<>();

  public GitIndex() {
    this(
        new ParsedFiles<>(bytes -> parse(bytes, 20)), new ParsedFiles<>(bytes -> parse(bytes, 32)));
  }

  private GitIndex(ParsedFiles<List<byte[]>> sha1, ParsedFiles<List<byte[]>> sha256) {
    this.sha1 = sha1;
    this.sha256 = sha256;
  }

  /** Whether a folder is in a repository of some thousands of files, judged by the index's size. */
  public static boolean isLarge(Path folder) {
    return Checkouts.topOf(folder)
        .filter(top -> GitRepository.gitFolder(top).resolve("index").toFile().length() > 200_000)
        .isPresent();
  }

  /** A view of the repositories as they are now. It parses only the files that have changed. */
  public GitIndex refreshed() {
    return new GitIndex(sha1, sha256);
  }

  /** Whether a path is a tracked file, or a folder with one below it. */
  public synchronized boolean tracks(Path path) {
    Path folder = Objects.requireNonNullElse(path.getParent(), path);
    Path top = tops.computeIfAbsent(folder, each -> Checkouts.topOf(each).orElse(each));
    String name = Workspace.slashed(top.relativize(path));
    byte[] below = (name + "/").getBytes(UTF_8);
    for (List<byte[]> names : indexes.computeIfAbsent(top, this::read)) {
      int found = Collections.binarySearch(names, below, Arrays::compareUnsigned);
      int next = found < 0 ? -found - 1 : found;
      if ((next < names.size() && startsWith(names.get(next), below))
          || Collections.binarySearch(names, name.getBytes(UTF_8), Arrays::compareUnsigned) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWith(byte[] name, byte[] start) {
    return name.length >= start.length
        && Arrays.equals(name, 0, start.length, start, 0, start.length);
  }

  private List<List<byte[]>> read(Path top) {
    ParsedFiles<List<byte[]>> parser = IndexFile.hashBytes(top) == 32 ? sha256 : sha1;
    List<List<byte[]>> parts = new ArrayList<>();
    File[] files = GitRepository.gitFolder(top).toFile().listFiles();
    for (File file : Objects.requireNonNullElse(files, new File[0])) {
      if (file.getName().equals("index") || file.getName().startsWith("sharedindex.")) {
        parts.add(Objects.requireNonNullElse(parser.get(file.toPath()), List.of()));
      }
    }
    return parts;
  }

  private static List<byte[]> parse(byte[] index, int hashBytes) {
    try {
      return IndexFile.parse(index, hashBytes).entries().stream()
          .map(IndexFile.Entry::name)
          .toList();
    } catch (IndexOutOfBoundsException damaged) {
      return List.of(); // Without the index, the ignore rules alone decide.
    }
  }
}
