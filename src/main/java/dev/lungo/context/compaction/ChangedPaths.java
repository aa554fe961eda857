package dev.lungo.context.compaction;

import dev.lungo.conversation.Receipt;
import java.util.LinkedHashSet;
import java.util.Set;

/** The files that a conversation's turns changed, including changes made by commands. */
final class ChangedPaths {
  private static final int MAX_PATHS = 200;

  private final Set<String> paths = new LinkedHashSet<>();

  synchronized void add(Receipt receipt) {
    for (Receipt.Change change : receipt.changes()) {
      paths.remove(change.path());
      paths.add(change.path());
      if (paths.size() > MAX_PATHS) {
        paths.remove(paths.iterator().next());
      }
    }
  }

  /** The paths, with the most recently changed one last. */
  synchronized Set<String> paths() {
    return new LinkedHashSet<>(paths);
  }
}
