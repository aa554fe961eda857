package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.files.TextFile;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Makes one change to random lines, both as a careless model would send it and as it is meant. */
class TolerantEditTest {
  private static final List<String> GAPS = List.of(" ", " ", "  ", "\t", "\u00a0", "\u202f");
  private static final List<String> ENDS = List.of("", "", "  ", "\t");
  private static final List<String> STEMS =
      List.of("w", "cafe\u0301", "é", "\u1112\u1161\u11ab", "😀");

  private final Random random = new Random(7);
  private int words;

  private record Line(int depth, String text, String end) {}

  @Test
  void changesOnlyWhatTheModelChanged() throws Exception {
    for (int round = 0; round < 2000; round++) {
      String unit = pick(List.of("\t", "    "));
      int lost = random.nextInt(3);
      List<Line> before = new ArrayList<>();
      List<Line> after = new ArrayList<>();
      for (int count = 2 + random.nextInt(4); count > 0; count--) {
        String first = word() + pick(GAPS);
        String last = pick(GAPS) + word();
        Line line = new Line(2 + random.nextInt(3), first + word() + last, pick(ENDS));
        before.add(line);
        after.add(line);
      }
      int at = random.nextInt(before.size());
      Line chosen = before.get(at);
      switch (random.nextInt(4)) {
        case 0 -> after.remove(at);
        case 1 -> after.add(at, new Line(2 + random.nextInt(3), "new line", ""));
        case 2 -> after.set(at, new Line(chosen.depth() + 1, chosen.text(), chosen.end()));
        default ->
            after.set(
                at,
                new Line(chosen.depth(), chosen.text().replaceFirst("\\d+", "X"), chosen.end()));
      }
      String file = "top\n" + real(before, unit) + "bottom\n";
      var change =
          new EditFileTool.Change(careless(before, lost), careless(after, lost), null, null, null);
      TextFile edited =
          TextFile.of(file.getBytes(UTF_8)).splice(Replacement.find(file, change).splices());
      assertThat(edited.text())
          .as(file + change)
          .isEqualTo("top\n" + real(after, unit) + "bottom\n");
    }
  }

  private static String real(List<Line> lines, String unit) {
    return lines.stream()
        .map(line -> unit.repeat(line.depth()) + line.text() + line.end() + "\n")
        .collect(Collectors.joining());
  }

  private static String careless(List<Line> lines, int lostLevels) {
    return lines.stream()
        .map(
            line ->
                "    ".repeat(line.depth() - lostLevels)
                    + line.text().replaceAll("\\h+", " ")
                    + "\n")
        .map(line -> Normalizer.normalize(line, Normalizer.Form.NFC))
        .collect(Collectors.joining());
  }

  private String word() {
    return pick(STEMS) + words++;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** In these texts a slash stands for a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          if a:/  b/  c      | b    | b/x             | if a:/  b/  x/  c           | true
          if a:/  b/  c      | b    | b//x            | if a:/  b//  x/  c          | true
          if a:/  b/c        | b    | b/x             | if a:/  b/  x/c             | true
          if a:/  b          | b    | b/if x:/  y     | if a:/  b/  if x:/    y     | true
          if a:/  b          | b    | b/else:/  y     | if a:/  b/else:/  y         | true
          f:/  return 1      | return 1 | return 1/x  | f:/  return 1/x             | true
          a:/  b: 1          | b: 1 | b: 1/c: 2       | a:/  b: 1/c: 2              | true
          if a:/  b          | b    | if x:/  b       | if a:/  if x:/    b         | true
          if a:/  b(1)       | b(   | x/b(            | if a:/  x/  b(1)            | true
          if a:/  b          | b    | b//def g():/  x | if a:/  b//def g():/  x     | true
          if a:/  b/  c      | b    | b/  x           | if a:/  b/  x/  c           | false
          if a:/  b/  c      | ' b' | ' b/  x'        | if a:/  b/  x/  c           | false
          f {/  b/  c/}      | b    | b/}/g {         | f {/  b/}/g {/  c/}         | true
          s = `/  b/  c`     | b    | b/x             | s = `/  b/x/  c`            | true
          """)
  void anExactMatchAfterIndentationKeepsBlocksWhole(
      String file, String old, String now, String saved, boolean shown) throws Exception {
    String text = file.replace('/', '\n');
    Replacement found =
        Replacement.find(
            text, new EditFileTool.Change(old, now.replace('/', '\n'), null, null, null));
    assertThat(TextFile.of(text.getBytes(UTF_8)).splice(found.splices()).text())
        .isEqualTo(saved.replace('/', '\n'));
    assertThat(!found.surprise().isEmpty()).isEqualTo(shown);
  }

  @Test
  void aWholeNewTextKeepsTheLineEndOfEachUnchangedLine() throws Exception {
    for (int round = 0; round < 500; round++) {
      StringBuilder before = new StringBuilder();
      StringBuilder after = new StringBuilder();
      List<String> kept = new ArrayList<>();
      for (int count = 1 + random.nextInt(8); count > 0; count--) {
        String text = word() + ";";
        String line = text + pick(List.of("\n", "\r\n"));
        before.append(line);
        after.append(pick(List.of("", "", "new\n", "\n")));
        if (random.nextBoolean()) {
          after.append(text).append('\n');
          kept.add(line);
        }
      }
      after.append(pick(List.of("", "end")));
      TextFile saved = TextFile.of(before.toString().getBytes(UTF_8)).withText(after.toString());
      assertThat(saved.text()).isEqualTo(after.toString());
      assertThat(kept).allMatch(new String(saved.bytes(), UTF_8)::contains);
    }
  }
}
