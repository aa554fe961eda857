package dev.lungo.loop;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.ModelException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Invocation;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgentLoopTest {
  record Echo(String text, @Nullable Integer times) {}

  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final Tool echo =
      tool(
          "echo",
          Tool.Scheduling.IN_ORDER,
          (args, call) -> args.text().repeat(args.times() == null ? 1 : args.times()));
  private Project project;

  private interface Body {
    String run(Echo args, Invocation call) throws Exception;
  }

  private Tool tool(String name, Tool.Scheduling scheduling, Body body) {
    return Tool.of(
        name,
        "For the test.",
        Echo.class,
        scheduling,
        (args, turn) ->
            new Action(
                new Effect.Internal(name),
                call -> {
                  try {
                    String result = body.run(args, call);
                    ran.add(args.text());
                    return ToolOutput.ok(result);
                  } catch (InterruptedException | RuntimeException failure) {
                    throw failure;
                  } catch (Exception failure) {
                    throw new IOException(failure);
                  }
                }));
  }

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private ScriptedModel play(Tool extra, ScriptedModel.Step... steps) {
    var model = new ScriptedModel(steps);
    try (Agent agent = project.agent(model).tool(echo).tool(extra).build()) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Done."));
    }
    return model;
  }

  @Test
  void runsCallsUntilTheModelAnswers() {
    assertThat(play(echo, call("echo", "text", "ab", "times", 2)).toolResults())
        .containsExactly("abab");
  }

  @Test
  void stopsAtTheStepCapAndGoesOnWhenTold() {
    var model =
        new ScriptedModel(
            call("echo", "text", "a"), call("echo", "text", "b"), call("echo", "text", "c"));
    try (Agent agent = project.agent(model).tool(echo).set("maxSteps", "2").build()) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.StepCapReached(2));
      assertThat(agent.run("go on")).isEqualTo(new Outcome.Answered("Done."));
    }
    assertThat(model.toolResults()).containsExactly("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"text\":\"a\",\"times\":2,}",
        "{\"text\":\"a\",\"times\":\"2\"}",
        "{\"text\":\"a\",\"times\":2.0}",
        "{\"Text\":\"aa\",\"times\":null}",
        "\"{\\\"text\\\":\\\"aa\\\"}\""
      })
  void harmlessMistakesInArgumentsAreAccepted(String arguments) {
    assertThat(play(echo, rawCall("echo", arguments)).lastToolResult()).isEqualTo("aa");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "ecko | {} | Use one of:",
        "echo | {\"text\": | not valid JSON",
        "echo | [1] | one JSON object",
        "echo | {} | 'text' is missing",
        "echo | {\"txet\":\"a\"} | Use: text, times",
        "echo | {\"text\":\"a\",\"times\":\"many\"} | 'times' must fit",
        "echo | {\"text\":\"a\",\"times\":1e99} | 'times' must fit",
        "echo | {\"text\":{\"a\":1}} | 'text' must fit"
      })
  void aMalformedCallIsToldWhatToFix(String name, String arguments, String hint) {
    assertThat(play(echo, rawCall(name, arguments)).lastToolResult()).contains(hint);
    assertThat(ran).isEmpty();
  }

  @Test
  void anotherAgentsNamesForArgumentsAreAccepted() throws IOException {
    project.write("a.txt", "old");
    project.play(
        call("read_file", "filePath", "a.txt", "description", "Look first"),
        call("edit_file", "file_path", "a.txt", "old_string", "old", "new_string", "new"));
    assertThat(project.read("a.txt")).isEqualTo("new");
  }

  @Test
  void aCallThatWasCutOffNeverRuns() {
    var cut = new ToolCall("1", "echo", "{\"text\":\"a\"}", true);
    assertThat(play(echo, request -> new Message.Assistant("", List.of(cut))).lastToolResult())
        .contains("cut off");
    assertThat(ran).isEmpty();
  }

  @Test
  void readsOverlapWhileOtherCallsKeepTheirPlace() {
    var both = new CyclicBarrier(2);
    Tool look =
        tool(
            "look",
            Tool.Scheduling.READ_ONLY,
            (args, call) -> {
              both.await(30, TimeUnit.SECONDS);
              return args.text();
            });
    var model =
        play(
            look,
            calls(
                call("echo", "text", "1"),
                call("look", "text", "2"),
                call("look", "text", "3"),
                call("echo", "text", "4")));
    assertThat(model.toolResults()).containsExactly("1", "2", "3", "4");
    assertThat(ran).startsWith("1").endsWith("4");
  }

  @Test
  void aReadStartsWhileItsReplyStillStreamsAndRunsOnce() {
    var look = new ToolCall("1", "look", "{\"text\":\"early\"}");
    var model =
        play(
            tool("look", Tool.Scheduling.READ_ONLY, (args, call) -> args.text()),
            request -> {
              request.observer().callCompleted(look);
              Project.await("the read", () -> !ran.isEmpty());
              return new Message.Assistant("", List.of(look));
            });
    assertThat(model.toolResults()).containsExactly("early");
    assertThat(ran).containsExactly("early");
    assertThat(project.events(AgentEvent.ToolStarted.class)).hasSize(1);
  }

  @Test
  void aReadThatFollowsAChangeWaitsForIt() {
    var all =
        List.of(
            new ToolCall("1", "echo", "{\"text\":\"change\"}"),
            new ToolCall("2", "look", "{\"text\":\"read\"}"));
    play(
        tool("look", Tool.Scheduling.READ_ONLY, (args, call) -> ""),
        request -> {
          all.forEach(request.observer()::callCompleted);
          Thread.sleep(100);
          return new Message.Assistant("", all);
        });
    assertThat(ran).containsExactly("change", "read");
  }

  @Test
  void aReadBegunForAFailedAttemptLeavesNoTrace() {
    var delivered = new AtomicBoolean();
    Tool look =
        tool(
            "look",
            Tool.Scheduling.READ_ONLY,
            (args, call) -> {
              call.whenDelivered(() -> delivered.set(true));
              return "";
            });
    var model =
        play(
            look,
            request -> {
              request.observer().callCompleted(new ToolCall("1", "look", "{\"text\":\"void\"}"));
              Project.await("the read", () -> !ran.isEmpty());
              request.observer().sent();
              return call("echo", "text", "real").reply(request);
            });
    assertThat(model.toolResults()).containsExactly("real");
    assertThat(delivered).isFalse();
    assertThat(project.events(AgentEvent.ToolStarted.class)).hasSize(1);
  }

  @Test
  void cancellingAnswersEveryCallAndRunsNoMore() throws Exception {
    var begun = new CountDownLatch(1);
    Tool hang =
        tool(
            "hang",
            Tool.Scheduling.IN_ORDER,
            (args, call) ->
                call.turn()
                    .cancellation()
                    .interruptibly(
                        () -> {
                          begun.countDown();
                          Thread.sleep(60_000);
                          return "";
                        }));
    var model = new ScriptedModel(calls(call("hang", "text", "1"), call("echo", "text", "2")));
    try (Agent agent = project.agent(model).tool(echo).tool(hang).build()) {
      var outcome = BackgroundThreads.call("turn", () -> agent.run("Go."));
      begun.await();
      assertThatThrownBy(() -> agent.run("Again.")).hasMessageContaining("still running");
      agent.cancel();
      assertThat(outcome.get()).isEqualTo(new Outcome.Interrupted());
      assertThat(agent.run("hi")).isEqualTo(new Outcome.Answered("Done."));
    }
    assertThat(model.toolResults())
        .hasSize(2)
        .allMatch(result -> result.toLowerCase(Locale.ROOT).contains("interrupted"));
    assertThat(ran).isEmpty();
  }

  @Test
  void aFailedRequestLeavesTheConversationUsable() {
    var model =
        new ScriptedModel(
            call("echo", "text", "a"),
            request -> {
              throw new ModelException("The server is down.");
            });
    try (Agent agent = project.agent(model).tool(echo).build()) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Failed("The server is down."));
      assertThat(agent.run("Again.")).isEqualTo(new Outcome.Answered("Done."));
    }
    assertThat(model.toolResults()).containsExactly("a");
  }

  @Test
  void aToolThatCrashesGivesAResult() {
    Tool broken =
        tool(
            "broken",
            Tool.Scheduling.IN_ORDER,
            (args, call) -> {
              throw new IllegalStateException("no luck");
            });
    assertThat(play(broken, call("broken", "text", "")).lastToolResult())
        .contains("crashed", "no luck");
  }

  @Test
  void steeringReachesTheModelEvenAfterItsFinalAnswer() {
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      model.then(
          request -> {
            agent.controls().steer("Keep the API.");
            return says("Finished.").reply(request);
          });
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Done."));
    }
    assertThat(model.userTexts()).containsSubsequence("Go.", "Keep the API.");
  }

  @Test
  void aDeferredToolIsDescribedOnceTheModelAsksForIt() {
    var model =
        play(
            echo,
            call("load_tools", "query", "a checklist"),
            call(
                "update_plan",
                "steps",
                List.of(
                    Map.of("text", "Read", "state", "done"),
                    Map.of("text", "Fix", "state", "active"))));
    assertThat(model.requests().get(0).tools())
        .extracting(ToolSpec::name)
        .doesNotContain("update_plan");
    assertThat(model.toolResults().get(0)).contains("Tool update_plan:", "\"steps\"");
    assertThat(model.lastToolResult()).isEqualTo("1 of 2 done.");
    assertThat(project.events(AgentEvent.Plan.class).get(0).steps())
        .extracting(AgentEvent.Plan.Step::text)
        .containsExactly("Read", "Fix");
  }

  @Test
  void aCrashStillEndsTheTurnWithItsReceipt() {
    var model =
        new ScriptedModel(
            call("write_file", "path", "a", "content", "a"),
            request -> {
              throw new StackOverflowError();
            });
    try (Agent agent = project.agent(model).build()) {
      assertThat(agent.run("Go.")).isInstanceOf(Outcome.Failed.class);
    }
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().changes()).hasSize(1);
  }
}
