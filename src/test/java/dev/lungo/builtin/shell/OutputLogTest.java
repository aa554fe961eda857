package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutputLogTest {

  @Test
  void screenGetsNoHalfCharacter() throws IOException {
    OutputLog log = new OutputLog(new Workspace(Path.of("src"), List.of()), () -> false);
    StringBuilder screen = new StringBuilder();
    LiveOutput progress = new LiveOutput(log, 0, screen::append);

    for (byte one : "a文档\n".getBytes(UTF_8)) {
      log.write(one);
      progress.update();
    }

    assertThat(screen).hasToString("a文档\n");
  }
}
