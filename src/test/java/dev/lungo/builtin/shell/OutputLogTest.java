package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.files.SavedOutput;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class OutputLogTest {

  @Property(seed = "1", tries = 60)
  void outputIsWholeOrCutAtLineEndsAndSavedWhole(
      @ForAll @IntRange(min = 1, max = 3000) int lines,
      @ForAll @IntRange(min = 1, max = 20_000) int piece,
      @ForAll boolean succeeded)
      throws Exception {
    Workspace workspace = new Workspace(Path.of("src"), List.of());
    String whole =
        IntStream.range(0, lines)
            .mapToObj(n -> "<" + "é😀".repeat(n % 9) + n + ">\n")
            .collect(Collectors.joining());
    byte[] bytes = whole.getBytes(UTF_8);
    OutputLog log = new OutputLog(workspace);
    try (SavedOutput unused = workspace.saved()) {
      for (int at = 0; at < bytes.length; at += piece) {
        log.write(bytes, at, Math.min(piece, bytes.length - at));
      }

      String text = log.take(succeeded);

      if (bytes.length <= OutputLog.MAX_UNCUT_BYTES) {
        assertThat(text).isEqualTo(whole);
      } else {
        List<String> shown = text.lines().filter(line -> !line.startsWith("[")).toList();
        assertThat(new HashSet<>(whole.lines().toList()).containsAll(shown)).isTrue();
        assertThat(text)
            .startsWith("<0>\n")
            .endsWith(lines - 1 + ">\n")
            .contains("[" + (lines - shown.size()) + " lines, ");
        assertThat(workspace.resolve(text.replaceAll("(?s).*(saved:\\d+).*", "$1")))
            .hasBinaryContent(bytes);
      }
      assertThat(log.take(succeeded)).isEmpty();
    }
  }

  @Test
  void oneHugeLineKeepsBothEnds() throws IOException {
    Workspace workspace = new Workspace(Path.of("src"), List.of());
    OutputLog log = new OutputLog(workspace);
    try (SavedOutput unused = workspace.saved()) {
      log.write(("first" + "😀".repeat(100_000) + "last").getBytes(UTF_8));

      assertThat(log.take(true))
          .startsWith("first😀")
          .endsWith("😀last")
          .contains(" KB left out")
          .hasSizeLessThan(OutputLog.MAX_UNCUT_BYTES);
    }
  }

  @Test
  void contentGetsAPageAndALogItsEnds() throws IOException {
    Workspace workspace = new Workspace(Path.of("src"), List.of());
    OutputLog log = new OutputLog(workspace);
    try (SavedOutput unused = workspace.saved()) {
      for (int line = 0; line < 900; line++) {
        log.write(("  int " + Integer.toString(line * 7919, 36) + " = 1;\n").getBytes(UTF_8));
      }
      assertThat(log.take(true))
          .contains("left out")
          .hasSizeBetween(10_000, OutputLog.MAX_UNCUT_BYTES);

      for (int line = 0; line < 900; line++) {
        log.write(("a.py::" + Integer.toString(line * 7919, 36) + " PASSED\n").getBytes(UTF_8));
      }
      assertThat(log.take(true)).hasSizeLessThan(600);
    }
  }

  @Test
  void screenGetsNoHalfCharacter() throws IOException {
    OutputLog log = new OutputLog(new Workspace(Path.of("src"), List.of()));
    StringBuilder screen = new StringBuilder();
    LiveOutput progress = new LiveOutput(log, 0, screen::append);

    for (byte one : "a文档\n".getBytes(UTF_8)) {
      log.write(one);
      progress.update();
    }

    assertThat(screen).hasToString("a文档\n");
  }
}
