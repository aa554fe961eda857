package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.input.Composer;
import dev.lungo.frontend.repl.input.EditBuffer;
import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A question with a few answers and no default. The user picks one by typing its letter or number,
 * and confirms it with Enter. The whole line must be that answer, so no sentence can give one.
 */
public final class ChoiceQuestion extends Dialog<ChoiceQuestion.Answer> {
  private static final StyledLine INDENT = StyledLine.spaces(2);

  private final List<String> answers;
  private final EditBuffer line = new EditBuffer();
  private boolean takesText;

  /** The letter of the chosen answer; or {@code n}, with what the user wants instead. */
  public record Answer(char letter, String instead) {}

  /** Each answer is its letter, a space and what it means: {@code "y once"}. */
  public ChoiceQuestion(String question, List<String> answers) {
    super(question);
    this.answers = answers;
  }

  /** Takes any other line as a refusal that says what to do instead. */
  public ChoiceQuestion orInstead() {
    takesText = true;
    return this;
  }

  @Override
  boolean isUnexpected() {
    return true;
  }

  @Override
  boolean press(KeyPress key) {
    return switch (key.name()) {
      case PASTE, NEW_LINE -> false;
      case LINE -> confirm(key.text());
      case ENTER -> key.inBurst() || confirm(line.text());
      default -> {
        line.press(key);
        yield true;
      }
    };
  }

  private boolean confirm(String text) {
    Optional<String> picked = picked(text);
    if (picked.isPresent()) {
      answer(new Answer(picked.get().charAt(0), ""));
    } else if (isInstead(text)) {
      answer(new Answer('n', text.strip()));
    }
    return answer.isDone() || text.isBlank();
  }

  private Optional<String> picked(String text) {
    // An input method for Chinese or Japanese types full-width letters and digits.
    String word = Normalizer.normalize(text, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    String key = word.equals("yes") || word.equals("no") ? word.substring(0, 1) : word;
    return IntStream.range(0, answers.size())
        .filter(at -> key.equals(answers.get(at).substring(0, 1)) || key.equals("" + (at + 1)))
        .mapToObj(answers::get)
        .findFirst();
  }

  private boolean isInstead(String text) {
    return takesText && !text.isBlank() && !text.startsWith("/") && !text.startsWith("!");
  }

  @Override
  String takeStrayText() {
    String text = line.text();
    line.set("");
    return text;
  }

  @Override
  LiveFrame frame(LiveFrame.Room room, boolean takesEnter) {
    List<StyledLine> rows = new ArrayList<>(List.of(INDENT.plus(TextStyle.BOLD.of(title))));
    StyledLine row = StyledLine.EMPTY;
    for (int at = 0; at < answers.size(); at++) {
      String keys = at + 1 + "/" + answers.get(at).charAt(0);
      StyledLine next =
          TextStyle.ACCENT.of(keys).in(TextStyle.BOLD).plus(answers.get(at).substring(1));
      if (!row.isEmpty() && row.width() + next.width() + 6 > room.columns()) {
        rows.addAll(row.hang(INDENT, room.columns()));
        row = StyledLine.EMPTY;
      }
      row = row.plus(TextStyle.DIM.of(row.isEmpty() ? "" : " · ")).plus(next);
    }
    rows.addAll(row.hang(INDENT, room.columns()));
    LiveFrame typed =
        line.frame(INDENT.plus(Composer.PROMPT), UnaryOperator.identity(), room.less(rows.size()));
    boolean hinted = !room.plain() && rows.size() + typed.rows().size() < room.rows();
    return typed.between(rows, hinted ? List.of(INDENT.plus(hint())) : List.of(), room);
  }

  private StyledLine hint() {
    Optional<String> picked = picked(line.text());
    if (picked.isPresent()) {
      return TextStyle.NOTABLE.of("Enter confirms:" + picked.get().substring(1));
    } else if (isInstead(line.text())) {
      return TextStyle.DIM.of("Enter refuses, and sends this instead");
    }
    return TextStyle.DIM.of(
        "Type a choice, then Enter" + (takesText ? " · or type what to do instead" : ""));
  }
}
