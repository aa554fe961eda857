package dev.lungo.frontend.acp;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndoOverAcpIT {
  @Test
  void listsTheFilesAndLetsTheUserLeaveOneOut(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    try (ScriptedServer server =
            new ScriptedServer(
                call("write_file", "path", "a", "content", "a"),
                call("write_file", "path", "b", "content", "b"));
        PlainEditor editor =
            new PlainEditor(project, "--base-url", server.url(), "-m", "scripted")) {
      String session = editor.newSession();
      editor.prompt(session, "Write.");
      editor.answers.addAll(List.of("pick-2", "pick-0"));
      editor.prompt(session, "/undo");
      assertThat(editor.questions().get(0).toString()).contains("delete  a", "Leave out b");
    }
    assertThat(project.root.toFile().list()).containsExactly("b");
  }
}
