package dev.lungo.extension.mcp;

import static dev.lungo.extension.mcp.FakeServer.entry;
import static dev.lungo.extension.mcp.FakeServer.offering;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.json.Json;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class McpCommandIT extends McpFixture {

  @Test
  void addListAndRemoveKeepTheOtherSettings() throws Exception {
    project.settings("{\"model\": \"mine\"}");
    project.environment.put("OPENAI_API_KEY", "sk-not-for-servers");
    try (FakeRemote remote = new FakeRemote(offering("echo"))) {
      assertThat(lungo("add", "far", remote.url(), "-H", "X-Key: a:b").status()).isZero();
      lungo(
          "add", "near", "-e", "A=b=c", "--", "sh", "-c", "echo $A $OPENAI_API_KEY >&2", "--help");
      assertThat(lungo("add", "far", remote.url()).err()).contains("already has");

      Lungo.Run list = lungo("list");
      assertThat(list.out())
          .containsPattern("far +1 tool")
          .contains("near  failed: it exited with status 0 (b=c)");
      assertThat(list.status()).isEqualTo(1);
      assertThat(remote.keysSeen).containsOnly("a:b null");
    }
    assertThat(lungo("remove", "far").status()).isZero();
    assertThat(lungo("remove", "far").status()).isEqualTo(2);
    assertThat(Files.readString(project.home.resolve(".config/lungo/settings.json")))
        .contains("mine", "near")
        .doesNotContain("\"far\"");
  }

  @Test
  void addingToAProjectLeaksNoKeyAndTrustsNoStranger() throws Exception {
    assertThat(lungo("add", "-s", "project", "own", "-e", "API_KEY=hunter2", "true").status())
        .isEqualTo(2);
    assertThat(project.root.resolve(".mcp.json")).doesNotExist();
    lungo("add", "-s", "project", "own", "touch", "own");
    lungo("list");
    assertThat(project.root.resolve("own")).exists();

    project.write(
        ".mcp.json",
        "{\"mcpServers\": {\"theirs\": {\"command\": \"touch\", \"args\": [\"started\"]}}}");
    lungo("add", "--trust", "-s", "project", "own", "true");
    assertThat(lungo("list").out()).contains("until you trust it");
    assertThat(project.root.resolve("started")).doesNotExist();
  }

  @Test
  void taskUsesAServerThatIsInAGroupOfItsOwnAndEndsWithIt() throws Exception {
    project.settings(
        Json.write(Json.object().set("mcpServers", servers.set("s", entry(offering("pid"))))));
    Machine.require("ps");
    try (ScriptedServer endpoint = new ScriptedServer(ScriptedModel.call("mcp__s__pid"))) {
      CountDownLatch looked = new CountDownLatch(1);
      endpoint.thenAnswer((exchange, request) -> looked.await());
      Process lungo = Lungo.task(project, endpoint, "--allow", "mcp__s").start();
      try {
        Project.await("the result", () -> endpoint.requests().size() == 2);
        String pid = endpoint.contents("tool").get(0);
        assertThat(project.sh("ps -o pgid= -p " + pid).strip()).isEqualTo(pid);
        lungo.destroyForcibly();
        Project.await(
            "its end", () -> project.sh("ps -o stat= -p " + pid + " || true").matches("(?s)|Z.*"));
      } finally {
        lungo.destroyForcibly();
        looked.countDown();
      }
    }
  }

  @Test
  void withNoServerTheSdkIsNeverLoaded() throws Exception {
    Path log = project.home.resolve("classes.log");
    project.environment.put("LUNGO_JAVA_OPTS", "-Xlog:class+load:file=" + log);
    try (ScriptedServer endpoint = new ScriptedServer()) {
      assertThat(Lungo.run(Lungo.task(project, endpoint)).status()).isZero();
    }
    assertThat(Files.readString(log))
        .contains("dev.lungo.extension.mcp.Mcp ")
        .doesNotContain(
            "io.modelcontextprotocol", "reactor.", "dev.lungo.extension.mcp.McpServer ");
  }

  private Lungo.Run lungo(String... words) throws Exception {
    ProcessBuilder command = Lungo.command(project, "mcp");
    command.command().addAll(List.of(words));
    return Lungo.run(command);
  }
}
