package dev.lungo.platform.tree;

import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A visitor that records what the walk skipped, so that a result can say when it is incomplete. */
public abstract class SkipTracker implements FileTree.Visitor {
  private static final int MOST_NAMED = 5;

  private final BoundedResults<String> ignored = new BoundedResults<>(MOST_NAMED);
  private final BoundedResults<String> failures = new BoundedResults<>(MOST_NAMED);

  /** Records an entry that git ignores. Only those nearest the top are named in the result. */
  public final void noteIgnored(FileTree.Entry entry) {
    String name = entry.relative() + (entry.isFolder() ? "/" : "");
    ignored.add((char) depth(entry) + name, name, 1);
  }

  @Override
  public final void failed(Path path, IOException failure) {
    if (!(failure instanceof NoSuchFileException)) {
      String why = ErrorMessages.describe(failure);
      failures.add(why, why, 1);
    }
  }

  /** Lines to add to the result. What was ignored matters only when nothing was found. */
  public final String remarks(boolean foundNothing, boolean complete) {
    return (foundNothing ? remark("Git-ignored, so skipped unless given as path", ignored) : "")
        + remark("Could not read", failures)
        + (complete ? "" : "\n[Stopped early: too much to go through. Narrow the path.]");
  }

  /** How deep an entry lies. An entry directly in the walked folder has depth 1. */
  public static int depth(FileTree.Entry entry) {
    String path = entry.relative();
    int depth = 1;
    for (int at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) {
      depth++;
    }
    return depth;
  }

  /** Escapes a name, so that it cannot look like several lines of the result. */
  public static String oneLine(String name) {
    return PlainText.reveal(name).replace("\n", "\\n");
  }

  private static String remark(String what, BoundedResults<String> names) {
    String list = oneLine(String.join(", ", names.values()));
    return list.isEmpty() ? "" : "\n[" + what + ": " + list + (names.hasMore() ? ", …]" : "]");
  }
}
