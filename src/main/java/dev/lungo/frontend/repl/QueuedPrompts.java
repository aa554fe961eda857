package dev.lungo.frontend.repl;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/** The messages that the user has sent and the model has not received yet. */
final class QueuedPrompts {
  /** Messages that the agent will add at its next step, the oldest first. */
  final Deque<String> steering = new ArrayDeque<>();

  /** Messages that wait until the current work ends. */
  final Deque<String> later = new ArrayDeque<>();

  boolean isEmpty() {
    return steering.isEmpty() && later.isEmpty();
  }

  /**
   * Moves the last {@code count} steering messages, which the agent has not used, to {@link
   * #later}.
   */
  void postpone(int count) {
    for (int left = count; left > 0 && !steering.isEmpty(); left--) {
      later.addFirst(steering.removeLast());
    }
  }

  List<String> takeLater() {
    List<String> drafts = List.copyOf(later);
    later.clear();
    return drafts;
  }

  List<StyledLine> rows(UnaryOperator<String> label, int columns) {
    List<StyledLine> rows = new ArrayList<>();
    steering.forEach(draft -> rows.add(row("next step", label.apply(draft), columns)));
    later.forEach(draft -> rows.add(row("afterwards", label.apply(draft), columns)));
    return rows;
  }

  private static StyledLine row(String when, String text, int columns) {
    StyledLine hint = TextStyle.DIM.of("\" · Up edits");
    return TextStyle.DIM
        .of("  " + when + ": \"")
        .plus(text)
        .clip(Math.max(8, columns - hint.width()))
        .plus(hint);
  }
}
