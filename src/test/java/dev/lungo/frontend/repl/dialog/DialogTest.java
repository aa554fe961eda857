package dev.lungo.frontend.repl.dialog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DialogTest {
  private static final KeyPress ENTER = new KeyPress(Name.ENTER);
  private static final KeyPress DOWN = new KeyPress(Name.DOWN);
  private static final KeyPress PASTED_ENTER = new KeyPress(Name.ENTER, "", true);

  private final ChoiceQuestion question =
      new ChoiceQuestion("Go ahead?", List.of("y once", "a always", "n no"));
  private final ListPicker<String> picker =
      new ListPicker<>("Undo?", List.of("Undo all now", "Leave out notes.txt"), label -> label);
  private final DialogFocus focus = new DialogFocus();

  private static <T> Optional<T> type(Dialog<T> dialog, String text, KeyPress... then) {
    text.chars().forEach(key -> dialog.press(new KeyPress(Name.TEXT, Character.toString(key))));
    List.of(then).forEach(dialog::press);
    return dialog.answer.getNow(Optional.empty());
  }

  @ParameterizedTest
  @CsvSource({"y,y", "YES,y", "1,y", "a,a", "2,a", "no,n"})
  void aChoiceCountsOnlyOnceItIsConfirmed(String typed, char letter) {
    assertThat(type(question, "", ENTER)).isEmpty();
    assertThat(type(question, typed, PASTED_ENTER)).isEmpty();
    assertThat(type(question, "", ENTER)).contains(new ChoiceQuestion.Answer(letter, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"actually no", "yes but not there", "yyyy", "1 moment", "not a"})
  void aSentenceIsNoAnswerOrARefusal(String sentence) {
    assertThat(type(question, sentence, ENTER)).isEmpty();
    assertThat(question.takeStrayText()).isEqualTo(sentence);
    assertThat(type(question.orInstead(), sentence, ENTER))
        .contains(new ChoiceQuestion.Answer('n', sentence));
  }

  @Test
  void anArrowKeyFillsInANumberAndLeavesASentenceAlone() {
    assertThat(type(question, "wait", DOWN)).isEmpty();
    assertThat(question.takeStrayText()).isEqualTo("wait");
    assertThat(type(question, "", new KeyPress(Name.UP), ENTER))
        .contains(new ChoiceQuestion.Answer('n', ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | ２     | Redis
          false | 1 2    | 1 2
          false | 3      | 3
          true  | 2，1 2 | Redis+SQLite
          true  | 1 more | 1 more
          """)
  void theModelGetsTheChosenLabelsOrTheUsersOwnWords(boolean several, String typed, String sent) {
    assertThat(type(options(several, ""), typed, ENTER).map(labels -> String.join("+", labels)))
        .contains(sent);
  }

  @Test
  void arrowKeysCanChooseSeveralOptions() {
    OptionsQuestion several = options(true, "");
    type(several, "", DOWN);

    assertThat(type(several, " ", DOWN, ENTER)).contains(List.of("SQLite", "Redis"));
  }

  @Test
  void answersThatDoNotFitArePrintedInFullAndListedInBrief() {
    OptionsQuestion wordy = options(false, "word ".repeat(60) + "END");
    LiveFrame.Room room = new LiveFrame.Room(47, 6, false);

    assertThat(wordy.overflow(room).toString()).contains("END");
    assertThat(wordy.frame(room, true).rows())
        .hasSizeLessThanOrEqualTo(6)
        .asString()
        .contains("Which store?", "2 Redis");
    assertThat(options(false, "").overflow(room)).isEmpty();
  }

  private static OptionsQuestion options(boolean several, String description) {
    return new OptionsQuestion(
        "Which store?",
        Stream.of("SQLite", "Redis")
            .map(label -> new OptionsQuestion.Option(label, description))
            .toList(),
        several);
  }

  @ParameterizedTest
  @ValueSource(strings = {"no", "a", "wait", "undo nothing"})
  void aChanceMatchPicksNothing(String sentence) {
    assertThat(type(picker, sentence, ENTER, ENTER)).isEmpty();
    assertThat(type(picker, "", new KeyPress(Name.LINE, sentence))).isEmpty();
    assertThat(picker.takeStrayText()).isEqualTo(sentence);
  }

  @Test
  void anOptionIsPickedByItsOwnWordsButNotByAPaste() {
    assertThat(type(picker, "notes.txt", PASTED_ENTER)).isEmpty();
    assertThat(type(picker, "", ENTER)).contains("Leave out notes.txt");
  }

  @Test
  void anArrowKeySelectsALooseMatch() {
    assertThat(type(picker, "lvnt", DOWN, ENTER)).contains("Leave out notes.txt");
  }

  @Test
  void aSentenceIsNotTakenForAModelsName() {
    assertThat(type(picker.harmless().orTyped(typed -> typed), "fix the cart", ENTER)).isEmpty();
  }

  @Test
  void aDraftKeepsTheFocusUntilItIsEmptyOrTheUserMovesIt() {
    focus.opened(0, true);
    assertThat(focus.isOnDialog(100, false)).isFalse();
    assertThat(focus.isOnDialog(60_000, false)).isTrue();
    assertThat(focus.isOnDialog(60_000, true)).isFalse();
    focus.moveToDialog(60_000);
    assertThat(focus.isOnDialog(60_000, true)).isTrue();

    focus.answered(61_000);
    focus.opened(61_010, false);
    assertThat(focus.isOnDialog(61_020, true)).isTrue();
    focus.answered(62_000);
    focus.opened(62_010, true);
    assertThat(focus.isOnDialog(99_000, true)).isFalse();
  }

  @Test
  void aHeldEnterNeitherAnswersADialogNorSendsTheDraftAfterIt() {
    assertThat(focus.ignores(ENTER, 0, false)).isFalse();
    focus.opened(10, false);
    for (long now = 660; now < 3000; now += 30) {
      assertThat(focus.ignores(ENTER, now, true)).isTrue();
    }
    assertThat(focus.ignores(ENTER, 4000, true)).isFalse();
    focus.answered(4000);
    for (long now = 4500; now < 7000; now += 30) {
      assertThat(focus.ignores(ENTER, now, false)).isTrue();
    }
    assertThat(focus.ignores(ENTER, 8000, false)).isFalse();
  }
}
