package dev.lungo.frontend.repl.dialog;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A question of the model's or of an MCP server's. The answer is the labels of the chosen options,
 * or else one element with the user's own words.
 */
public final class OptionsQuestion extends NumberedQuestion<List<String>> {
  private final List<Option> options;
  private final boolean several;

  /** {@code description} may be empty. */
  public record Option(String label, String description) {}

  /** {@code several} lets the user choose more than one option. */
  public OptionsQuestion(String question, List<Option> options, boolean several) {
    super(
        question,
        IntStream.range(0, options.size()).mapToObj(at -> item(at, options.get(at))).toList());
    this.options = options;
    this.several = several;
  }

  private static Item item(int at, Option option) {
    String note = option.description().isBlank() ? "" : " · " + option.description();
    return new Item("" + (at + 1), StyledLine.of(option.label()).plus(TextStyle.DIM.of(note)));
  }

  @Override
  List<Integer> picked(String text) {
    List<Integer> picked = new ArrayList<>();
    for (String word : halfWidth(text).split("[ ,、]+")) {
      int number = word.matches("[0-9]{1,3}") ? Integer.parseInt(word) : 0;
      if (number < 1 || number > options.size() || (!several && !picked.isEmpty())) {
        return List.of();
      }
      picked.add(number - 1);
    }
    return picked;
  }

  @Override
  void confirm(String text) {
    if (!picked(text).isEmpty()) {
      answer(picked(text).stream().distinct().map(at -> options.get(at).label()).toList());
    } else if (isOwnWords(text)) {
      answer(List.of(text.strip()));
    }
  }

  @Override
  StyledLine hint(String text) {
    if (!picked(text).isEmpty()) {
      return TextStyle.NOTABLE.of("Enter confirms" + (several ? " · Space to add another" : ""));
    } else if (!text.isBlank() && !isOwnWords(text)) {
      return TextStyle.DIM.of("A command · with a space before it, your answer");
    } else if (isOwnWords(text) || options.isEmpty()) {
      return TextStyle.DIM.of("Enter sends your own answer");
    }
    return TextStyle.DIM.of(
        (several ? "Numbers" : "A number") + ", ↑↓ or your own words, then Enter");
  }
}
