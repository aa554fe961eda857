package dev.lungo.frontend.repl.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Usage;
import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TurnViewTest {
  private final List<String> printed = new ArrayList<>();
  private Agent agent;
  private TurnView view;

  @BeforeEach
  void prepare(@TempDir Path temporary) throws IOException {
    Project project = new Project(temporary);
    agent = project.agent(new ScriptedModel()).build();
    Scrollback out = new Scrollback(line -> printed.add(line.text()), () -> 70);
    view = new TurnView(out, agent.controls(), new SyntaxHighlighter(new Parsers(project.home)));
  }

  @AfterEach
  void close() {
    agent.close();
  }

  private List<String> live() {
    return view.live(10).stream().map(StyledLine::text).toList();
  }

  @Test
  void reasoningIsLiveThenFoldedButCanStillBeRead() {
    view.show(new AgentEvent.Reasoning("first\nsecond\nthird"));
    assertThat(live()).containsExactly("  second", "  third");

    view.show(new AgentEvent.Text("Answer."));
    view.endWork();
    assertThat(String.join("\n", printed))
        .contains("thought for", "Answer.")
        .doesNotContain("third");
    assertThat(view.output().stream().map(StyledLine::text))
        .containsExactly("first", "second", "third");
  }

  @Test
  void aRetryVoidsWhatWasStreamedAndCountsDown() {
    view.show(new AgentEvent.Text("```\nhalf"));
    view.show(new AgentEvent.Retrying("The stream broke.", 1, Duration.ofMinutes(5)));
    assertThat(String.join(" ", printed)).contains("retry 1: The stream broke.", "void");
    assertThat(live()).singleElement().asString().startsWith("  trying again in ");

    view.show(new AgentEvent.Text("**Whole**\n"));
    assertThat(printed).endsWith("Whole");
  }

  @Test
  void aSubagentHasOneLiveRowUntilItAnswers() {
    Effect read = new Effect.Read(agent.controls().workspace().root().resolve("a.py"));
    for (String id : List.of("1", "2")) {
      ToolCall call = new ToolCall(id, "read_file", "{}");
      view.show(new AgentEvent.Subagent("explore", new AgentEvent.ToolStarted(call, read)));
    }
    assertThat(live()).containsExactly("        explore · 2 calls · read a.py");

    Message answer = new Message.Assistant("Found.", List.of());
    view.show(new AgentEvent.Subagent("explore", new AgentEvent.Added(answer)));
    assertThat(live()).isEmpty();
    assertThat(printed).isEmpty();
  }

  @Test
  void aFloodOfOutputIsCountedButNotKept() {
    ToolCall call = new ToolCall("1", "run_command", "{}");
    view.show(
        new AgentEvent.ToolStarted(
            call, new Effect.Run("yes", Path.of("/"), Effect.Reach.HOST, false)));
    for (int chunk = 0; chunk < 1000; chunk++) {
      view.takeProgress(new AgentEvent.ToolProgress(call, "y\n".repeat(8000)));
    }
    view.takeProgress(new AgentEvent.ToolProgress(call, "10%\r50%\r"));

    assertThat(live()).hasSize(6).endsWith("  │ 50%").first().asString().endsWith("8000001+ lines");
    assertThat(view.output()).hasSizeLessThan(300_000);
  }

  @Test
  void theChecklistShowsEachStepsState() {
    view.show(
        new AgentEvent.Plan(
            List.of(
                new AgentEvent.Plan.Step("Read", AgentEvent.Plan.State.DONE),
                new AgentEvent.Plan.Step("Fix", AgentEvent.Plan.State.ACTIVE),
                new AgentEvent.Plan.Step("Test", AgentEvent.Plan.State.PENDING))));

    assertThat(printed).containsExactly("● plan  [x] Read", "        [>] Fix", "        [ ] Test");
  }

  @Test
  void compileErrorsThatComeLateAreShownButOtherNotesAreNot() {
    view.show(new AgentEvent.Added(Message.User.note("The user undid a turn.")));
    String errors = "Your edits brought in compile errors:\nA.java:3: cannot find symbol";
    view.show(new AgentEvent.Added(Message.User.note(errors)));

    assertThat(printed)
        .containsExactly("✗ does not compile", "  │ A.java:3: cannot find symbol", "");
  }

  @Test
  void aTestRunSaysWhetherItPassed() {
    Effect run = new Effect.Run("mvn test", Path.of("/"), Effect.Reach.SANDBOX, false);
    ToolOutput output = new ToolOutput(ToolOutput.Status.FAILED, "1 failed", List.of(), 1);
    ToolCall call = new ToolCall("1", "run_tests", "{\"tests\": \"CartTest\"}");
    view.show(new AgentEvent.ToolFinished(call, run, output, Duration.ofSeconds(2)));

    assertThat(printed).contains("✗ test  CartTest · failed · 2.0s", "  │ 1 failed");
  }

  @Test
  void aRefusedKeyPointsToLogin() {
    Outcome refused = new Outcome.Failed("example.com answered 401: Incorrect API key.");
    view.show(new AgentEvent.TurnEnded(refused, Receipt.EMPTY, Usage.NONE, 0, Duration.ZERO));
    assertThat(String.join(" ", printed)).contains("Incorrect API key", "/login");
  }

  @Test
  void aLongRowOfATableWrapsInItsLastColumn() {
    new Scrollback(line -> printed.add(line.text()), () -> 30)
        .say(
            "ok  hook  one two three four five\nA sentence that is too long.  Really.",
            TextStyle.PLAIN);
    assertThat(printed)
        .containsExactly(
            "  ok  hook  one two three four",
            "            five",
            "  A sentence that is too long.",
            "  Really.");
  }
}
