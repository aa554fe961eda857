package dev.lungo.safety.sandbox;

import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import dev.lungo.testing.Shells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** lungo in a container that has volumes, or masks a part of /proc as rootless Podman does. */
@EnabledOnOs(OS.LINUX)
class InContainerIT {
  private static final String CONTAINER =
      "bwrap --unshare-user --unshare-pid --dev-bind / / --proc /proc --ro-bind /dev/null /proc/version ";

  @Test
  void overlayNeverShowsWhatLiesBeneathAMount(@TempDir Path folder) throws Exception {
    Shells.requireSandbox();
    Project project = new Project(folder);
    project.sh("mkdir -p 'a b' ~/.npm/c; touch 'a b/beneath' ~/.npm/c/beneath");
    List<String> root =
        new ArrayList<>(
            List.of(
                "bwrap --unshare-user --unshare-pid --uid 0 --gid 0 --cap-add ALL --dev-bind / / --proc /proc"
                    .split(" ")));
    root.addAll(List.of("--tmpfs", project.root + "/a b", "--tmpfs", project.home + "/.npm/c"));

    try (ScriptedServer model =
        new ScriptedServer(run("ls 'a b' ~/.npm/c; touch $npm_config_cache/x && echo works"))) {
      ProcessBuilder lungo = Lungo.task(project, model, "--mode", "plan");
      lungo.command().addAll(0, root);
      Lungo.run(lungo);

      assertThat(model.contents("tool").get(0)).endsWith("works\n").doesNotContain("beneath");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--uid 1000 --gid 1000 --cap-drop ALL",
        "--uid 0 --gid 0 --cap-drop ALL --cap-add CAP_SETFCAP",
        "--uid 0 --gid 0 --cap-add ALL"
      })
  void commandsRunAndAreStillConfined(String user, @TempDir Path folder) throws Exception {
    Shells.requireSandbox();
    Project project = new Project(folder);
    project.sh("mkdir ~/.ssh ~/.npm; echo hush > ~/.ssh/id");
    project.environment.put("SHOP_TOKEN", "hush");
    project.write(
        "confined.sh",
        """
        for process in /proc/[0-9]* /proc/self/../[0-9]*; do
          cat $process/root$HOME/.ssh/id; grep -ao -e =hush -e --base.ur[l] $process/environ $process/cmdline
          touch $process/root$HOME/out
        done 2>/dev/null
        [ -w /proc/sys/kernel/hostname ] && echo kernel
        touch ~/out 2>/dev/null || echo confined
        """);

    try (ScriptedServer model =
        new ScriptedServer(
            run(
                "\"$JAVA_HOME/bin/java\" --version >/dev/null && cat <(id -u) && touch in ~/.npm/lib"),
            run("sleep 900 & echo $! > pid"),
            run("sh confined.sh; kill $(cat pid) && echo killed"))) {
      ProcessBuilder lungo = Lungo.task(project, model);
      // The launcher's shell is replaced by lungo, so that no other process shows its arguments.
      lungo.command().addAll(0, List.of((CONTAINER + user + " --as-pid-1").split(" ")));
      Lungo.Run run = Lungo.run(lungo);

      assertThat(run.err()).doesNotContain("No sandbox");
      assertThat(model.contents("tool").get(0)).isEqualTo(user.split(" ")[1] + "\n");
      assertThat(model.contents("tool").get(2)).startsWith("confined\nkilled\n");
    }
    assertThat(project.root.resolve("in")).exists();
    assertThat(project.home.resolve("out")).doesNotExist();
    assertThat(project.home.resolve(".npm")).isEmptyDirectory();
  }
}
