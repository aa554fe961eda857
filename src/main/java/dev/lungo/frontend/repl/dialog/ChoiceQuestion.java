package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A question that one letter answers. It has no default, so Enter does nothing. */
public final class ChoiceQuestion extends Dialog<Character> {
  private static final StyledLine INDENT = StyledLine.spaces(2);

  private final String question;
  private final List<String> answers;

  /** Each answer is its letter, a space and what it means: {@code "y once"}. */
  public ChoiceQuestion(String question, List<String> answers) {
    this.question = question;
    this.answers = answers;
  }

  @Override
  boolean waitsForQuiet() {
    return true;
  }

  @Override
  boolean press(KeyPress key) {
    String typed = key.text().strip().toLowerCase(Locale.ROOT);
    String letter = typed.equals("yes") || typed.equals("no") ? typed.substring(0, 1) : typed;
    boolean offered = answers.stream().anyMatch(one -> one.substring(0, 1).equals(letter));
    if (offered && key.name() != KeyPress.Name.PASTE) {
      answer(letter.charAt(0));
      return true;
    }
    return false;
  }

  StyledLine title() {
    return INDENT.plus(TextStyle.BOLD.of(question));
  }

  @Override
  LiveFrame frame(LiveFrame.Room room) {
    List<StyledLine> rows = new ArrayList<>(List.of(title()));
    StyledLine row = StyledLine.EMPTY;
    for (String answer : answers) {
      StyledLine next =
          TextStyle.ACCENT.of(answer.substring(0, 1)).in(TextStyle.BOLD).plus(answer.substring(1));
      if (!row.isEmpty() && row.width() + next.width() + 6 > room.columns()) {
        rows.addAll(row.hang(INDENT, room.columns()));
        row = StyledLine.EMPTY;
      }
      row = row.plus(TextStyle.DIM.of(row.isEmpty() ? "" : " · ")).plus(next);
    }
    return LiveFrame.of(row.plus(" ").hang(INDENT, room.columns())).between(rows, List.of(), room);
  }
}
