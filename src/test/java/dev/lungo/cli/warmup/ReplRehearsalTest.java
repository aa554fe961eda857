package dev.lungo.cli.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.AllSettings;
import dev.lungo.config.Settings;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplRehearsalTest {
  @Test
  void itPlaysAWholeTurnWithNoTerminal(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    try (ScriptedServer server = new ScriptedServer()) {
      project.environment.put("OPENAI_BASE_URL", server.url());
      project.environment.put("OPENAI_MODEL", "scripted");
      ReplRehearsal.run(
          new Settings(
              AllSettings.CATALOG, project.root, project.root, project.environment, List.of()));

      assertThat(server.contents("user")).singleElement().asString().contains("go");
    }
  }
}
