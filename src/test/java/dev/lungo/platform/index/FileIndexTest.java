package dev.lungo.platform.index;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileIndexTest {
  private Path root;
  private Path outside;
  private FileIndex index;

  @BeforeEach
  void createTree(@TempDir Path temporary) throws IOException {
    root = Files.createDirectories(temporary.toRealPath().resolve("above/root"));
    outside = Files.createDirectory(temporary.resolve("outside"));
    for (String name : List.of("a/one", "a/b/two", "a-b/three", "c/four")) {
      write(root.resolve(name), name);
    }
    index = watching(Integer.MAX_VALUE);
  }

  @AfterEach
  void closeIndex() {
    index.close();
  }

  @ParameterizedTest
  @CsvSource({"1,1000", "2,1000", "3,1000", "4,1000", "5,3", "6,3"})
  void agreesWithAFreshScanAfterAnyChanges(long seed, int maxWatches) throws IOException {
    index = watching(maxWatches);
    Random random = new Random(seed);
    for (int round = 0; round < 150; round++) {
      for (int left = 1 + random.nextInt(4); left > 0; left--) {
        change(random);
      }
      assertAgrees();
    }
  }

  @Test
  void readsAgainOnlyTheFolderThatChanged() throws IOException {
    assumeWatched();
    FolderListing untouched = index.list(root.resolve("a"));
    FolderListing touched = index.list(root.resolve("a/b"));
    Files.writeString(root.resolve("a/b/two"), "more", APPEND);
    index.sync();

    assertThat(index.list(root.resolve("a"))).isSameAs(untouched);
    assertThat(index.list(root.resolve("a/b"))).isNotSameAs(touched);
  }

  @Test
  void changedFoldersAreTheNewTheChangedTheMovedAndTheUnwatched() throws IOException {
    assumeWatched();
    ChangedFolders<Path> folders = new ChangedFolders<>();
    Stream.of("a", "a/b", "a-b", "c").map(root::resolve).forEach(folders::add);
    folders.add(outside);
    assertThat(visit(folders)).hasSize(5);
    assertThat(visit(folders)).containsExactly(outside);

    folders.remove(outside);
    write(root.resolve("c/five"), "five");
    assertThat(visit(folders)).containsExactly(root.resolve("c"));

    Files.move(root.resolve("a"), outside.resolve("a"));
    assertThat(visit(folders)).containsExactlyInAnyOrder(root.resolve("a"), root.resolve("a/b"));

    index.close();
    assertThat(visit(folders)).hasSize(4);
  }

  private List<Path> visit(ChangedFolders<Path> folders) {
    index.sync();
    List<Path> visited = new ArrayList<>();
    folders.visit(
        folder -> {
          visited.add(folder);
          return index.listIfWatched(folder);
        });
    return visited;
  }

  @Test
  void smallTreeIsNotWatched() throws IOException {
    try (FileIndex small = new FileIndex(() -> List.of(root))) {
      scan(small, root, new TreeMap<>());
      assertThat(small.list(root).isWatched()).isFalse();
    }
  }

  @Test
  void folderReplacedAmongMoreEventsThanAreKeptIsSeen() throws IOException {
    assertAgrees();
    for (int n = 0; n < 600; n++) {
      write(root.resolve("many" + n), "");
    }
    Files.move(root.resolve("a"), outside.resolve("a"));
    write(root.resolve("a/b/other"), "other");
    assertAgrees();
  }

  @Test
  void rootReplacedFromAboveIsSeen() throws IOException {
    assertAgrees();
    Files.move(root.getParent(), outside.resolve("moved"));
    write(root.resolve("a/new"), "new");
    assertAgrees();
  }

  @Test
  void writeThroughAnotherNameIsSeen() throws IOException {
    Path other = Files.createLink(outside.resolve("other"), root.resolve("a/one"));
    assertAgrees();
    Files.writeString(other, "more", APPEND);
    assertAgrees();
  }

  @Test
  void recheckFindsWhatGaveNoEvent() throws IOException {
    assertAgrees();
    Files.writeString(Files.createLink(outside.resolve("x"), root.resolve("a/one")), "!", APPEND);
    try (FileChannel file = FileChannel.open(root.resolve("c/four"), READ, WRITE)) {
      file.map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte) '!');
    }
    index.recheck();
    assertAgrees();
  }

  @Test
  void interruptedSyncMissesNothing() throws IOException {
    assertAgrees();
    write(root.resolve("a/new"), "new");
    Thread.currentThread().interrupt();
    index.sync();
    assertThat(Thread.interrupted()).isTrue();
    assertAgrees();
  }

  private FileIndex watching(int maxWatches) throws IOException {
    var watching = new FileIndex(() -> List.of(root), 0, maxWatches);
    watching.list(root); // That makes the tree count as large.
    return watching;
  }

  private void assumeWatched() throws IOException {
    assumeTrue(index.list(root).isWatched(), "this file system gives no events");
  }

  private void assertAgrees() throws IOException {
    index.sync();
    assertThat(scan(index, root, new TreeMap<>()))
        .isEqualTo(scan(FileIndex.unwatched(), root, new TreeMap<>()));
  }

  private static Map<Path, Object> scan(FileIndex index, Path folder, Map<Path, Object> found)
      throws IOException {
    FolderListing listing = index.list(folder);
    for (int at = 0; at < listing.paths().size(); at++) {
      Path path = listing.paths().get(at);
      PathStat stat = listing.stat(at);
      found.put(path, stat.type() == PathStat.FOLDER ? stat.mode() : stat);
      if (stat.type() == PathStat.FOLDER) {
        scan(index, path, found);
      }
    }
    return found;
  }

  private void change(Random random) throws IOException {
    Path one = anyPath(random);
    Path other = anyPath(random);
    try {
      switch (random.nextInt(9)) {
        case 0, 1, 2 -> write(one, "x".repeat(random.nextInt(50)));
        case 3 -> delete(one);
        case 4, 5 -> Files.move(one, other);
        case 6 -> Files.createSymbolicLink(one, outside.resolve("nowhere"));
        case 7 -> {
          String mode = random.nextBoolean() ? "rwx------" : "rwxr-x---";
          Files.setPosixFilePermissions(one, PosixFilePermissions.fromString(mode));
        }
        default -> { // A swap, which leaves both names in place.
          delete(outside.resolve("swap"));
          Files.move(one, outside.resolve("swap"));
          Files.move(other, one);
          Files.move(outside.resolve("swap"), other);
        }
      }
    } catch (FileSystemException impossibleHere) {
      assertThat(root).exists();
    }
  }

  private Path anyPath(Random random) {
    Path path = random.nextInt(5) == 0 ? outside : root;
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      path = path.resolve(List.of("a", "b", "a-b").get(random.nextInt(3)));
    }
    return path;
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static void delete(Path top) throws IOException {
    if (Files.exists(top, NOFOLLOW_LINKS)) {
      try (Stream<Path> paths = Files.walk(top)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
