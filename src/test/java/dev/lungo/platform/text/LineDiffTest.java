package dev.lungo.platform.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.UnifiedDiffUtils;
import java.util.List;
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

  @Property(tries = 300, seed = "1")
  void turnsTheOldTextIntoTheNew(
      @ForAll @Size(min = 1, max = 40) List<@CharRange(from = 'a', to = 'b') Character> one,
      @ForAll @Size(min = 1, max = 40) List<@CharRange(from = 'a', to = 'b') Character> other)
      throws Exception {
    List<String> before = one.stream().map(String::valueOf).toList();
    List<String> after = other.stream().map(String::valueOf).toList();
    LineDiff diff = LineDiff.of(String.join("\n", before) + "\n", String.join("\n", after) + "\n");
    List<String> patch = ("--- a\n+++ b\n" + diff.unified()).lines().toList();
    assertThat(UnifiedDiffUtils.parseUnifiedDiff(patch).applyTo(before)).isEqualTo(after);
    assertThat(diff.added() - diff.removed()).isEqualTo(after.size() - before.size());
  }
}
