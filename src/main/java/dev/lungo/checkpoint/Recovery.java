package dev.lungo.checkpoint;

import dev.lungo.conversation.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/** Completes the journal of a turn whose process died while a command ran. */
final class Recovery {
  private Recovery() {}

  /**
   * Compares the files with the manifest from before the command. What changed after the process
   * died is put in doubt. A deletion has no time, but bringing a file back loses nothing.
   */
  static void complete(Journal journal, Path baseline, Scope scope, Limits limits, Blobs blobs)
      throws IOException, InterruptedException {
    long death =
        Heartbeat.death(journal.file())
            .orElseThrow(
                () ->
                    new IOException(
                        "Another lungo is running a command here. Wait for it, or stop it."));
    Map<Path, Manifest.Seen> known = Manifest.read(baseline);
    Map<Path, State> before = new HashMap<>();
    known.forEach((path, seen) -> before.put(path, seen.state()));
    Manifest scratch = new Manifest(Objects.requireNonNull(baseline.getParent()));
    Snapshot snapshot = new Snapshot(scope, limits, blobs, scratch);
    List<Path> roots =
        before.keySet().stream().filter(path -> !before.containsKey(path.getParent())).toList();
    snapshot.take(roots, known, new Cancellation());
    Files.deleteIfExists(scratch.file());
    Map<Path, State> after = snapshot.states();

    SortedSet<Path> paths = new TreeSet<>(before.keySet());
    paths.addAll(after.keySet());
    List<Change> changes = new ArrayList<>();
    for (Path path : paths) {
      State was = before.getOrDefault(path, State.ABSENT);
      State is = after.getOrDefault(path, State.ABSENT);
      if (!was.equals(is) && !isHidden(path, before) && !isHidden(path, after)) {
        boolean late = TimeUnit.NANOSECONDS.toMillis(Stat.of(path).changed()) > death;
        changes.add(new Change(path, was, is, late ? Change.By.UNKNOWN : Change.By.COMMAND));
      }
    }
    journal.add(changes);
    journal.markIdle();
    Files.deleteIfExists(baseline);
  }

  private static boolean isHidden(Path path, Map<Path, State> states) {
    for (Path above = path.getParent(); above != null; above = above.getParent()) {
      if (states.getOrDefault(above, State.ABSENT).is(State.Kind.OPAQUE)) {
        return true;
      }
    }
    return false;
  }
}
