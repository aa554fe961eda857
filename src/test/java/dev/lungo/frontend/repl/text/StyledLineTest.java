package dev.lungo.frontend.repl.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class StyledLineTest {
  @Test
  void chineseWrapsAnywhereButBeforeItsPunctuation() {
    assertThat(StyledLine.of("一二三，四五").wrap(6).stream().map(StyledLine::text))
        .containsExactly("一二", "三，四", "五");
  }

  @Test
  void boxDrawingIsPrintedAsItIs() {
    assertThat(
            Palette.of(Map.of())
                .ansi(
                    StyledLine.of("├─ ").plus(TextStyle.GOOD.of("│").in(TextStyle.BOLD)).plus("x")))
        .isEqualTo("├─ \u001b[32;1m│\u001b[0mx");
  }

  @Test
  void anAddressIsLeftWhole() {
    assertThat(
            StyledLine.of("at https://example.com/long ok").wrap(10).stream().map(StyledLine::text))
        .containsExactly("at", "https://example.com/long", "ok");
  }

  @Property(seed = "1")
  void foldingAndClippingStayWithinTheWidthAndWrappingLosesOnlySpaces(
      @ForAll @Chars({'a', ' ', '中', '\u0301', '✅', '。'}) String text,
      @ForAll @IntRange(min = 2, max = 30) int columns) {
    StyledLine line = TextStyle.BOLD.of(text);

    assertThat(line.clip(columns).width()).isLessThanOrEqualTo(columns);
    assertThat(line.fold(columns)).allMatch(row -> row.width() <= columns);
    assertThat(StyledLine.join(StyledLine.EMPTY, line.fold(columns))).isEqualTo(line);
    assertThat(StyledLine.join(StyledLine.EMPTY, line.wrap(columns)).text().replace(" ", ""))
        .isEqualTo(text.replace(" ", ""));
  }

  @Property(seed = "1")
  void noControlCharacterGetsIn(@ForAll String text) {
    assertThat(Palette.of(Map.of()).ansi(StyledLine.of(text)).chars())
        .noneMatch(letter -> letter != '\t' && Character.isISOControl(letter));
  }

  @Test
  void outputIsNotFoldedInsideANumber() {
    assertThat(StyledLine.of("ok in about 0.005s").foldCode(16))
        .map(StyledLine::text)
        .containsExactly("ok in about ", "  0.005s");
  }
}
