package dev.lungo.history.undo;

import dev.lungo.conversation.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A snapshot's list of paths on disk, which is updated by appending. After a crash it says what the
 * files were like before the last command. It also saves the next process from reading unchanged
 * files again.
 */
final class SnapshotManifest {
  private final Path file;
  private final RecordLines pending = new RecordLines();

  /** What was at a path when its {@link FileStat#stamp} was this. */
  record Seen(long stamp, PathState state) {}

  SnapshotManifest(Path generation) {
    file = generation.resolve(Ids.next() + ".manifest");
  }

  /** The manifest that the last process to end left for the next. */
  static Path shared(Path generation) {
    return generation.resolve("manifest");
  }

  static Map<Path, Seen> read(Path file) throws IOException {
    Map<Path, Seen> paths = new HashMap<>();
    RecordLines.read(
        file,
        fields ->
            paths.put(
                RecordLines.path(fields[0]),
                new Seen(Long.parseLong(fields[1]), PathState.parse(fields[2]))));
    return paths;
  }

  Path file() {
    return file;
  }

  void note(Path path, long stamp, PathState state) {
    pending.add(path, stamp, state);
  }

  void flush() throws IOException {
    pending.appendTo(file);
  }

  void share() throws IOException {
    if (Files.exists(file)) {
      Path generation = Objects.requireNonNull(file.getParent());
      Files.move(file, shared(generation), StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
