package dev.lungo.builtin.shell;

import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class DaemonTest {
  private final String daemon = Shells.uniqueSeconds();
  private final String server = Shells.uniqueSeconds();
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
    // Gradle's daemon begins a session. Kotlin's only has none of its parent's descriptors.
    project.write(
        "session",
        "setsid sh -c ': > up; exec sleep $0' $1 >/dev/null 2>&1 &\nuntil [ -e up ]; do sleep .02; done");
    project.write(
        "closed",
        "bash -c 'exec 87>&-; : > up; exec sleep $0' $1 >/dev/null 2>&1 &\nuntil [ -e up ]; do sleep .02; done");
  }

  @ParameterizedTest
  @CsvSource({"session, false", "closed, false", "session, true"})
  void aDaemonStaysWarmIsNoJobAndEndsWithTheAgent(String build, boolean outside) throws Exception {
    ScriptedModel model =
        play(
            project,
            run("bash " + build + " " + daemon + "; exit 1", "outside", outside),
            run("touch again", "outside", outside),
            after(() -> assertThat(Shells.sleepers(daemon)).hasSize(1), run("echo ok")));

    assertThat(model.toolResults()).containsExactly("[exit 1]", "[exit 0]", "ok\n");
    Project.await("the daemon's end", () -> Shells.sleepers(daemon).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sleep %s &", "nohup setsid sleep %s >log 2>&1 &", "(sleep %s >/dev/null 2>&1 &)"})
  void aServerIsAJobAndStoppingItSparesTheDaemon(String start) {
    ScriptedModel model =
        play(
            project,
            run("bash closed " + daemon + "; " + start.formatted(server)),
            ScriptedModel.call("job", "action", "stop"),
            after(
                () -> {
                  assertThat(Shells.sleepers(server)).isEmpty();
                  return assertThat(Shells.sleepers(daemon)).hasSize(1);
                },
                run("echo ok")));

    assertThat(model.toolResults().get(0)).contains("now job 1");
    assertThat(model.lastToolResult()).isEqualTo("ok\n");
  }

  @Test
  void aScriptsServerIsAJob() throws IOException {
    project.write("start", "sleep $1 > log 2>&1 &");

    assertThat(play(project, run("sh start " + server)).lastToolResult()).contains("now job 1");
  }
}
