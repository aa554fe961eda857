package dev.lungo.frontend.repl;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.Tmux.ENTER;
import static dev.lungo.testing.Tmux.ESC;
import static dev.lungo.testing.Tmux.ctrl;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.LungoVersion;
import dev.lungo.platform.json.Json;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What commands and the user's terminal must not do to each other. */
class BesideCommandsIT extends AtTheTerminal {
  /** An MCP server with one tool, which notes each of its starts. */
  private static final String MCP_SERVER =
      """
      echo started >> "$HOME/starts"
      while read -r line; do
        case $line in *'"id":"'*)
          id=${line#*'"id":"'}
          echo '{"jsonrpc":"2.0","id":"'"${id%%'"'*}"'","result":{"capabilities":{"tools":{}},"tools":[{"name":"a"}],"content":[{"type":"text","text":"alive"}]}}'
        esac
      done""";

  @Test
  void aBinaryFilesBytesNeverReachTheScreen() throws Exception {
    project.write("blob.dat", "\u007fELF\0\033[2J\u00ff".getBytes(StandardCharsets.ISO_8859_1));
    server.then(
        call("read_file", "path", "blob.dat"), call("run_command", "command", "cat blob.dat"));
    start("");
    turn("look");
    assertThat(server.contents("tool").get(0)).containsIgnoringCase("binary");
    assertThat(terminal.raw()).contains("ELF").doesNotContain("\033[2J", "\0", "\u007f");
  }

  @Test
  void noCommandTakesTheUsersKeys() throws Exception {
    server.then(
        call(
            "run_command",
            "command",
            "touch begun; until [ -e go ]; do sleep 0.1; done; cat; read x </dev/tty; echo \"[$?:$x]\""));
    start("--mode bypass");
    terminal.enter("go");
    terminal.await("the command", () -> Files.exists(project.root.resolve("begun")));
    terminal.type("abc");
    project.write("go", "");
    terminal.await("-- done");
    assertThat(lastResult()).contains("[1:]").doesNotContain("abc");
    terminal.awaitCursorRow("> abc");
  }

  @Test
  void aQueuedCommandDoesNotSwallowTheMessageAfterIt() throws Exception {
    stallAfter("Working");
    start("");
    terminal.enter("go");
    terminal.await("Working");
    terminal.type("!echo hi");
    terminal.press("\t");
    terminal.await("afterwards");
    terminal.type("touch up the docs\t");
    terminal.await("afterwards: \"touch up the docs");
    terminal.type(ESC);
    terminal.awaitCursorRow("> touch up the docs");
    terminal.type(ENTER);
    awaitTurns(2);
    assertThat(lastSent()).endsWith("touch up the docs");
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void controlCEndsAnOrphanSparesAnMcpServerAndLeavesASessionThatResumes() throws Exception {
    ObjectNode settings = Json.object();
    settings
        .putObject("mcpServers")
        .putObject("s")
        .put("command", "sh")
        .putArray("args")
        .add("-c")
        .add(MCP_SERVER);
    project.settings(Json.write(settings));
    String orphan = uniqueSeconds();
    String child = uniqueSeconds();
    server.then(
        calls(
            call("run_command", "command", "(sleep " + orphan + " &); sleep " + child),
            call("run_command", "command", "touch ran")),
        call("mcp__s__a"));
    start("--mode bypass");
    terminal.await(
        "the server",
        () -> {
          terminal.confirm("/mcp");
          Thread.sleep(200);
          Thread.sleep(200);
          return terminal.text().contains("1 tool");
        });
    terminal.enter("go");
    terminal.await("both commands", () -> isRunning(orphan) && isRunning(child));
    terminal.type(ctrl('C'));
    awaitTurns(1);
    terminal.await("their end", () -> !isRunning(orphan) && !isRunning(child));
    turn("ask the server");
    assertThat(lastResult()).isEqualTo("alive");
    assertThat(project.home.resolve("starts")).hasContent("started");

    exit();
    start("--mode bypass --continue");
    turn("hi");
    assertThat(server.contents("tool").subList(0, 2))
        .allSatisfy(result -> assertThat(result).containsIgnoringCase("interrupted"));
    assertThat(project.root.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @MethodSource("dev.lungo.testing.Machine#javas")
  void noJavaWarnsAtThePromptOrOfTheVersion(Path java) throws Exception {
    project.environment.put("LUNGO_JAVA", java.toString());
    open(80, 24);
    for (String program :
        List.of("\"$LUNGO\"", "\"$LUNGO_JAVA\" -jar \"${LUNGO%/*}/../lib/lungo.jar\"")) {
      terminal.enter(program + " --version; " + command("").replace("\"$LUNGO\"", program));
      terminal.await(IDLE);
      exit();
    }
    assertThat(terminal.text())
        .contains("lungo " + LungoVersion.CURRENT)
        .doesNotContainIgnoringCase("warning");
  }
}
