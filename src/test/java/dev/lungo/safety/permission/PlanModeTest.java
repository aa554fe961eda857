package dev.lungo.safety.permission;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands in plan mode, in the real sandbox. */
class PlanModeTest {
  private final List<String> asked = new ArrayList<>();
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write("check.sh", "echo checked-$((6*7)); echo log > out.log; rm -f a.txt; exit 0\n");
    project.write("a.txt", "a");
  }

  private ScriptedModel plan(Approval answer, ScriptedModel.Step... steps) {
    var model = new ScriptedModel(steps);
    try (Agent agent =
        project
            .agent(model)
            .mode(Mode.PLAN)
            .approver(
                request -> {
                  asked.add(request.call().name());
                  return answer;
                })
            .build()) {
      agent.run("Find the bug.");
    }
    return model;
  }

  private static ScriptedModel.Step run(String command) {
    return call("run_command", "command", command);
  }

  @Test
  void anyCommandRunsUnaskedAndLeavesTheWorkspaceUnchanged() throws Exception {
    Shells.requireSandbox();
    project.commitAll();
    project.settings("{\"permissions\": {\"allow\": [\"Bash(sh *)\"]}}");
    ScriptedModel model =
        plan(
            Approval.DENY,
            run("sh check.sh > /tmp/out; cat /tmp/out"),
            run("echo b > a.txt; git branch new; git clean -fdx"),
            call("run_command", "command", "sh check.sh", "outside", true));

    assertThat(model.userTexts().get(0)).contains("may run commands", "discarded");
    assertThat(model.toolResults().get(0)).contains("checked-42");
    assertThat(model.toolResults().get(2)).contains("Not run", "plan mode");
    assertThat(project.sh("git status --short; git branch --list new")).isEmpty();
    assertThat(asked).containsExactly("exit_plan_mode");
  }

  @Test
  void writesCountAgainOnceThePlanIsApproved() {
    Shells.requireSandbox();
    plan(Approval.ONCE, run("touch early"), says("1. Touch late."), run("touch late"));

    assertThat(project.root.resolve("early")).doesNotExist();
    assertThat(project.root.resolve("late")).exists();
  }

  @Test
  void withNoSandboxOnlyKnownReadersRun() throws Exception {
    project.settings("{\"sandbox\": false, \"permissions\": {\"allow\": [\"Bash\"]}}");
    ScriptedModel model = plan(Approval.DENY, run("sh check.sh"), run("cat a.txt"));

    assertThat(model.userTexts().get(0)).contains("only read");
    assertThat(model.toolResults().get(0)).contains("Not run", "plan mode");
    assertThat(model.toolResults().get(1)).isEqualTo("a");
  }
}
