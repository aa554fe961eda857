package dev.lungo.platform.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PlainTextProperties {
  @Provide
  Arbitrary<String> hostile() {
    return Arbitraries.strings()
        .withChars("\033\007\r\n\t\b\u009b\u202e[]P\\;?0mJ(中 ")
        .ofMaxLength(30);
  }

  @Property(seed = "1")
  void noControlCharacterSurvives(@ForAll("hostile") String text) {
    for (String safe :
        List.of(PlainText.strip(text), PlainText.reveal(text), PlainText.line(text, 10))) {
      assertThat(safe).doesNotContainPattern("[\\p{Cc}\u202e&&[^\n\t]]");
    }
  }

  @Example
  void sequencesGoWholeAndTheTextStays() {
    assertThat(
            PlainText.strip(
                "\033[1;31mred\033[0m \033]0;title\007a\033]8;;url\033\\b\033(Bc\r\nd\re"))
        .isEqualTo("red abc\nd\ne");
  }
}
