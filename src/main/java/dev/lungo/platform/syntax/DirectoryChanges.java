package dev.lungo.platform.syntax;

import dev.lungo.platform.syntax.ShellScript.Certainty;
import dev.lungo.platform.syntax.ShellScript.DirectoryChange;
import java.util.ArrayList;
import java.util.List;

/**
 * Tracks the {@code cd} commands that come before the command that is being read, and how certain
 * each is to have run.
 */
final class DirectoryChanges {
  private static final int MAX_CHANGES = 32;

  /** This list is replaced and never modified, because earlier commands hold a reference to it. */
  private List<DirectoryChange> changes = List.of();

  private boolean insideLoop;

  List<DirectoryChange> soFar() {
    return changes;
  }

  /** Records the command if it may change the working directory. */
  void note(List<ShellWord> command) {
    List<String> words = command.stream().map(ShellWord::value).toList();
    String name = words.isEmpty() ? "" : words.get(0);
    boolean plain = name.equals("cd") || name.equals("pushd");
    boolean hidden =
        name.equals("popd")
            || name.equals("eval")
            || (List.of("builtin", "command", "time").contains(name) && words.contains("cd"));
    if ((plain || hidden) && changes.size() <= MAX_CHANGES) {
      boolean known =
          plain
              && words.size() == 2
              && !words.get(1).startsWith("-")
              && !insideLoop
              && changes.size() < MAX_CHANGES;
      changes = new ArrayList<>(changes);
      changes.add(
          new DirectoryChange(known ? command.get(1) : ShellWord.unknown(""), Certainty.SURE));
    }
  }

  /** Reads commands that run in a subshell. Their directory changes end with it. */
  void inSubshell(Runnable reading) {
    List<DirectoryChange> before = changes;
    read(reading, false);
    changes = before;
  }

  /** Reads commands that may not run at all. */
  void conditionally(Runnable reading) {
    int known = changes.size();
    reading.run();
    lowerCertainty(known, Certainty.MAYBE);
  }

  /** Reads commands that may run any number of times. */
  void inLoop(Runnable reading) {
    conditionally(() -> read(reading, true));
  }

  /** Makes the changes from an index on no more certain than {@code limit}. */
  void lowerCertainty(int from, Certainty limit) {
    changes = new ArrayList<>(changes);
    changes
        .subList(from, changes.size())
        .replaceAll(
            change ->
                change.certainty().compareTo(limit) < 0
                    ? new DirectoryChange(change.folder(), limit)
                    : change);
  }

  private void read(Runnable reading, boolean repeats) {
    boolean outer = insideLoop;
    insideLoop = repeats;
    reading.run();
    insideLoop = outer;
  }
}
