package dev.lungo.platform.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LineDiffTest {

  @Test
  void writesUnifiedHunks() {
    LineDiff diff = LineDiff.of("a\nb\nc", "a\nB\nc\n");
    assertThat(diff.unified())
        .isEqualTo("@@ -1,3 +1,3 @@\n a\n-b\n-c\n\\ No newline at end of file\n+B\n+c\n");
    assertThat(LineDiff.of("", "x\n").unified()).isEqualTo("@@ -0,0 +1,1 @@\n+x\n");
  }

  @Test
  void twoBigUnrelatedTextsAreOneChange() {
    LineDiff diff = LineDiff.of("same\n" + "a\n".repeat(100_000), "same\n" + "b\n".repeat(90_000));
    assertThat(List.of(diff.added(), diff.removed())).containsExactly(90_000, 100_000);
  }

  @Test
  void findsTheShortestDiffUpToTheLimitAndOneChangeFarPastIt() {
    String before = IntStream.range(0, 20_000).mapToObj(n -> n + "\n").collect(joining());
    LineDiff within = LineDiff.of(before, before.replaceAll("(?m)([13579]0)$", "$1x"));
    assertThat(List.of(within.added(), within.removed())).containsExactly(1000, 1000);
    assertThat(LineDiff.of(before, before.replace("1\n", "x\n").replace("7\n", "y\n")).added())
        .isEqualTo(19_997);
  }

  @Property(tries = 300, seed = "1")
  void turnsTheOldTextIntoTheNew(
      @ForAll @Size(min = 1, max = 40) List<@CharRange(from = 'a', to = 'b') Character> one,
      @ForAll @Size(min = 1, max = 40) List<@CharRange(from = 'a', to = 'b') Character> other) {
    List<String> before = one.stream().map(String::valueOf).toList();
    List<String> after = other.stream().map(String::valueOf).toList();
    LineDiff diff = LineDiff.of(String.join("\n", before) + "\n", String.join("\n", after) + "\n");
    List<String> patched = new ArrayList<>(before);
    for (LineDiff.Hunk hunk : diff.hunks()) {
      assertThat(before.subList(hunk.oldStart() - 1, hunk.oldStart() - 1 + hunk.oldCount()))
          .isEqualTo(linesWithout("+", hunk));
      List<String> range =
          patched.subList(hunk.newStart() - 1, hunk.newStart() - 1 + hunk.oldCount());
      range.clear();
      range.addAll(linesWithout("-", hunk));
    }
    assertThat(patched).isEqualTo(after);
    assertThat(diff.added() - diff.removed()).isEqualTo(after.size() - before.size());
  }

  private static List<String> linesWithout(String sign, LineDiff.Hunk hunk) {
    return hunk.lines().stream()
        .filter(line -> !line.startsWith(sign))
        .map(line -> line.substring(1))
        .toList();
  }
}
