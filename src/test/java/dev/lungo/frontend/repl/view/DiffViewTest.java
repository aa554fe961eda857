package dev.lungo.frontend.repl.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.Palette;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.Tint;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.syntax.Parsers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffViewTest {
  private static final SyntaxHighlighter NONE =
      new SyntaxHighlighter(new Parsers(Path.of("/dev/null")));

  private static DiffView view(String name, String before, String after) {
    return new DiffView(LineDiff.of(before, after).unified(), name, after);
  }

  /** The rows with the marked words in brackets. */
  private static List<String> marked(String before, String after) {
    Palette palette = Palette.of(Map.of("NO_COLOR", "1"));
    return view("a.txt", before, after).rows(NONE, 80).stream()
        .map(row -> palette.ansi(row).replaceAll("\u001b\\[7m(.*?)\u001b\\[0m", "[$1]"))
        .map(row -> row.replaceAll("\u001b\\[.*?m", ""))
        .toList();
  }

  @Test
  void anEditHasItsContextAndItsChangedWordsMarked() {
    assertThat(marked("one\npay(net, old_rate)\nthree\n", "one\npay(net, new_rate)\nthree\n"))
        .containsExactly(
            "  1   one", "  2 - pay(net, [old_rate])", "  2 + pay(net, [new_rate])", "  3   three");
  }

  @Test
  void aLineThatIsNewAsAWholeHasNoMarks() {
    assertThat(marked("total = a + b\n", "# Tax is due\ntotal = a + c\n"))
        .containsExactly("  1 - total = a + [b]", "  1 + # Tax is due", "  2 + total = a + [c]");
  }

  @Test
  void indentationAndChineseCharactersAreMarkedToo() {
    assertThat(marked("  按地区收税\n", "    按国家收税\n"))
        .containsExactly("  1 - [  ]按[地区]收税", "  1 + [    ]按[国家]收税");
  }

  @Test
  void linesThatLookLikeAHeaderAndControlCharactersAreShown() {
    assertThat(marked("-- a/x\n", "++ b/\u001b[2J"))
        .hasSize(3)
        .satisfies(rows -> assertThat(rows.get(0)).contains("- -- a/x"))
        .satisfies(rows -> assertThat(rows.get(1)).contains("\\u001b"))
        .endsWith("      No newline at end of file");
  }

  @Test
  void syntaxColourComesFromTheWholeFile(@TempDir Path cache) {
    String start = "s = '''\n" + "text\n".repeat(9) + "if inside\n'''\n";
    List<String> rows =
        view("a.py", start + "del x\n", start + "if x: pass\n")
            .rows(new SyntaxHighlighter(new Parsers(cache)), 80)
            .stream()
            .map(Palette.of(Map.of())::ansi)
            .toList();

    assertThat(rows.get(1)).contains("\u001b[32mif inside");
    assertThat(rows.get(4)).contains("\u001b[35mif\u001b");
  }

  @Test
  void aFoldedLineStaysRightOfItsIndentation() {
    assertThat(view("a.txt", "", "    pay(first, second, third, fourth)\n").rows(NONE, 30))
        .map(StyledLine::text)
        .containsExactly("  1 +     pay(first, second, ", "            third, fourth)");
  }

  @Test
  void aLongDiffIsCutAndSaysHowMuchIsLeft() {
    List<StyledLine> rows = view("a.txt", "", "line\n".repeat(50_000)).rows(NONE, 80, 30);

    assertThat(rows).hasSize(31).last().asString().contains("49970 more lines");
  }

  @Property(seed = "1", tries = 300)
  void noRowIsTooWideAndNoChangedLetterIsLost(
      @ForAll @StringLength(max = 80) @Chars({'Q', 'b', ' ', '\n', '\t', '-', '+', '\\', '中', '\r'})
          String before,
      @ForAll @StringLength(max = 80) @Chars({'Q', 'b', ' ', '\n', '\t', '-', '+', '\\', '中', '\r'})
          String after,
      @ForAll @IntRange(min = 12, max = 50) int columns) {
    DiffView view = view("a.txt", before, after);
    List<StyledLine> rows = view.rows(NONE, columns);

    assertThat(rows).allMatch(row -> row.width() <= columns);
    assertThat(letters(rows, Tint.ADDED) - letters(rows, Tint.REMOVED))
        .isEqualTo(letters(after) - letters(before));
    assertThat(view.rows(NONE, columns, 3)).hasSize(Math.min(4, rows.size()));
  }

  private static long letters(List<StyledLine> rows, Tint tint) {
    return rows.stream()
        .filter(row -> row.tint() == tint)
        .mapToLong(row -> letters(row.text()))
        .sum();
  }

  private static long letters(String text) {
    return text.chars().filter(letter -> letter == 'Q').count();
  }
}
