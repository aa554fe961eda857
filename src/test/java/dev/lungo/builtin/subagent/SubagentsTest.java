package dev.lungo.builtin.subagent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Usage;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubagentsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static ScriptedModel.Step delegate(String agent, String prompt) {
    return call("subagent", "agent", agent, "prompt", prompt);
  }

  @Test
  void aSubagentStartsFreshAndOnlyItsReportComesBack() throws IOException {
    project.write("a.txt", "a long text");
    ScriptedModel model =
        project.play(
            delegate("explorer", "Look at a.txt"),
            call("read_file", "path", "a.txt"),
            says("It is short."));
    Request first = model.requests().get(1);
    assertThat(first.messages()).containsExactly(Message.User.of("Look at a.txt"));
    assertThat(first.tools())
        .extracting(ToolSpec::name)
        .contains("read_file")
        .doesNotContain("write_file", "run_command", "subagent");
    assertThat(model.toolResults()).containsExactly("It is short.\n[explorer-1]");
    assertThat(project.events(AgentEvent.Subagent.class))
        .anyMatch(inner -> inner.event() instanceof AgentEvent.ToolStarted);
  }

  @Test
  void aFollowUpGoesOnWithTheSameConversation() {
    ScriptedModel model =
        project.play(
            delegate("explorer", "First?"),
            says("One."),
            delegate("explorer-1", "Second?"),
            says("Two."));
    assertThat(model.requests().get(3).messages().toString())
        .containsSubsequence("First?", "One.", "Second?");
    assertThat(model.lastToolResult()).startsWith("Two.");
  }

  @Test
  void severalRunAtOnceAndTheParentPays() {
    var both = new CyclicBarrier(2);
    ScriptedModel.Step meet =
        request -> {
          both.await(30, TimeUnit.SECONDS);
          return new Message.Assistant(
              ((Message.User) request.messages().get(0)).text(),
              List.of(),
              Message.Replay.NONE,
              new Usage(500, 5, 0, 0.25));
        };
    ScriptedModel model =
        project.play(calls(delegate("explorer", "left"), delegate("tester", "right")), meet, meet);
    assertThat(model.toolResults().get(0)).startsWith("left");
    assertThat(model.toolResults().get(1)).startsWith("right");
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).usage().cost()).isEqualTo(0.5);
  }

  @Test
  void aDefinedRoleHasItsOwnPromptAndTools() throws IOException {
    project.write(
        ".claude/agents/r.md",
        "---\nname: reviewer\ndescription: Reviews\ntools: Read, Grep\nmodel: sonnet\n---\nBe strict.");
    Request request = project.play(delegate("reviewer", "Review.")).requests().get(1);
    assertThat(request.system()).endsWith("Be strict.");
    assertThat(request.tools())
        .extracting(ToolSpec::name)
        .containsExactly("read_file", "search_code");
  }

  @ParameterizedTest
  @CsvSource({"ask,bypassPermissions", "auto,plan"})
  void theNarrowerOfTheTwoModesBinds(String parent, String own) throws IOException {
    project.write(".lungo/agents/writer.md", "---\npermissionMode: " + own + "\n---\nWrite.");
    var model =
        new ScriptedModel(
            delegate("writer", "Write."), call("write_file", "path", "a.txt", "content", "a"));
    try (Agent agent = project.agent(model).mode(Mode.parse(parent)).build()) {
      agent.run("Go.");
    }
    assertThat(model.requests()).hasSize(4);
    assertThat(project.root.resolve("a.txt")).doesNotExist();
  }

  @Test
  void itsChangesAreOnTheParentsReceiptAndUndo() {
    var model =
        new ScriptedModel(
            delegate("implementer", "Write."), call("write_file", "path", "a.txt", "content", "a"));
    try (Agent agent = project.agent(model).build()) {
      agent.run("Go.");
      assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().changes())
          .extracting(Receipt.Change::path)
          .containsExactly("a.txt");
      Project.slash(agent, "undo", "");
    }
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void cancellingTheParentStopsIt() throws Exception {
    var model =
        new ScriptedModel(
            delegate("tester", "Wait."),
            call("run_command", "command", "touch begun; sleep 60; touch ended"));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      var outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      Project.await("the command", () -> Files.exists(project.root.resolve("begun")));
      agent.cancel();
      assertThat(outcome.get(30, TimeUnit.SECONDS)).isEqualTo(new Outcome.Interrupted());
    }
    assertThat(model.requests()).hasSize(2);
  }

  @Test
  void aFailureIsReportedAsOne() {
    ScriptedModel model =
        project.play(
            delegate("explorer", "Look."),
            request -> {
              throw new ModelException("The server is down.");
            });
    assertThat(model.lastToolResult()).contains("did not finish", "The server is down.");
  }

  @Test
  void aReadAfterItInTheSameReplySeesItsChange() {
    ScriptedModel model =
        project.play(
            calls(delegate("implementer", "Write."), call("read_file", "path", "a.txt")),
            call("write_file", "path", "a.txt", "content", "fresh"));
    assertThat(model.lastToolResult()).contains("fresh");
  }

  @Test
  void anEmptyListOfToolsMeansNone() throws IOException {
    project.write(".lungo/agents/thinker.md", "---\ntools: []\n---\nThink.");
    assertThat(project.play(delegate("thinker", "Think.")).requests().get(1).tools()).isEmpty();
  }
}
