package dev.lungo.history.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.Effect;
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
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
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
    CHMOD,
    /** Git works in a nested repository, whose history undo must restore too. */
    COMMIT,
    /** Another thread edits a file through the recorder, as a subagent does. */
    EDIT
  }

  /** Few names, so that operations meet: a file replaces a folder, a folder a link. */
  record Operation(Verb verb, String path, String other, byte[] bytes, int mode) {
    void apply(Path root) {
      Path file = root.resolve(path);
      try {
        switch (verb) {
          case COMMIT -> commit(root.resolve("ignored/repository"), bytes);
          case EDIT -> {}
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
        Arbitraries.of("a", "ignored", "é c")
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

  @Property(seed = "1", tries = 60)
  void undoAndRedoRestoreEveryByte(
      @ForAll("operations") List<Operation> start, @ForAll("turns") List<List<Operation>> turns)
      throws Exception {
    Path temporary = Files.createTempDirectory("lungo-undo").toRealPath();
    try {
      Path root = Files.createDirectory(temporary.resolve("project"));
      Files.writeString(root.resolve(".gitignore"), "ignored\n");
      Files.createDirectories(root.resolve("ignored"));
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
        assertThat(describe(root)).isEqualTo(states.get(at));
      }
      for (Map<String, String> state : states.subList(1, states.size())) {
        history.redo(UndoRequest.CAREFUL);
        assertThat(describe(root)).isEqualTo(state);
      }
      history.undoAll(UndoRequest.CAREFUL);
      assertThat(describe(root)).isEqualTo(states.get(0));
    } finally {
      delete(temporary);
    }
  }

  /**
   * The tree at the start, and after each turn that changed it. A command is up to 3 operations.
   */
  private static List<Map<String, String>> play(
      List<List<Operation>> turns, Path root, ChangeRecorder recorder) throws Exception {
    List<Map<String, String>> states = new ArrayList<>(List.of(describe(root)));
    for (List<Operation> turn : turns) {
      recorder.open(Ids.next(), "turn");
      for (int at = 0; at < turn.size(); at += 3) {
        recorder.gaps(recorder.snapshot().get());
        recorder.beforeCommand(true, false);
        List<Operation> command = turn.subList(at, Math.min(at + 3, turn.size()));
        List<Future<Object>> edits = startEdits(command, root, recorder);
        command.forEach(operation -> operation.apply(root));
        for (Future<Object> edit : edits) {
          edit.get();
        }
        recorder.afterCommand(List.of());
      }
      recorder.finish();
      if (!describe(root).equals(states.get(states.size() - 1))) {
        states.add(describe(root));
      }
    }
    recorder.close();
    return states;
  }

  /** Starts the edits among some operations, each on a thread of its own. */
  private static List<Future<Object>> startEdits(
      List<Operation> operations, Path root, ChangeRecorder recorder) throws IOException {
    Workspace workspace = new Workspace(root, List.of());
    List<Future<Object>> edits = new ArrayList<>();
    for (Operation operation : operations) {
      Path file = root.resolve("edited-" + edits.size());
      if (operation.verb() == Verb.EDIT) {
        FutureTask<Object> edit =
            new FutureTask<>(
                () -> {
                  Effect.Edit planned = workspace.planWrite(file, operation.bytes());
                  return recorder.edit(
                      planned,
                      () -> {
                        workspace.apply(planned);
                        return file;
                      });
                });
        new Thread(edit).start();
        edits.add(edit);
      }
    }
    return edits;
  }

  private static void commit(Path repository, byte[] bytes) throws IOException {
    Files.write(Files.createDirectories(repository).resolve("file"), bytes);
    String script =
        "git init -q --template= && git add file && git -c user.name=a -c user.email=a@b"
            + " -c maintenance.auto=false commit -q --allow-empty -m more";
    ProcessBuilder git = new ProcessBuilder("sh", "-c", script).directory(repository.toFile());
    git.start().onExit().join();
  }

  /** Undo keeps the objects of a repository that stays, since later commits may need them. */
  private static Map<String, String> describe(Path root) throws IOException {
    Map<String, String> tree = TreeFixture.describe(root);
    tree.keySet().removeIf(path -> path.contains(".git/objects/"));
    return tree;
  }

  private static void delete(Path path) throws IOException {
    try (Stream<Path> paths = Files.walk(path)) {
      for (Path inner : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(inner);
      }
    }
  }
}
