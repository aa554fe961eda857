package dev.lungo.platform.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChildProcessTest {
  private static int statusAfterInput(String script, Duration moment) throws Exception {
    try (HostShell host = new HostShell(Map.of("PATH", "/usr/bin:/bin"))) {
      ChildProcess child = host.spawn(List.of("sh", "-c", script), Path.of("/"), Map.of());
      child.closeAfterInput(moment);
      return child.process().waitFor();
    }
  }

  @Test
  void aProgramThatEndsWithItsInputIsNotKilled() throws Exception {
    assertThat(statusAfterInput("cat; exit 7", Duration.ofMinutes(1))).isEqualTo(7);
  }

  @Test
  void aProgramThatIgnoresTheEndOfItsInputIsKilled() throws Exception {
    assertThat(statusAfterInput("exec sleep 600", Duration.ZERO)).isGreaterThan(128);
  }
}
