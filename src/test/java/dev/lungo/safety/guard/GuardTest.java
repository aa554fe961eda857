package dev.lungo.safety.guard;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.history.session.SessionFixture;
import dev.lungo.model.Model;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedModel.Step;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
  record Probe(String what, @Nullable Integer number) {}

  private Project project;
  private IntFunction<ToolOutput> answers = count -> ToolOutput.failed("No.");

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @Test
  void aFailingCallRepeatedIsNudgedAndThenStopped() {
    ScriptedModel model = script(step -> call("run_command", "command", "cat missing.txt"));
    assertThat(run(model).toString()).contains("Stopped", "run_command", "6 times");
    assertThat(model.requests()).hasSize(6);
    assertThat(model.requests().get(2).messages().toString()).doesNotContain("another way");
    assertThat(model.requests().get(3).messages().toString()).contains("another way");
    assertThat(model.userTexts()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6})
  void aCycleOfCallsIsStopped(int length) {
    ScriptedModel model = script(step -> call("probe", "what", "try " + step % length));
    assertThat(run(model)).isInstanceOf(Outcome.Stopped.class);
    assertThat(model.requests()).hasSize(6 * length);
    assertThat(model.userTexts()).hasSize(2);
  }

  @Test
  void timingsAndTheOrderOfKeysDoNotHideALoop() {
    answers =
        count -> ToolOutput.failed("1 test failed in 0." + count + "s at 10:15:" + (10 + count));
    List<String> forms =
        List.of("{\"what\":\"a\",\"number\":1}", "{ \"number\":1, \"what\":\"a\"}");
    ScriptedModel model = script(step -> rawCall("probe", forms.get(step % 2)));
    assertThat(run(model)).isInstanceOf(Outcome.Stopped.class);
    assertThat(model.requests()).hasSize(6);
  }

  @Test
  void aCallThatSucceedsMayRepeatMoreOften() {
    answers = count -> ToolOutput.ok("Yes.");
    ScriptedModel model = script(step -> call("probe", "what", "a"));
    assertThat(run(model)).isInstanceOf(Outcome.Stopped.class);
    assertThat(model.requests()).hasSize(10);
  }

  @Test
  void theSameCheckAfterEachNewChangeIsNotALoop() {
    spared(step -> call("probe", "what", step % 2 == 0 ? "check" : "change " + step));
  }

  @Test
  void theSameCallWithNewResultsIsNotALoop() {
    answers = count -> ToolOutput.failed((50 - count) + " tests fail");
    spared(step -> call("probe", "what", "a"));
  }

  @Test
  void waitingIsNotALoop() {
    spared(step -> call("run_command", "command", "sleep 0; test -e ready"));
  }

  @Test
  void pollingAJobIsNotALoop() {
    spared(
        step ->
            step == 0
                ? call("run_command", "command", "sleep 100", "background", true)
                : call("job", "action", "read", "id", 1));
  }

  @Test
  void aUserMessageResetsTheCount() {
    Step same = call("probe", "what", "a");
    var model = new ScriptedModel();
    try (Agent agent = agent(model).build()) {
      for (int turn = 0; turn < 5; turn++) {
        model.then(same, same, says("It fails."));
        assertThat(agent.run("Try again.")).isInstanceOf(Outcome.Answered.class);
      }
    }
    assertThat(model.userTexts()).containsOnly("Try again.");
  }

  @Test
  void theTimeLimitStopsACommandAndLeavesTheConversationWhole() {
    var model = new ScriptedModel(call("run_command", "command", "sleep 100"));
    try (Agent agent = agent(model).set("timeout", "0.5s").build()) {
      assertThat(agent.run("Go.").toString()).contains("Stopped", "--timeout 0.5s");
      assertThat(SessionFixture.pairUp(agent.controls().messages())).isTrue();
    }
  }

  private void spared(IntFunction<Step> steps) {
    ScriptedModel model = script(steps);
    assertThat(run(model)).isInstanceOf(Outcome.Answered.class);
    assertThat(model.userTexts())
        .filteredOn(note -> !note.contains("Tool job:"))
        .containsExactly("Go.");
  }

  private static ScriptedModel script(IntFunction<Step> steps) {
    return new ScriptedModel(IntStream.range(0, 40).mapToObj(steps).toArray(Step[]::new));
  }

  private Outcome run(Model model) {
    try (Agent agent = agent(model).build()) {
      return agent.run("Go.");
    }
  }

  private AgentBuilder agent(Model model) {
    AtomicInteger count = new AtomicInteger();
    return project
        .agent(model)
        .tool(
            Tool.of(
                "probe",
                "Probes.",
                Probe.class,
                (args, turn) ->
                    new Action(
                        new Effect.Internal("probe"),
                        call -> answers.apply(count.incrementAndGet()))));
  }
}
