package dev.lungo.platform.tree;

import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A visitor that records what the walk skipped, so that a result can say how it is incomplete. */
public abstract class SkipTracker implements FileTree.Visitor {
  private static final int MAX_NAMED = 3;

  private final Map<Reason, Names> skipped = new ConcurrentSkipListMap<>();
  private final Names failures = new Names();
  private volatile boolean denied;

  /** Why a result may say nothing of an entry. */
  public enum Reason {
    IGNORED("Git-ignored, so skipped unless given as path"),
    DOCUMENT("Documents and archives, skipped unless given as path"),
    LINK("Links, not followed unless given as path"),
    BINARY("Binary, so skipped"),
    SPECIAL("Not regular files, so skipped"),
    UNSURE_ENCODING("Encoding unsure, so text outside ASCII may be missed");

    private final String label;

    Reason(String label) {
      this.label = label;
    }
  }

  /** The first few names of a kind, and how many there are. */
  private static final class Names {
    private final BoundedResults<String> first = new BoundedResults<>(MAX_NAMED);
    private final AtomicInteger count = new AtomicInteger();

    void add(String rank, String name) {
      count.incrementAndGet();
      first.add(rank, name, 1);
    }

    String remark(String label) {
      List<String> names = first.values();
      String more = first.hasMore() ? " and " + (count.get() - names.size()) + " more" : "";
      return names.isEmpty()
          ? ""
          : "\n[" + label + ": " + oneLine(String.join(", ", names)) + more + "]";
    }
  }

  /** The path by which the model can ask for an entry. */
  protected abstract String name(FileTree.Entry entry);

  /** Records an entry. Those nearest the top are named in the result, and folders before files. */
  public final void note(Reason reason, FileTree.Entry entry) {
    String rank = (char) depth(entry) + (entry.isFolder() ? "0" : "1") + entry.relative();
    skipped
        .computeIfAbsent(reason, unused -> new Names())
        .add(rank, name(entry) + (entry.isFolder() ? "/" : ""));
  }

  @Override
  public final void failed(Path path, IOException failure) {
    if (!(failure instanceof NoSuchFileException)) {
      String why = ErrorMessages.describe(failure);
      failures.add(why, why);
    }
  }

  /** Records that a deny rule hid an entry, whose name the model must not learn. */
  public final void noteDenied() {
    denied = true;
  }

  /**
   * Lines to add to the result.
   *
   * @param cut whether the result already says that there is more. The walk then ended at no fixed
   *     place, so what it skipped is not named.
   */
  public final String remarks(boolean cut, boolean complete) {
    StringBuilder remarks = new StringBuilder();
    if (!cut) {
      skipped.forEach((reason, names) -> remarks.append(names.remark(reason.label)));
      remarks.append(denied ? "\n[Some paths are hidden by a deny rule.]" : "");
    }
    return remarks
        + failures.remark("Could not read")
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
}
