package dev.lungo.safety.sandbox;

import static dev.lungo.testing.ScriptedModel.says;
import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ThrowAwayLayerTest {
  private Path folder;
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws Exception {
    Shells.requireSandbox();
    folder = temporary;
    project = new Project(temporary);
    project.write("src/a", "old\n");
    project.commitAll();
  }

  @Test
  void laterCommandsSeeWhatWasWrittenAndTheUserNeverDoes() throws Exception {
    project.sh("mkdir ../added ~/written; touch ~/file");
    project.settings(
        "{\"addDirs\": [\"%s/added\"], \"sandbox\": {\"write\": [\"~/written\", \"~/file\"]}}"
            .formatted(folder));

    ScriptedModel model =
        plan(
            run("mkdir target; echo built | tee target/b ../added/b ~/written/b src/a > /tmp/b"),
            run("cat target/b ../added/b ~/written/b /tmp/b; git status -s"),
            run("git commit -qam two; rm -r src; echo x > ~/file"));

    assertThat(model.toolResults().get(1))
        .isEqualTo("built\n".repeat(4) + " M src/a\n?? target/\n");
    assertThat(project.sh("git status -s; git log --format=%s; cat ~/file")).isEqualTo("start\n");
    assertThat(folder.resolve("added")).isEmptyDirectory();
    assertThat(project.home.resolve("written")).isEmptyDirectory();
  }

  @Test
  void usersEditsAreSeen() {
    ScriptedModel model =
        plan(
            run("cat src/a src/b 2>&-; true"),
            after(
                () -> project.sh("sed -i s/old/new/ src/a; echo added > src/b"),
                run("cat src/a src/b")));

    assertThat(model.toolResults()).containsExactly("old\n", "new\nadded\n");
  }

  @Test
  void layerEndsWithThePlanning() throws Exception {
    ScriptedModel model =
        new ScriptedModel(
            run("touch planned"), says("A plan."), run("touch real; ls"), says("Done."), run("ls"));

    try (Agent agent = project.agent(model).mode(Mode.PLAN).build()) {
      agent.run("Plan.");
      agent.controls().setMode(Mode.AUTO);
      agent.run("Do it.");
      Project.await("the deletion", () -> project.sh("find ~ -name planned; true").isEmpty());
      agent.controls().setMode(Mode.PLAN);
      agent.run("Plan again.");
    }

    assertThat(model.toolResults().subList(1, 3)).allMatch(text -> text.startsWith("real\nsrc\n"));
    assertThat(project.root.resolve("real")).exists();
  }

  @Test
  void gradleCannotFindADaemonThatWritesTheRealWorkspace() {
    ScriptedModel.Step daemons = run("echo $GRADLE_OPTS | grep -o 'registry.base=[^ ]*'");

    assertThat(plan(daemons).lastToolResult())
        .startsWith("registry.base=")
        .isNotEqualTo(project.play(daemons).lastToolResult());
  }

  @Test
  void withoutOverlaysWritesAreRefused() throws Exception {
    forbidOverlays(project, folder);

    ScriptedModel model = plan(run("cat src/a | tee /tmp/a; touch b"));

    assertThat(model.lastToolResult()).startsWith("old\n").contains("Read-only file system");
    assertThat(project.root.resolve("b")).doesNotExist();
  }

  /** Puts an nsenter first on the PATH that fails as a kernel without overlays would. */
  static void forbidOverlays(Project project, Path folder) throws Exception {
    Path bin = Files.createDirectory(folder.resolve("bin"));
    String script = "#!/bin/sh\ncase \"$*\" in *lowerdir=*) exit 32;; esac\nexec %s \"$@\"\n";
    Files.writeString(
            bin.resolve("nsenter"), script.formatted(project.sh("command -v nsenter").strip()))
        .toFile()
        .setExecutable(true);
    project.environment.merge("PATH", bin + ":", (old, first) -> first + old);
  }

  private ScriptedModel plan(ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent = project.agent(model).mode(Mode.PLAN).build()) {
      agent.run("Plan.");
    }
    return model;
  }
}
