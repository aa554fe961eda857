package dev.lungo.platform.syntax;

import dev.lungo.platform.syntax.ShellScript.Certainty;
import dev.lungo.platform.syntax.ShellScript.Move;
import java.util.ArrayList;
import java.util.List;

/** The changes of directory that lead up to the command that is being read. */
final class DirectoryChanges {
  private static final int MOST = 32;

  /** Never changed in place: commands keep it. */
  private List<Move> moves = List.of();

  private boolean looping;

  List<Move> soFar() {
    return moves;
  }

  /** Adds the move that a command makes, if it may make one. */
  void note(List<ShellWord> command) {
    List<String> words = command.stream().map(ShellWord::value).toList();
    String name = words.isEmpty() ? "" : words.get(0);
    boolean plain = name.equals("cd") || name.equals("pushd");
    boolean hidden =
        name.equals("popd")
            || name.equals("eval")
            || (List.of("builtin", "command", "time").contains(name) && words.contains("cd"));
    if ((plain || hidden) && moves.size() <= MOST) {
      boolean known =
          plain
              && words.size() == 2
              && !words.get(1).startsWith("-")
              && !looping
              && moves.size() < MOST;
      moves = new ArrayList<>(moves);
      moves.add(new Move(known ? command.get(1) : ShellWord.unknown(""), Certainty.SURE));
    }
  }

  /** Reads what runs in a shell of its own, whose moves end with it. */
  void apart(Runnable reading) {
    List<Move> before = moves;
    read(reading, false);
    moves = before;
  }

  /** Reads what may not run at all. */
  void perhaps(Runnable reading) {
    int known = moves.size();
    reading.run();
    weaken(known, Certainty.MAYBE);
  }

  /** Reads what may run any number of times. */
  void repeatedly(Runnable reading) {
    perhaps(() -> read(reading, true));
  }

  /** Makes the moves from an index on no more certain than {@code most}. */
  void weaken(int from, Certainty most) {
    moves = new ArrayList<>(moves);
    moves
        .subList(from, moves.size())
        .replaceAll(
            move -> move.certainty().compareTo(most) < 0 ? new Move(move.folder(), most) : move);
  }

  private void read(Runnable reading, boolean inLoop) {
    boolean outer = looping;
    looping = inLoop;
    reading.run();
    looping = outer;
  }
}
