package dev.lungo.frontend.repl.markdown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.syntax.Parsers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MarkdownStreamTest {
  /** No test here names a language, so nothing is unpacked. */
  private static final SyntaxHighlighter UNUSED =
      new SyntaxHighlighter(new Parsers(Path.of("/dev/null")));

  private static List<StyledLine> render(String text, int columns, int piece) {
    List<StyledLine> rows = new ArrayList<>();
    MarkdownStream stream = new MarkdownStream(UNUSED, () -> columns, rows::add);
    for (int at = 0; at < text.length(); at += piece) {
      stream.add(text.substring(at, Math.min(text.length(), at + piece)));
      int before = rows.size();
      stream.live();
      assertThat(rows).hasSize(before);
    }
    stream.finish();
    return rows;
  }

  private static List<String> texts(String text, int columns) {
    return render(text, columns, 3).stream().map(StyledLine::text).toList();
  }

  @Test
  void listsAndQuotesWrapUnderTheirOwnText() {
    assertThat(
            texts(
                "\n\n# Title\n\n\n- one two three four\n  10. five six seven\n> eight nine ten eleven\n\n",
                16))
        .containsExactly(
            "Title",
            "",
            "• one two three",
            "  four",
            "  10. five six",
            "      seven",
            "│ eight nine ten",
            "│ eleven");
  }

  @Test
  void marksBecomeStylesEvenAcrossRows() {
    String words = "word ".repeat(30).strip();
    List<StyledLine> rows = render("A **" + words + "** end", 20, 1);

    assertThat(rows.get(3)).isEqualTo(TextStyle.BOLD.of("word word word word"));
    assertThat(rows).noneMatch(row -> row.text().contains("*"));
  }

  @Test
  void whatLooksLikeMarkupInCodeTalkIsKept() {
    String text = "Edit __init__.py, snake_case_name, 2*3*4, src/*/a/*.py, List<String> and [a]: b";
    assertThat(texts(text, 100)).containsExactly(text);
    assertThat(texts("[a]: b", 100)).containsExactly("[a]: b");
  }

  @Test
  void boldWorksBesideChinesePunctuation() {
    assertThat(render("**注意：**这是**“重点”**内容", 80, 1))
        .containsExactly(
            TextStyle.BOLD.of("注意：").plus("这是").plus(TextStyle.BOLD.of("“重点”")).plus("内容"));
  }

  @Test
  void aLinkShowsWhereItLeads() {
    assertThat(texts("See [the docs](https://example.com/a).", 100))
        .containsExactly("See the docs (https://example.com/a).");
  }

  @Test
  void codeIsNeitherWrappedNorReadAsMarkdown() {
    String code = "\t# a **long** line | that is wider than the screen";
    assertThat(texts("1. Do:\n   ````\n   " + code + "\n   ```\n   ````\nDone", 20))
        .containsExactly("1. Do:", "", "─".repeat(20), code, "```", "─".repeat(20), "", "Done");
  }

  @Test
  void theRowsOfALongLineComeOutBeforeItEnds() {
    List<StyledLine> rows = new ArrayList<>();
    MarkdownStream stream = new MarkdownStream(UNUSED, () -> 40, rows::add);
    stream.add("some `words` 和中文 ".repeat(1000));

    assertThat(rows).hasSizeGreaterThan(400);
    assertThat(stream.live()).hasSizeLessThan(4);
  }

  @Test
  void aTableWaitsForItsLastRow() {
    List<StyledLine> rows = new ArrayList<>();
    MarkdownStream stream = new MarkdownStream(UNUSED, () -> 24, rows::add);
    stream.add("a | b\n--|--\n1 | x \\| y\n22 | several words that need two rows\n");
    assertThat(rows).isEmpty();

    stream.add("\n");
    assertThat(rows.stream().map(StyledLine::text))
        .containsExactly(
            "a   b",
            "──  ────────────────────",
            "1   x | y",
            "22  several words that",
            "    need two rows");
  }

  @Provide
  Arbitrary<String> markdown() {
    return Arbitraries.of(
            "\n",
            "\n",
            " ",
            " ",
            "Q",
            "Q Q Q Q Q Q Q Q Q Q ",
            "中文，",
            "😀",
            "**",
            "*",
            "_",
            "`",
            "\n```\n",
            "|",
            "\n|-|-|\n",
            "- ",
            "# ",
            "> ",
            "[",
            "]",
            "\t",
            "\r",
            "\\",
            "&#27;",
            "\u0007",
            "~~",
            "<",
            "1. ")
        .list()
        .ofMaxSize(120)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 400)
  void howTheTextIsCutUpChangesNothingAndNoLetterIsLost(
      @ForAll("markdown") String text,
      @ForAll @IntRange(min = 11, max = 90) int columns,
      @ForAll @IntRange(min = 1, max = 9) int piece) {
    List<StyledLine> rows = render(text, columns, piece);
    String shown = rows.stream().map(StyledLine::text).collect(Collectors.joining());

    assertThat(rows).isEqualTo(render(text, columns, text.length() + 1));
    assertThat(shown).doesNotContainPattern("[\\x00-\\x08\\x0a-\\x1f]");
    if (!text.contains("```") && !text.contains("~~~") && !text.contains("&")) {
      assertThat(shown.replaceAll("[^Q]", "")).contains(text.replaceAll("[^Q]", ""));
    }
  }
}
