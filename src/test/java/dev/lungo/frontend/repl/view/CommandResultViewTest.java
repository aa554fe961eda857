package dev.lungo.frontend.repl.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.ToolOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandResultViewTest {
  @Test
  void failedBuildShowsItsErrorsAndNotItsLastLines() throws IOException {
    String recorded = "/dev/lungo/platform/testreport/failing/maven-compile.txt";
    try (InputStream in = getClass().getResourceAsStream(recorded)) {
      assertThat(String.join("\n", shown(new String(in.readAllBytes(), UTF_8))))
          .contains("java:[4,8] method parse", "found:    java.lang.String,int", "8 errors")
          .doesNotContain("[Help 1]");
    }
  }

  @Test
  void anErrorThatGradleRepeatsIsShownOnce() {
    String error = "/shop/A.java:1: error: cannot find symbol\n  symbol: class Foo\n";
    String output = "> Task :x\n".repeat(9) + error + "1 error\n\n" + error.indent(2) + "1 error\n";

    assertThat(shown(output)).filteredOn(row -> row.contains("A.java:1")).hasSize(1);
  }

  @Test
  void failureThatNamesNoErrorShowsItsLastLines() {
    List<String> rows = shown("step\n".repeat(20) + "gave up\n");

    assertThat(rows).hasSize(8).last().asString().endsWith("gave up");
  }

  @Test
  void pathsInTheWorkspaceAreRelative() {
    assertThat(shown("/shop/src/a.c:3: error: not in /old/shop/b.h\n"))
        .containsExactly("  │ src/a.c:3: error: not in /old/shop/b.h");
  }

  @Test
  void aToolThatStreamsNothingShowsItsResult() {
    ToolOutput output = new ToolOutput(ToolOutput.Status.OK, "3 passed\n[exit 0]", List.of(), 0);

    assertThat(CommandResultView.excerpt(output, new TextTail(), Path.of("/shop"), 80))
        .singleElement()
        .hasToString("  │ 3 passed");
  }

  private static List<String> shown(String output) {
    TextTail tail = new TextTail();
    tail.add(output);
    return CommandResultView.excerpt(ToolOutput.failed(output), tail, Path.of("/shop"), 200)
        .stream()
        .map(row -> row.text())
        .toList();
  }

  @Test
  void aLongOutputIsNotCutInsideACharacter() {
    TextTail tail = new TextTail();
    tail.add("😀".repeat(300_000) + "!");

    assertThat(UTF_8.newEncoder().canEncode(tail.text())).isTrue();
    assertThat(tail.last(1)).singleElement().asString().startsWith("😀");
  }
}
