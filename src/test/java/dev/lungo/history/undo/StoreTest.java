package dev.lungo.history.undo;

import static dev.lungo.history.undo.UndoFixture.read;
import static dev.lungo.history.undo.UndoFixture.run;
import static dev.lungo.history.undo.UndoFixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.config.Directories;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  private Project project;
  private Path store;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    store = project.home.resolve(".local/share/lungo/undo");
  }

  @Test
  void aRunThatOnlyReadsStoresNothing() throws Exception {
    project.write("a.txt", "a");
    project.play(read("a.txt"), run("ls"));
    assertThat(store).doesNotExist();
  }

  @Test
  @NeedsSandbox
  void isPrivateAndHoldsEqualContentOnce() throws Exception {
    project.write("a.bin", new byte[100_000]);
    project.play(run("cp a.bin b.bin"));
    project.play(run("cp a.bin c.bin"));
    assertThat(files(".pack").stream().mapToLong(File::length).sum()).isBetween(100_000L, 101_000L);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store)))
        .isEqualTo("rwx------");
  }

  @ParameterizedTest
  @ValueSource(strings = {"touch first", "touch first; sleep 60 &"})
  void mayBeDeletedBetweenTurns(String first) throws Exception {
    project.write("a.txt", "one\n");
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn("First", run(first));
      project.sh("rm -r " + store);
      session.turn("Second", run("echo two > a.txt"));
      assertThat(session.text("undo")).contains("restored a.txt");
      assertThat(project.read("a.txt")).isEqualTo("one\n");
    }
  }

  @Test
  void staysUnderItsCapAndUndoesAcrossGenerations() throws Exception {
    project.settings("{\"undo\": {\"maxMegabytes\": 1}}");
    try (UndoFixture session = new UndoFixture(project)) {
      for (int turn = 1; turn <= 10; turn++) {
        session.turn(
            "Turn " + turn, run("(echo " + turn + "; base64 /dev/urandom) | head -c 900000 > big"));
      }
      assertThat(size("")).isLessThan(8 << 20);
      for (int turn = 9; turn >= 7; turn--) {
        session.text("undo");
        assertThat(project.read("big")).startsWith(turn + "\n").hasSize(900_000);
      }
    }
  }

  @Test
  void forgetsWorkspacesThatHaveLongBeenIdle() throws Exception {
    Path old = Files.createDirectories(store.resolve("v1/other-1/100"));
    Files.writeString(old.resolve("a.pack"), "secret");
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(15))));
    project.play(write("a.txt", "a"));
    assertThat(old.getParent()).doesNotExist();
  }

  @Test
  void damageIsReportedBeforeAnyFileIsTouched() throws Exception {
    project.write("z.txt", "original");
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn("Change", run("rm z.txt; touch a.txt"));
      Path pack = files(".pack").get(0).toPath();
      String bytes = Files.readString(pack, StandardCharsets.ISO_8859_1);
      Files.writeString(pack, bytes.replace("original", "ORIGINAL"), StandardCharsets.ISO_8859_1);
      assertThat(session.text("undo")).contains("damaged");
    }
    assertThat(project.root.toFile().list()).containsExactly("a.txt");
  }

  @Test
  void aTornRecordCostsNoOther() throws Exception {
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn("Write", write("a.txt", "a"));
      Files.writeString(
          files(".turn").get(0).toPath(), "\nchange\t/half", StandardOpenOption.APPEND);
      session.text("undo");
      assertThat(project.root).isEmptyDirectory();
      session.text("redo");
    }
    assertThat(project.read("a.txt")).isEqualTo("a");
  }

  @Test
  void withNowhereToSaveNothingChangesUnasked() throws Exception {
    Files.createDirectories(store.getParent());
    Files.writeString(store, "in the way");
    project.write("a.txt", "a");
    ScriptedModel model = project.play(run("rm a.txt"), read("a.txt"), write("a.txt", "b"));
    assertThat(project.read("a.txt")).isEqualTo("a");
    assertThat(model.lastToolResult()).contains("undo cannot save");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("LUNGO_HOME"));
  }

  @Test
  @NeedsSandbox
  void inAHomeDirectoryCommandsThatWriteAskAndEditsAreStillCovered() throws Exception {
    project.environment.put("HOME", project.root.toString());
    project.write("diary.txt", "dear diary");
    try (UndoFixture session = new UndoFixture(project, agent -> agent)) {
      session.turn("Hello");
      assertThat(project.notices()).anyMatch(notice -> notice.contains("home directory"));
      session.turn("Work", run("cat diary.txt"), run("rm diary.txt"), write("note.txt", "n"));
      assertThat(session.model.toolResults().get(0)).contains("dear diary");
      assertThat(session.model.toolResults().get(1)).contains("home directory");
      assertThat(session.text("undo")).contains("deleted  note.txt");
    }
    assertThat(project.read("diary.txt")).isEqualTo("dear diary");
  }

  @Test
  void aSmallChangeToABigFileStoresLittle() throws Exception {
    project.sh("head -c 6000000 /dev/urandom > big; cp big ../original");
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn("Grow", run("echo 1 >> big"), run("(echo 2; cat big) > new; mv new big"));
      assertThat(size(".pack")).isLessThan(8_500_000);
      session.text("undo");
    }
    assertThat(project.root.resolve("big"))
        .hasSameBinaryContentAs(project.root.resolveSibling("original"));
  }

  @Test
  void keepsItsCapWithinOneTurnAndStillUndoesIt() throws Exception {
    project.settings("{\"undo\": {\"maxMegabytes\": 1}}");
    project.write("db", "rows");
    ScriptedModel.Step[] steps = new ScriptedModel.Step[12];
    Arrays.setAll(
        steps, at -> run("head -c 90000" + at % 10 + " /dev/urandom > db; echo " + at + " > n"));
    try (UndoFixture session = new UndoFixture(project)) {
      session.turn("Churn", steps);
      assertThat(size(".pack")).isLessThan(4 << 20);
      assertThat(session.text("undo")).contains("restored db", "deleted  n");
    }
    assertThat(project.read("db")).isEqualTo("rows");
  }

  @Test
  void whatTheFirstReleaseStoredIsStillUndoneAndRedone() throws Exception {
    unpack("v1");
    project.sh("find . -type f -exec chmod 644 {} +; chmod 755 new");
    project.play(write("today.txt", "in the new format"));
    UndoHistory history = UndoFixture.history(project);
    assertThat(history.undo(UndoRequest.CAREFUL).text()).contains("deleted  today.txt");
    var stored = TreeFixture.describe(project.root);

    assertThat(history.undo(UndoRequest.CAREFUL).text()).contains("Change", "restored big.csv");
    assertThat(project.sh("cat link b.txt; wc -c < big.csv")).isEqualTo("one\ntwo\n800000\n");
    assertThat(history.undo(UndoRequest.CAREFUL).text()).containsPattern("only copy.*app.log.gz");
    history.redo(UndoRequest.CAREFUL);
    history.redo(UndoRequest.CAREFUL);
    assertThat(TreeFixture.describe(project.root)).isEqualTo(stored);
    history.redo(UndoRequest.CAREFUL);
    history.redo(UndoRequest.CAREFUL); // The release itself had undone this turn.
    assertThat(project.read("d.txt")).isEqualTo("four\n");
  }

  @Test
  void whatVersionTwoStoredBeforeItKnewOfGitIsStillUndoneAndRedone() throws Exception {
    unpack("v2");
    project.sh("chmod 644 *");
    UndoHistory history = UndoFixture.history(project);

    assertThat(history.undo(UndoRequest.CAREFUL).text())
        .contains("restored a.txt", "deleted  b.txt");
    assertThat(project.read("a.txt")).isEqualTo("one\n");
    history.redo(UndoRequest.CAREFUL);
    history.redo(UndoRequest.CAREFUL); // That version itself had undone this turn.
    assertThat(project.sh("cat a.txt b.txt c.txt")).isEqualTo("two\nnew\nthree\n");
  }

  /** Puts in place a store that an earlier lungo wrote, and the workspace as that left it. */
  private void unpack(String version) throws IOException {
    long minute = TimeUnit.MILLISECONDS.toMinutes(System.currentTimeMillis());
    Path generation =
        store.resolve(version + "/" + Directories.nameFor(project.root) + "/" + minute);
    Files.createDirectories(generation);
    try (var zip =
        new ZipInputStream(getClass().getResourceAsStream("store-" + version + ".zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        String[] name = entry.getName().split("/", 2);
        if (name[0].equals("workspace")) {
          project.write(name[1], zip.readAllBytes());
        } else {
          String bytes = new String(zip.readAllBytes(), StandardCharsets.ISO_8859_1);
          Files.writeString(
              generation.resolve(name[1]),
              bytes.replace("WORKSPACE", project.root.toString()),
              StandardCharsets.ISO_8859_1);
        }
      }
    }
  }

  private long size(String suffix) throws IOException {
    return files(suffix).stream().mapToLong(File::length).sum();
  }

  @Test
  void manyAgentsShareIt() throws Exception {
    List<CompletableFuture<Void>> agents = new ArrayList<>();
    for (int at = 0; at < 20; at++) {
      String name = at + ".txt";
      project.write(name, "old " + name);
      agents.add(
          CompletableFuture.runAsync(
              () -> {
                try (UndoFixture session = new UndoFixture(project)) {
                  session.turn("Write", read(name), write(name, "new"));
                  assertThat(session.text("undo")).contains("restored " + name);
                }
              },
              work -> new Thread(work).start()));
    }
    agents.forEach(CompletableFuture::join);
    for (int at = 0; at < 20; at++) {
      assertThat(project.read(at + ".txt")).isEqualTo("old " + at + ".txt");
    }
  }

  private List<File> files(String suffix) throws IOException {
    try (Stream<Path> paths = Files.walk(store)) {
      return paths
          .map(Path::toFile)
          .filter(file -> file.isFile() && file.getName().endsWith(suffix))
          .toList();
    }
  }

  @Test
  void anEarlierVersionChangesNeitherTheIdNorTheBytesOfABigFile(@TempDir Path folder)
      throws Exception {
    byte[] old = new byte[3_000_000];
    new Random(1).nextBytes(old);
    byte[] patched = old.clone();
    patched[1_500_000]++;
    try (BlobStore blobs = new BlobStore(folder, null, Long.MAX_VALUE)) {
      String earlier = blobs.put(old);
      for (byte[] now :
          List.of(
              patched,
              Arrays.copyOf(old, 3_200_000),
              Arrays.copyOf(old, 2_000_000),
              Arrays.copyOfRange(old, 7, old.length))) {
        String id =
            blobs.save(() -> new ByteArrayInputStream(now), now.length, earlier).orElseThrow();
        assertThat(blobs.get(id)).isEqualTo(now);
        assertThat(id).isEqualTo(blobs.put(now));
      }
    }
  }

  @Test
  void aBigReplacedVersionMovesToTheNextGeneration(@TempDir Path folder) throws Exception {
    byte[] bytes = new byte[20 << 20];
    bytes[bytes.length / 2] = 1;
    Path old = Files.createDirectories(folder.resolve("v2/w/1"));
    var log =
        new ReplacedVersions(
            new SnapshotStore(folder, "w", new UndoLimits(10, 100 << 20, Duration.ofDays(1))));
    try (BlobStore blobs = new BlobStore(old, null, Long.MAX_VALUE)) {
      PathState state = new PathState(PathState.Kind.FILE, 0644, blobs.put(bytes));
      log.add(
          "undo",
          List.of(
              new PathChange(folder.resolve("big"), state, PathState.ABSENT, PathChange.By.TOOL)));
    }
    Path fresh = Files.createDirectories(old.resolveSibling("2"));
    log.carryOver(old, fresh);
    try (BlobStore blobs = new BlobStore(fresh, null, 0)) {
      assertThat(Arrays.mismatch(blobs.get(log.all().get(1).state().id()), bytes)).isEqualTo(-1);
    }
  }
}
