package dev.lungo.repl.dialog;

import dev.lungo.repl.terminal.Frame;
import dev.lungo.repl.terminal.Key;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A question that one letter answers. It has no default, so Enter does nothing. */
public final class Question extends Dialog<Character> {
  private static final Line INDENT = Line.spaces(2);

  private final String question;
  private final List<String> answers;

  /** Each answer is its letter, a space and what it means: {@code "y once"}. */
  public Question(String question, List<String> answers) {
    this.question = question;
    this.answers = answers;
  }

  @Override
  boolean waitsForQuiet() {
    return true;
  }

  @Override
  boolean press(Key key) {
    String typed = key.text().strip().toLowerCase(Locale.ROOT);
    String letter = typed.equals("yes") || typed.equals("no") ? typed.substring(0, 1) : typed;
    boolean offered = answers.stream().anyMatch(one -> one.substring(0, 1).equals(letter));
    if (offered && key.name() != Key.Name.PASTE) {
      answer(letter.charAt(0));
      return true;
    }
    return false;
  }

  Line title() {
    return INDENT.plus(Ink.BOLD.of(question));
  }

  @Override
  Frame frame(Frame.Room room) {
    List<Line> rows = new ArrayList<>(List.of(title()));
    Line row = Line.EMPTY;
    for (String answer : answers) {
      Line next = Ink.ACCENT.of(answer.substring(0, 1)).in(Ink.BOLD).plus(answer.substring(1));
      if (!row.isEmpty() && row.width() + next.width() + 6 > room.columns()) {
        rows.addAll(row.hang(INDENT, room.columns()));
        row = Line.EMPTY;
      }
      row = row.plus(Ink.DIM.of(row.isEmpty() ? "" : " · ")).plus(next);
    }
    return Frame.of(row.plus(" ").hang(INDENT, room.columns())).between(rows, List.of(), room);
  }
}
