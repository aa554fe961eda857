package dev.lungo.context.compaction;

import dev.lungo.conversation.Receipt;
import java.util.LinkedHashSet;
import java.util.Set;

/** The files that a conversation's turns were seen to change, by commands too. */
final class ChangedPaths {
  private static final int MOST = 200;

  private final Set<String> paths = new LinkedHashSet<>();

  synchronized void add(Receipt receipt) {
    for (Receipt.Change change : receipt.changes()) {
      paths.remove(change.path());
      paths.add(change.path());
      if (paths.size() > MOST) {
        paths.remove(paths.iterator().next());
      }
    }
  }

  /** The latest last. */
  synchronized Set<String> paths() {
    return new LinkedHashSet<>(paths);
  }
}
