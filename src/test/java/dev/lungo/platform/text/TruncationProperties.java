package dev.lungo.platform.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class TruncationProperties {
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a", " ", "é", "中", "😀", "😀😀", "𠮷", "\n", "\r\n")
        .list()
        .ofMaxSize(40)
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = "1")
  void noCutSplitsASurrogatePair(
      @ForAll("texts") String text, @ForAll @IntRange(min = 1, max = 60) int max) {
    for (String cut :
        List.of(
            Truncation.head(text, max),
            Truncation.tail(text, max),
            Truncation.headLines(text, max / 2, max),
            Truncation.tailLines(text, max, max / 2),
            Truncation.withoutMiddle(text, max, "|"),
            text.substring(Truncation.lineStart(text, max, 3)),
            TokenEstimate.cut(text, max, "|"),
            PlainText.line(text, max))) {
      assertThat(UTF_8.newEncoder().canEncode(cut)).as(cut).isTrue();
    }
  }

  @Property(seed = "1")
  void headAndTailKeepAsMuchAsFits(
      @ForAll("texts") String text, @ForAll @IntRange(max = 60) int max) {
    int fits = Math.min(max, text.length());
    String head = Truncation.head(text, max);
    String tail = Truncation.tail(text, max);

    assertThat(text).startsWith(head).endsWith(tail);
    assertThat(head.length()).isBetween(fits - 1, fits);
    assertThat(tail.length()).isBetween(fits, fits + 1);
    assertThat(head + Truncation.tail(text, text.length() - max)).isEqualTo(text);
  }

  @Property(seed = "1")
  void cutsFallAtLineEndsWhereThereAreAny(
      @ForAll("texts") String text, @ForAll @IntRange(min = 1, max = 30) int max) {
    String head = Truncation.headLines(text, 0, max);
    String tail = Truncation.tailLines(text, max, max + 1);

    assertThat(head).hasSizeLessThanOrEqualTo(max);
    if (text.length() <= max) {
      assertThat(head).isEqualTo(text);
    } else if (text.substring(0, max + 1).contains("\n")) {
      assertThat(text).startsWith(head + "\n");
      assertThat(text.substring(head.length() + 1, max + 1)).doesNotContain("\n");
    }
    if (text.indexOf('\n', text.length() - max) >= 0) {
      assertThat(text).endsWith("\n" + tail);
    }
  }

  @Property(seed = "1")
  void aCutToTokensFitsAndKeepsBothEnds(
      @ForAll("texts") String text, @ForAll @IntRange(min = 4, max = 40) int tokens) {
    String cut = TokenEstimate.cut(text, tokens, "|");

    assertThat(TokenEstimate.of(cut)).isLessThanOrEqualTo(tokens);
    if (TokenEstimate.of(text) <= tokens) {
      assertThat(cut).isEqualTo(text);
    } else {
      String[] ends = cut.split("\n\\|\n", -1);
      assertThat(text).startsWith(ends[0]).endsWith(ends[1]);
    }
  }

  @Example
  void aLongLineIsCutRatherThanDropped() {
    assertThat(Truncation.headLines("a\nbcdefgh", 3, 6)).isEqualTo("a\nbcde");
    assertThat(Truncation.tailLines("abcdefg\nh", 6, 3)).isEqualTo("defg\nh");
    assertThat(Truncation.lineStart("a\nbcdefgh", 4, 3)).isEqualTo(2);
    assertThat(Truncation.lineStart("a\nbcdefgh", 5, 3)).isEqualTo(5);
  }

  @Example
  void aLineThatIsMostlyColourCodesKeepsWholeCharacters() {
    assertThat(PlainText.line("\033[0m".repeat(7) + "abc😀", 4)).isEqualTo("abc");
  }
}
