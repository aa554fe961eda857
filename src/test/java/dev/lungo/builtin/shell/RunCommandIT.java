package dev.lungo.builtin.shell;

import static dev.lungo.testing.Project.await;
import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.run;
import static dev.lungo.testing.Shells.sleepers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunCommandIT {
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
  }

  @Test
  void commandOfAStreamedReplyDoesNotRunAfterItsFailedEdit() throws Exception {
    project.write("a.txt", "one\n");
    try (ScriptedServer server =
        new ScriptedServer(
            calls(
                call("read_file", "path", "a.txt"),
                call("Edit", "file_path", "a.txt", "old_string", "absent", "new_string", "two"),
                run("touch ran"),
                call("Bash", "command", "touch ran")))) {
      Lungo.run(Lungo.task(project, server, "--mode", "bypass"));

      assertThat(server.contents("tool").subList(2, 4))
          .allMatch(text -> text.startsWith("Not run"));
      assertThat(project.root.resolve("ran")).doesNotExist();
    }
  }

  @Test
  void floodFitsASmallHeap() throws Exception {
    project.environment.put("LUNGO_JAVA_OPTS", "-Xmx128m");
    try (ScriptedServer server =
        new ScriptedServer(
            run(
                "echo FIRST; yes | head -c 200000000; echo RARE; yes | head -c 200000000; echo LAST; exit 3"))) {
      assertThat(Lungo.run(Lungo.task(project, server, "--mode", "bypass")).status()).isZero();

      assertThat(server.contents("tool").get(0))
          .startsWith("FIRST\n")
          .contains("more like this]", "\nRARE\n", "has the first 32 MiB]")
          .containsPattern("\nLAST\n.*\n\\[exit 3]$")
          .hasSizeLessThan(1000);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingOutlivesAKilledLungo(boolean outside) throws Exception {
    Machine.require("setsid");
    String seconds = Shells.uniqueSeconds();
    String sleep = "sleep " + seconds;
    try (ScriptedServer server =
        new ScriptedServer(
            run("setsid " + sleep + " &", "outside", outside),
            run("trap '' TERM; (env -i " + sleep + " &); " + sleep, "outside", outside))) {
      Process lungo = Lungo.task(project, server, "--mode", "bypass").start();
      try {
        await("all three", () -> sleepers(seconds).size() == 3);
      } finally {
        lungo.destroyForcibly();
      }

      await("their end", () -> sleepers(seconds).isEmpty());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void serverBecomesAJobThatLaterCommandsReach(boolean background) throws Exception {
    Shells.requireSandbox();
    String web = Shells.webServer(project);
    try (ScriptedServer server =
        new ScriptedServer(
            run(web, "background", background),
            call("job", "action", "list"),
            run("until [ -s port ]; do sleep 0.1; done; " + web + " get"),
            call("job", "action", "read"),
            call("job", "action", "stop"),
            run(web + " get"))) {
      assertThat(Lungo.run(Lungo.task(project, server)).status()).isZero();

      List<String> results = server.contents("tool");
      assertThat(results.get(0)).contains("now job 1: still running, port " + project.read("port"));
      assertThat(results.get(1)).startsWith("job 1").contains("still running");
      assertThat(results.get(2)).isEqualTo("pong");
      assertThat(results.get(3)).contains("served /");
      assertThat(results.get(5)).contains("Connection refused");
    }
  }

  @Test
  void browserReachesAServerOnlyOnceAllowedAndUntilLungoEnds() throws Exception {
    Shells.requireSandbox();
    String web = Shells.webServer(project);
    List<String> pages = new CopyOnWriteArrayList<>();
    Callable<?> browse = () -> pages.add(fetch());
    ScriptedModel.Step[] script = {
      run(web, "background", true),
      after(browse, call("job", "action", "share")),
      after(browse, after(browse, ScriptedModel.says("Have a look.")))
    };

    try (ScriptedServer server = new ScriptedServer(script)) {
      Lungo.run(Lungo.task(project, server));
      assertThat(pages).containsExactly("refused", "refused", "refused");
    }
    pages.clear();
    try (ScriptedServer server = new ScriptedServer(script)) {
      Lungo.run(Lungo.task(project, server, "--allow", "job"));
      assertThat(server.contents("tool").get(1))
          .isEqualTo("Job 1 is at http://localhost:" + project.read("port"));
      assertThat(pages).containsExactly("refused", "pong", "pong");
    }
    assertThat(fetch()).isEqualTo("refused");
  }

  private String fetch() throws IOException {
    try (InputStream page =
        URI.create("http://127.0.0.1:" + project.read("port")).toURL().openStream()) {
      return new String(page.readAllBytes(), UTF_8);
    } catch (ConnectException refused) {
      return "refused";
    }
  }
}
