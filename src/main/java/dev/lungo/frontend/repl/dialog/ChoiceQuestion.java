package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A question of lungo's own, with a few answers. The user picks one by its letter or number, and
 * confirms it with Enter. The whole line must be that answer, so no sentence can give one.
 */
public final class ChoiceQuestion extends NumberedQuestion<ChoiceQuestion.Answer> {
  private final List<String> answers;
  private boolean takesText;

  /** The letter of the chosen answer; or {@code n}, with what the user wants instead. */
  public record Answer(char letter, String instead) {}

  /** Each answer is its letter, a space and what it means: {@code "y once"}. */
  public ChoiceQuestion(String question, List<String> answers) {
    super(
        question,
        IntStream.range(0, answers.size()).mapToObj(at -> item(at, answers.get(at))).toList());
    this.answers = answers;
  }

  private static Item item(int at, String answer) {
    return new Item(at + 1 + "/" + answer.charAt(0), StyledLine.of(answer.substring(2)));
  }

  /** Takes any other line as a refusal that says what to do instead. */
  public ChoiceQuestion orInstead() {
    takesText = true;
    return this;
  }

  @Override
  List<Integer> picked(String text) {
    String word = halfWidth(text).toLowerCase(Locale.ROOT);
    String key = word.equals("yes") || word.equals("no") ? word.substring(0, 1) : word;
    return IntStream.range(0, answers.size())
        .filter(at -> key.equals(answers.get(at).substring(0, 1)) || key.equals("" + (at + 1)))
        .boxed()
        .toList();
  }

  @Override
  void confirm(String text) {
    List<Integer> picked = picked(text);
    if (!picked.isEmpty()) {
      answer(new Answer(answers.get(picked.get(0)).charAt(0), ""));
    } else if (takesText && isOwnWords(text)) {
      answer(new Answer('n', text.strip()));
    }
  }

  @Override
  StyledLine hint(String text) {
    List<Integer> picked = picked(text);
    if (!picked.isEmpty()) {
      return TextStyle.NOTABLE.of("Enter confirms: " + answers.get(picked.get(0)).split("[ ,]")[1]);
    }
    return TextStyle.DIM.of(
        takesText && isOwnWords(text)
            ? "Enter refuses, and sends this instead"
            : "Type a choice or use ↑↓, then Enter");
  }
}
