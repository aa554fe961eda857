package dev.lungo.frontend.acp;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.agentclientprotocol.sdk.spec.AcpSchema.ContentBlock;
import com.agentclientprotocol.sdk.spec.AcpSchema.Resource;
import com.agentclientprotocol.sdk.spec.AcpSchema.TextResourceContents;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PromptInputTest {
  @Test
  void onlyATypedMentionIsReportedAsNotAttached(@TempDir Path temporary) throws IOException {
    Project project = new Project(temporary);
    Path outside = Files.writeString(project.home.resolve("my notes.txt"), "Buy milk.");
    PromptInput input =
        PromptInput.of(
            List.of(
                EditorPanel.text("Compare @./missing.txt"),
                embedded(project.write("a.txt", "one").toUri() + "#L1:2"),
                embedded(outside.toUri().toString())));
    ScriptedModel model = new ScriptedModel(call("read_file", "path", outside.toString()));

    try (Agent agent = project.agent(model).build()) {
      input.allowReading(agent.controls());
      agent.run(input.words());
    }

    assertThat(project.notices())
        .filteredOn(notice -> notice.startsWith("Not attached"))
        .containsExactly("Not attached: ./missing.txt is not a file.");
    assertThat(project.events(AgentEvent.ToolFinished.class).get(0).output().text())
        .contains("Buy milk.");
  }

  private static ContentBlock embedded(String uri) {
    return new Resource(null, new TextResourceContents("Selected.", uri, null), null, null);
  }
}
