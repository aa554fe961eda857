package dev.lungo.frontend.repl.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.terminal.KeyPress;
import dev.lungo.frontend.repl.terminal.KeyPress.Name;
import dev.lungo.frontend.repl.terminal.LiveFrame;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class EditBufferTest {
  private final Composer composer = new Composer();

  private void press(Name... names) {
    Stream.of(names).map(KeyPress::new).forEach(composer::edit);
  }

  @Test
  void backspaceTakesAWholeGlyphOrPastePlaceholder() {
    composer.set("a👩‍💻e\u0301");
    composer.edit(new KeyPress(Name.PASTE, "one\ntwo"));
    press(Name.BACKSPACE, Name.BACKSPACE, Name.BACKSPACE);

    assertThat(composer.text()).isEqualTo("a");
  }

  @Test
  void whatIsCutCanBePutBack() {
    composer.set("one two three");
    press(Name.CUT_WORD, Name.HOME, Name.YANK, Name.WORD_RIGHT, Name.CUT_TO_END);

    assertThat(composer.text()).isEqualTo("threeone");
  }

  @Test
  void upGoesThroughLinesThenHistoryAndDownReturnsToTheDraft() {
    composer.set("earlier");
    composer.take();
    composer.set("a\nb");
    press(Name.UP);
    assertThat(composer.text()).isEqualTo("a\nb");
    press(Name.UP);
    assertThat(composer.text()).isEqualTo("earlier");
    press(Name.DOWN);
    assertThat(composer.text()).isEqualTo("a\nb");
  }

  @Provide
  Arbitrary<List<KeyPress>> keys() {
    return Arbitraries.oneOf(
            Arbitraries.of(Name.class).map(KeyPress::new),
            Arbitraries.of("a", " ", "中", "😀", "\u0301")
                .map(text -> new KeyPress(Name.TEXT, text)),
            Arbitraries.of("x\ny", "a\tb", "several words")
                .map(text -> new KeyPress(Name.PASTE, text)))
        .list()
        .ofMaxSize(80);
  }

  @Property(seed = "1", tries = 300)
  void theFrameAlwaysFitsAndHoldsTheCursor(@ForAll("keys") List<KeyPress> keys) {
    Composer typing = new Composer();
    for (KeyPress key : keys) {
      typing.edit(key);
      LiveFrame frame = typing.frame(new LiveFrame.Room(11, 3, false));
      assertThat(frame.rows()).hasSizeBetween(1, 3).allMatch(row -> row.width() <= 11);
      assertThat(frame.cursorIndex())
          .isBetween(2, frame.rows().get(frame.cursorRow()).text().length());
      assertThat(typing.text().codePoints())
          .noneMatch(point -> Character.getType(point) == Character.SURROGATE);
    }
  }
}
