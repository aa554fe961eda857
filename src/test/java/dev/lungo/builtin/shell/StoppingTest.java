package dev.lungo.builtin.shell;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoppingTest {

  @Test
  void noShellGetsToItsNextCommandBecauseItsChildWasStoppedFirst(@TempDir Path temporary)
      throws Exception {
    Project project = new Project(temporary);
    String many =
        "for i in $(seq 60); do (sh -c 'touch up.$$; exec sleep 60'; : > ran) & done; wait";
    try (Agent agent =
        project
            .agent(new ScriptedModel(call("run_command", "command", many)))
            .mode(Mode.BYPASS)
            .build()) {
      var outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      Project.await("every child", () -> project.root.toFile().list().length == 60);
      agent.cancel();
      assertThat(outcome.get()).isEqualTo(new Outcome.Interrupted());
    }
    assertThat(project.root.resolve("ran")).doesNotExist();
  }
}
