package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.builtin.files.OutputBudget;
import dev.lungo.platform.files.SavedOutput;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.CommandWatch.Purpose;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutputExcerptTest {
  private static final int PAGE = 32_000;

  private final Workspace workspace;
  private OptionalInt window = OptionalInt.empty();

  OutputExcerptTest() throws IOException {
    workspace = new Workspace(Path.of("src"), List.of());
  }

  @Property(seed = "1", tries = 40)
  void outputIsWholeOrCutAtLineEndsAndSavedWhole(
      @ForAll @IntRange(min = 1, max = 30_000) int count,
      @ForAll @IntRange(min = 1, max = 20_000) int piece)
      throws Exception {
    String whole = lines(count, n -> "<" + "é😀".repeat(n % 9) + n + ">");
    byte[] bytes = whole.getBytes(UTF_8);
    OutputLog log = new OutputLog(workspace, () -> false);
    try (SavedOutput unused = workspace.saved()) {
      for (int at = 0; at < bytes.length; at += piece) {
        log.write(bytes, at, Math.min(piece, bytes.length - at));
      }

      String text = take(log, Purpose.READ);

      if (whole.length() <= PAGE) {
        assertThat(text).isEqualTo(whole);
      } else {
        String[] parts = text.split("\\[Lines |-| left out; read_file | offset=| goes on]\n");
        List<String> all = whole.lines().toList();
        assertThat(parts[0].lines()).isEqualTo(all.subList(0, Integer.parseInt(parts[1]) - 1));
        assertThat(parts[5].lines()).isEqualTo(all.subList(Integer.parseInt(parts[2]), count));
        assertThat(parts[4]).isEqualTo(parts[1]);
        assertThat(workspace.resolve(parts[3])).hasBinaryContent(bytes);
      }
      assertThat(take(log, Purpose.READ)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void dataGetsAPageHoweverAlikeItsRowsAre(Purpose purpose) {
    IntFunction<String> row = n -> n + ",2026-03-" + (n % 28 + 1) + ",north," + n * 37 + ".50";

    assertThat(excerpt(lines(900, row), purpose)).isEqualTo(lines(900, row));
    assertThat(excerpt(lines(9000, row), purpose))
        .startsWith(lines(900, row))
        .hasSizeBetween(PAGE - 200, PAGE + 500);
  }

  @ParameterizedTest
  @EnumSource
  void figuresThatFitAreWholeEvenInATestRun(Purpose purpose) {
    String output = lines(700, n -> "item " + n + " costs " + n * 37) + "1 passed in 0.20s\n";

    assertThat(excerpt(output, purpose)).isEqualTo(output);
  }

  @Test
  void shortRunLosesItsNoiseOnlyIfNothingFailedOrRepeats() {
    String passed = lines(120, n -> "ok " + n + " - sums the cart") + "# pass 120\n";
    String failed = "not ok 0 - is empty\n" + passed;
    String printed = lines(30, n -> "total is " + n) + passed;

    assertThat(excerpt(passed, Purpose.CHECK)).contains("# pass 120").hasSizeLessThan(200);
    assertThat(excerpt(failed, Purpose.CHECK)).isEqualTo(failed);
    assertThat(excerpt(printed, Purpose.CHECK)).isEqualTo(printed);
  }

  @Test
  void fewValuesInAChangingOrderAreNoFlood() {
    IntFunction<String> label = n -> List.of("amber", "birch", "cedar").get(n * n % 7 % 3);

    assertThat(excerpt(lines(9000, label), Purpose.UNKNOWN)).startsWith(lines(2000, label));
  }

  @Test
  void checksReportOnOneLineOfJsonGetsAPage() {
    String json = "[" + "{\"file\":\"a.js\", \"line\": 1}, ".repeat(900) + "]\n";

    assertThat(excerpt(json, Purpose.CHECK)).isEqualTo(json);
  }

  @Test
  void logKeepsWhatStandsOutInItsGap() {
    IntFunction<String> routine = n -> "10:00:" + n % 60 + " INFO GET /orders/" + n + " answered";
    String log = lines(20_000, n -> n == 9000 ? "10:03:20 ERROR pool exhausted" : routine.apply(n));

    assertThat(excerpt(log, Purpose.READ))
        .contains("-9000]\n10:03:20 ERROR pool exhausted\n")
        .startsWith(lines(300, routine));
  }

  @Test
  void threadDumpKeepsItsLibraryFrames() {
    String dump = lines(400, n -> "\tat java.base/java.util.A.call" + n + "(A.java:" + n + ")");

    assertThat(excerpt(dump, Purpose.UNKNOWN)).isEqualTo(dump);
  }

  @Test
  void testRunIsCondensedUnlessItWasAskedForAsText() {
    String run = lines(900, n -> "a.py::t" + n + " PASSED") + "900 passed in 1.20s\n";

    assertThat(excerpt(run, Purpose.UNKNOWN)).contains("900 passed").hasSizeLessThan(200);
    assertThat(excerpt(run, Purpose.READ)).isEqualTo(run);
  }

  @ParameterizedTest
  @EnumSource
  void cutDiffNamesEveryFile(Purpose purpose) {
    String diff =
        lines(
            1500,
            n ->
                "diff --git a/src/p%d/F %d.py b/src/p%1$d/F %2$d.py\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n+print('error')"
                    .formatted(n / 100, n));

    String text = excerpt(diff, purpose);

    assertThat(text)
        .contains(IntStream.range(0, 1500).mapToObj(n -> "F " + n + ".py").toList())
        .contains("src/p7/: F 700.py @3501, ")
        .hasSizeLessThan(PAGE * 3 / 2);
  }

  @Test
  void plainDiffNamesItsFilesToo() {
    String body = lines(4000, n -> "+line " + n);
    String diff =
        lines(
            3,
            n ->
                "--- old/f"
                    + n
                    + "\t2026\n+++ new/f"
                    + n
                    + "\t2026\n@@ -0,0 +1 @@\n"
                    + body
                    + "Only in new: g"
                    + n);

    assertThat(excerpt(diff, Purpose.READ))
        .contains("new/: g0 @4004, f1 @4005, g1 @8008, f2 @8009");
  }

  @Test
  void oneHugeLineKeepsBothEndsAndSaysWhereToGoOn() {
    assertThat(excerpt("first" + "😀".repeat(300_000) + "last", Purpose.UNKNOWN))
        .startsWith("first😀")
        .endsWith("😀last")
        .containsPattern("offset=1 column=28000 goes on")
        .hasSizeLessThan(PAGE + 200);
  }

  @ParameterizedTest
  @EnumSource
  void smallContextWindowGetsLess(Purpose purpose) {
    window = OptionalInt.of(8000);
    String output =
        lines(9000, n -> "ERROR " + Integer.toString(n * 7919, 26).replaceAll("\\d", "z"));

    assertThat(excerpt(output, purpose)).hasSizeBetween(2000, 4000);
  }

  private String excerpt(String output, Purpose purpose) {
    OutputLog log = new OutputLog(workspace, () -> false);
    byte[] bytes = output.getBytes(UTF_8);
    try (SavedOutput unused = workspace.saved()) {
      log.write(bytes, 0, bytes.length);
      return take(log, purpose);
    }
  }

  private String take(OutputLog log, Purpose purpose) {
    OutputExcerpt excerpt = new OutputExcerpt(new OutputBudget(() -> window), text -> text);
    return log.take(unread -> excerpt.of(unread, () -> purpose));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
  }
}
