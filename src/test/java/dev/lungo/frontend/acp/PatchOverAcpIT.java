package dev.lungo.frontend.acp;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PatchOverAcpIT {
  @Test
  void eachFileIsAskedAboutOnItsOwnCard(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    project.write("a", "one\n");
    String patch = "*** Update File: a\n-one\n+uno\n*** Add File: b\n+two\n";
    try (ScriptedServer server = new ScriptedServer(call("apply_patch", "input", patch));
        PlainEditor editor =
            new PlainEditor(
                project, "--base-url", server.url(), "-m", "scripted", "--mode", "ask")) {
      editor.answers.addAll(List.of("once", "once"));
      editor.prompt(editor.newSession(), "Patch.");
      assertThat(editor.questions()).hasSize(2);
      assertThat(editor.questions().toString()).contains("\"newText\":\"uno", "\"newText\":\"two");
    }
    assertThat(project.read("a") + project.read("b")).isEqualTo("uno\ntwo\n");
  }
}
