package dev.lungo.tool;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.ToolCall;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrittenCallsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          functions.Read          ; {"a": 1}             ; Read {"a": 1}
          read_file<|channel|>final ; [{"a": 1}]         ; read_file {"a":1}
          read_file               ; ```json{"a": 1}```   ; read_file {"a":1}
          apply_patch             ; *** Begin Patch      ; apply_patch {"input":"*** Begin Patch"}
          functions_report        ; {"a":                ; functions_report {"a":
          """)
  void aCallIsRepairedAsFarAsItsMeaningIsClear(String name, String arguments, String repaired) {
    ToolCall call = WrittenCalls.repaired(new ToolCall("1", name, arguments), false);
    assertThat(call.name() + " " + call.arguments()).isEqualTo(repaired);
  }

  @Test
  void theServerIsSentTheRepairedCall(@TempDir Path temporary) throws IOException {
    Project project = new Project(temporary);
    String patch = "*** Begin Patch\n*** Add File: a\n+one\n*** End Patch";
    try (var server = new ScriptedServer(ScriptedModel.rawCall("functions.apply_patch", patch));
        Agent agent =
            Agent.builder(project.root)
                .environment(project.environment)
                .endpoint(server.url(), "scripted", "")
                .build()) {
      agent.run("Do the task.");
      JsonNode sent = server.requests().get(1).path("messages").findValue("function");
      assertThat(sent.path("name").asText()).isEqualTo("apply_patch");
      assertThat(Json.parse(sent.path("arguments").asText()).path("input").asText())
          .isEqualTo(patch);
    }
  }

  @Test
  void anOfferedToolKeepsItsName() {
    ToolCall call = new ToolCall("1", "my.tool", "{}");
    assertThat(WrittenCalls.repaired(call, true)).isEqualTo(call);
  }

  @Test
  void parallelCallsEachGetAnIdOfTheirOwn() {
    String uses =
        """
        {"tool_uses": [{"recipient_name": "functions.read_file", "parameters": {"path": "a"}},
                       {"recipient_name": "functions.list_files"}]}""";
    assertThat(WrittenCalls.separated(new ToolCall("c", "multi_tool_use.parallel", uses)))
        .containsExactly(
            new ToolCall("c", "read_file", "{\"path\":\"a\"}"),
            new ToolCall("c_1", "list_files", "{}"));
  }
}
