package dev.lungo.frontend.acp;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("peers")
class OfficialClientIT {

  @Test
  void typeScriptClientWritesCancelsAndLoads(@TempDir Path temporary) throws Exception {
    Project project = new Project(temporary);
    Path script = temporary.resolve("client.mjs");
    try (InputStream source = getClass().getResourceAsStream("/acp-client.mjs")) {
      Files.copy(source, script);
    }
    try (ScriptedServer server =
        new ScriptedServer(
            call("update_plan", "steps", List.of(Map.of("text", "Write", "state", "active"))),
            call("write_file", "path", "a.txt", "content", "é\n"),
            says("Written."),
            call("run_command", "command", "touch b; sleep 600"))) {
      ProcessBuilder command =
          Lungo.command(project, "acp", "--base-url", server.url(), "-m", "scripted");
      String sdk = Machine.peer("acp").resolve("node_modules/@agentclientprotocol/sdk").toString();
      command.command().addAll(0, List.of("node", script.toString(), sdk));
      Lungo.Run run = Lungo.run(command);

      assertThat(run.err()).isEmpty();
      assertThat(run.out().lines())
          .containsSubsequence(
              "hello lungo",
              "mode auto of 6",
              "plan",
              "tool_call edit pending diff",
              "asked write a.txt",
              "tool_call_update completed diff",
              "agent_message_chunk Written.",
              "stopped end_turn",
              "asked run touch b; sleep 600",
              "stopped cancelled",
              "user_message_chunk Write it.",
              "user_message_chunk Now wait.",
              "stopped end_turn",
              "exit 0")
          .contains("available_commands_update");
      assertThat(project.read("a.txt")).isEqualTo("é\n");
    }
  }
}
