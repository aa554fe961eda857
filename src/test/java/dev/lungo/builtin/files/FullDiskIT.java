package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A limit on the size of files makes a write fail part of the way, as a full disk does. */
class FullDiskIT {

  @ParameterizedTest
  @ValueSource(strings = {"true", "ln a.txt second-name"})
  void aWriteThatFailsLosesNothing(String setUp, @TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    String old = "first\n" + "x\n".repeat(20_000);
    project.write("a.txt", old);
    project.sh(setUp);
    project.settings("{\"undo\": {\"enabled\": false}}"); // Its snapshot would fail first.
    String[] names = project.root.toFile().list();
    try (ScriptedServer server =
        new ScriptedServer(
            call(
                "edit_file",
                "path",
                "a.txt",
                "old_text",
                "x",
                "new_text",
                "y".repeat(500),
                "replace_all",
                true))) {
      ProcessBuilder lungo = Lungo.task(project, server);
      lungo.command().addAll(0, List.of("sh", "-c", "ulimit -f 4000 && exec \"$@\"", "sh"));
      Lungo.run(lungo);
      assertThat(server.contents("tool").get(0)).contains("Could not write a.txt: File too large");
    }
    assertThat(project.read("a.txt")).isEqualTo(old);
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder(names);
  }
}
