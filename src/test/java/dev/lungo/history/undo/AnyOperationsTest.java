package dev.lungo.history.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Ids;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class AnyOperationsTest {
  enum Verb {
    WRITE,
    APPEND,
    DELETE,
    MOVE,
    FOLDER,
    LINK,
    CHMOD
  }

  /** Few names, so that operations meet: a file replaces a folder, a folder a link. */
  record Operation(Verb verb, String path, String other, byte[] bytes, int mode) {
    void apply(Path root) {
      Path file = root.resolve(path);
      try {
        switch (verb) {
          case WRITE ->
              Files.write(
                  Files.createDirectories(file.getParent()).resolve(file.getFileName()), bytes);
          case APPEND -> Files.write(file, bytes, StandardOpenOption.APPEND);
          case DELETE -> delete(file);
          case MOVE -> Files.move(file, root.resolve(other), StandardCopyOption.ATOMIC_MOVE);
          case FOLDER -> Files.createDirectories(file);
          case LINK -> Files.createSymbolicLink(file, Path.of(other));
          case CHMOD ->
              Files.setAttribute(file, "unix:mode", mode | (Files.isDirectory(file) ? 0700 : 0400));
        }
      } catch (IOException impossibleHere) {
        // Such as a write below a file. A command that fails is a fair case too.
      }
    }
  }

  @Provide
  Arbitrary<List<Operation>> operations() {
    Arbitrary<String> paths =
        Arbitraries.of("a", "b", "é c")
            .list()
            .ofMinSize(1)
            .ofMaxSize(3)
            .map(names -> String.join("/", names));
    return Combinators.combine(
            Arbitraries.of(Verb.class),
            paths,
            paths,
            Arbitraries.of((byte) 0, (byte) '\n', (byte) '\r', (byte) 'x', (byte) 0xE9)
                .array(byte[].class)
                .ofMaxSize(6),
            Arbitraries.of(0, 0200, 0244, 0355))
        .as(Operation::new)
        .list()
        .ofMaxSize(15);
  }

  @Provide
  Arbitrary<List<List<Operation>>> turns() {
    return operations().list().ofMinSize(1).ofMaxSize(4);
  }

  @Property(seed = "1", tries = 150)
  void undoAndRedoRestoreEveryByte(
      @ForAll("operations") List<Operation> start, @ForAll("turns") List<List<Operation>> turns)
      throws Exception {
    Path temporary = Files.createTempDirectory("lungo-undo").toRealPath();
    try {
      Path root = Files.createDirectory(temporary.resolve("project"));
      start.forEach(operation -> operation.apply(root));
      SnapshotScope scope =
          new SnapshotScope(
              new Workspace(root, List.of()), temporary.resolve("home"), List.of(), Map.of());
      SnapshotStore store =
          new SnapshotStore(
              temporary.resolve("store"),
              "project",
              new UndoLimits(1000, 1 << 20, Duration.ofDays(1)));
      List<Map<String, String>> states =
          play(turns, root, new ChangeRecorder(scope, store, () -> false));
      UndoHistory history = new UndoHistory(scope, store, turn -> true);

      for (int at = states.size() - 2; at >= 0; at--) {
        assertThat(history.undo(UndoRequest.CAREFUL).result()).isEqualTo(UndoReport.Result.DONE);
        assertThat(TreeFixture.describe(root)).isEqualTo(states.get(at));
      }
      for (Map<String, String> state : states.subList(1, states.size())) {
        history.redo(UndoRequest.CAREFUL);
        assertThat(TreeFixture.describe(root)).isEqualTo(state);
      }
      history.undoAll(UndoRequest.CAREFUL);
      assertThat(TreeFixture.describe(root)).isEqualTo(states.get(0));
    } finally {
      delete(temporary);
    }
  }

  /**
   * The tree at the start, and after each turn that changed it. A command is up to 3 operations.
   */
  private static List<Map<String, String>> play(
      List<List<Operation>> turns, Path root, ChangeRecorder recorder) throws Exception {
    List<Map<String, String>> states = new ArrayList<>(List.of(TreeFixture.describe(root)));
    for (List<Operation> turn : turns) {
      recorder.open(Ids.next(), "turn");
      for (int at = 0; at < turn.size(); at += 3) {
        recorder.gaps(recorder.snapshot().get());
        recorder.beforeCommand(true);
        turn.subList(at, Math.min(at + 3, turn.size())).forEach(operation -> operation.apply(root));
        recorder.afterCommand(List.of());
      }
      recorder.finish();
      if (!TreeFixture.describe(root).equals(states.get(states.size() - 1))) {
        states.add(TreeFixture.describe(root));
      }
    }
    recorder.close();
    return states;
  }

  private static void delete(Path path) throws IOException {
    try (Stream<Path> paths = Files.walk(path)) {
      for (Path inner : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(inner);
      }
    }
  }
}
