package dev.lungo.frontend.repl.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastedTextsTest {
  @ParameterizedTest
  @CsvSource({"see @~/diary, false", "a @../b, false", "@/var/log/a, true", "see @src/a.c, true"})
  void aMentionOfAnOutsideFileAmongOtherWordsStaysOutOfTheDraft(String pasted, boolean inline) {
    assertThat(new PastedTexts().add(pasted).equals(pasted)).isEqualTo(inline);
  }

  @Test
  void aLongBlankPasteLeavesTheDraftBlank() {
    assertThat(new PastedTexts().add(" \n".repeat(400))).isBlank();
  }
}
