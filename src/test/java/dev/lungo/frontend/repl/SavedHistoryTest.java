package dev.lungo.frontend.repl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedHistoryTest {
  @Test
  void aReloadThatTurnsTheHistoryOffStopsTheSaving(@TempDir Path temporary) throws IOException {
    Project project = new Project(temporary);
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      SavedHistory history = new SavedHistory(agent.controls(), notice -> {});
      history.save("before");
      project.settings("{\"terminal\": {\"history\": false}}");
      agent.controls().reload();
      history.save("private");
      project.settings("{}");
      agent.controls().reload();

      assertThat(new SavedHistory(agent.controls(), notice -> {}).earlier)
          .containsExactly("before");
    }
  }
}
