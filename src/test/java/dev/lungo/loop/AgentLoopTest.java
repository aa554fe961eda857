package dev.lungo.loop;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentLoopTest {
  record Echo(String text, @Nullable Integer times) {}

  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final Tool echo =
      Tool.of(
          "echo",
          "Repeats.",
          Echo.class,
          (args, turn) ->
              new Action(
                  new Effect.Internal("echo"),
                  call -> {
                    ran.add(args.text());
                    return ToolOutput.ok(
                        args.text().repeat(args.times() == null ? 1 : args.times()));
                  }));
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @Test
  void runsCallsUntilTheModelAnswers() {
    var model = new ScriptedModel(call("echo", "text", "ab", "times", 2), says("Finished."));
    try (Agent agent = project.agent(model).tool(echo).build()) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Finished."));
    }
    assertThat(model.toolResults()).containsExactly("abab");
  }
}
