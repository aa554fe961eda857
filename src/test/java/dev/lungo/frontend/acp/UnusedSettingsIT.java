package dev.lungo.frontend.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Claude Code's files hold and lungo cannot use is named once, in an editor and in a task. */
class UnusedSettingsIT {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write(
        "../home/.claude/settings.json",
        "{\"statusLine\": {}, \"hooks\": {\"TeammateIdle\": [{\"command\": \"true\"}]}}");
  }

  @Test
  void anEditorIsToldOnce() throws Exception {
    try (ScriptedServer server = new ScriptedServer();
        PlainEditor editor =
            new PlainEditor(project, "--base-url", server.url(), "-m", "scripted")) {
      String session = editor.newSession();
      editor.prompt(session, "One.");
      editor.prompt(session, "/add-dir " + Files.createDirectory(project.home.resolve("lib")));
      editor.prompt(session, "Two.");
      assertThat(editor.text("agent_message_chunk"))
          .containsOnlyOnce("statusLine")
          .containsOnlyOnce("TeammateIdle");
    }
  }

  @Test
  void aTaskIsToldOnceAndHearsWhatLacksTrust() throws Exception {
    project.write(".claude/settings.json", "{\"hooks\": {\"Stop\": [{\"command\": \"true\"}]}}");
    try (ScriptedServer server = new ScriptedServer()) {
      Lungo.Run run =
          Lungo.run(
              Lungo.command(
                  project, "--base-url", server.url(), "-m", "scripted", "--task", "Go."));
      assertThat(run.err())
          .containsOnlyOnce("statusLine")
          .containsOnlyOnce("TeammateIdle")
          .contains("not trusted them (hooks)");
    }
  }
}
