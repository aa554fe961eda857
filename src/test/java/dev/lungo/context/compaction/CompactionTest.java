package dev.lungo.context.compaction;

import static dev.lungo.context.compaction.SmallModel.emit;
import static dev.lungo.testing.Project.slash;
import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.calls;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
  private static final String PLAN = "{\"steps\":[{\"text\":\"Mend  it\", \"state\":\"active\"}]}";

  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @Test
  void oldOutputMovesToFilesThatCanBeReadAfterAResume() {
    var model = new SmallModel(16_000, true);
    model.script(emits(15, 4000));
    try (Agent agent = agent(model).build()) {
      agent.run("Go.");
    }
    assertThat(model.summaries).isZero();
    assertThat(model.breaks).isEqualTo(1);
    assertThat(model.seen()).contains("mark-14.").doesNotContain("mark-0.");

    Matcher handle = Pattern.compile("read_file (\\S+)]").matcher(model.seen());
    assertThat(handle.find()).isTrue();
    model.script(List.of(call("read_file", "path", handle.group(1))));
    try (Agent agent = agent(model).set("continue", "true").build()) {
      agent.run("Look again.");
    }
    assertThat(model.breaks).as("a resume extends the last request").isEqualTo(1);
    assertThat(model.seen()).contains("mark-0.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLongTaskRunsInASmallWindowAndKeepsWhatMatters(boolean windowIsKnown) {
    var model = new SmallModel(16_000, windowIsKnown);
    List<Step> steps = new ArrayList<>();
    steps.add(rawCall("update_plan", PLAN));
    steps.add(call("write_file", "path", "made.txt", "content", "x"));
    steps.add(call("run_command", "command", "exit 7"));
    steps.add(call("run_command", "command", "test -e flag"));
    steps.add(call("write_file", "path", "flag", "content", "x"));
    steps.add(call("run_command", "command", "test -e flag"));
    steps.addAll(emits(400, 2000));
    model.script(steps);
    try (Agent agent = agent(model).build()) {
      assertThat(agent.run("Mend it, and keep the API.")).isInstanceOf(Outcome.Answered.class);
    }
    assertThat(model.summaries).isGreaterThan(2);
    assertThat(model.breaks).as("compactions are rare").isLessThan(60);
    assertThat(model.overflows).isLessThan(windowIsKnown ? 1 : 4);

    try (Agent agent = agent(model).set("continue", "true").build()) {
      slash(agent, "compact", "");
      agent.run("And?");
    }
    assertThat(model.last.messages()).contains(Message.User.of("Mend it, and keep the API."));
    assertThat(model.seen())
        .containsOnlyOnce(PLAN)
        .containsOnlyOnce("Notes on the work.")
        .contains("- made.txt", "- exit 7")
        .doesNotContain("- test -e flag");
  }

  @Test
  void aHistoryFarLargerThanTheWindowIsSummarisedInRequestsThatFit() {
    var large = new SmallModel(100_000, true);
    try (Agent agent = agent(large).build()) {
      for (int turn = 0; turn < 40; turn++) {
        large.script(List.of(calls(emit(turn, 1000), emit(turn + 100, 1000))));
        agent.run("Turn " + turn + ".");
      }
    }
    var small = new SmallModel(8000, false);
    StringBuilder shown = new StringBuilder();
    small.summary = request -> says("Notes.").reply(show(request, shown));
    try (Agent agent = agent(small).set("continue", "true").build()) {
      assertThat(slash(agent, "compact", "the ports").toString()).contains("Summarised");
      int overflows = small.overflows;
      assertThat(agent.run("Next.")).isInstanceOf(Outcome.Answered.class);
      assertThat(small.overflows).isEqualTo(overflows);
    }
    assertThat(shown).contains("mark-0.", "mark-120.", "the ports", "<earlier-notes>");
    assertThat(small.seen()).contains("Turn 39.", "mark-139.", "Notes.").doesNotContain("mark-0.");
  }

  @Test
  void aFocusThatLeavesNoRoomForTheLogIsRefused() {
    var model = new SmallModel(16_000, true);
    model.script(emits(4, 1000));
    try (Agent agent = agent(model).build()) {
      agent.run("Work.");
      assertThat(slash(agent, "compact", "keep this ".repeat(6000)).toString())
          .contains("Nothing has changed", "a quarter of the context window", "fewer words");
      assertThat(model.summaries).isZero();
      assertThat(slash(agent, "compact", "keep this ".repeat(1000)).toString())
          .contains("Summarised");
    }
  }

  @Test
  void aFailedSummaryLosesNothing() {
    var model = new SmallModel(16_000, true);
    Queue<Step> summaries =
        new ArrayDeque<>(
            List.of(
                says(" "),
                request -> {
                  throw new ModelException("The server is down.");
                }));
    model.summary =
        request -> Objects.requireNonNullElse(summaries.poll(), says("Good notes.")).reply(request);
    try (Agent agent = agent(model).build()) {
      agent.run("Task A.");
      model.work =
          request -> {
            boolean summarised = model.seen().contains("Good notes.");
            assertThat(model.breaks).isEqualTo(summarised ? 1 : 0);
            return summarised
                ? says("Done.").reply(request)
                : new Message.Assistant(
                    "thought ".repeat(100),
                    emit(request.messages().size(), 30).reply(request).calls());
          };
      assertThat(agent.run("Task B, in these words.")).isInstanceOf(Outcome.Answered.class);
    }
    assertThat(summaries).isEmpty();
    assertThat(project.notices()).filteredOn(text -> text.contains("nothing is lost")).hasSize(2);
    assertThat(model.last.messages()).contains(Message.User.of("Task B, in these words."));
  }

  @Test
  void aMessageLargerThanTheWindowKeepsItsEndsAndAFileReference() throws IOException {
    var model = new SmallModel(16_000, true);
    String prompt = "First. " + "文字 and words ".repeat(20_000) + "Last.";
    model.script(List.of(calls(emit(1, 40_000), emit(2, 40_000), emit(3, 40_000), emit(4, 100))));
    try (Agent agent = agent(model).build()) {
      assertThat(agent.run(prompt)).isInstanceOf(Outcome.Answered.class);
    }
    assertThat(model.overflows).isZero();
    assertThat(model.seen()).contains("First.", "Last.", "mark-1.", "mark-4.");
    Matcher handle = Pattern.compile("All of it: read_file (\\S+)]").matcher(model.seen());
    assertThat(handle.find()).isTrue();
    assertThat(Files.readString(Path.of(handle.group(1)))).startsWith("First.").endsWith("Last.");
  }

  @Test
  void aWindowTooSmallForThePromptFailsAndNamesTheFix() {
    var model = new SmallModel(100, false);
    try (Agent agent = agent(model).build()) {
      assertThat(agent.run("Hi.").toString()).contains("Failed", "larger window");
    }
    assertThat(model.overflows).isEqualTo(1);
  }

  @Test
  void theServersCountCorrectsTheEstimate() {
    var model = new SmallModel(16_000, true);
    model.work =
        request ->
            new Message.Assistant(
                "Done.", List.of(), Message.Replay.NONE, new Usage(8000, 1, 0, null));
    try (Agent agent = agent(model).build()) {
      agent.run("word ".repeat(3000));
      assertThat(agent.controls().status().contextPercent()).isBetween(49, 51);
      assertThat(slash(agent, "context", "").toString())
          .containsPattern("About 8,0\\d\\d of 1[56],\\d+ tokens")
          .contains("your messages", "tool descriptions");
    }
  }

  @Test
  void aSubagentIsCompactedWithoutTouchingTheSession() {
    var model = new SmallModel(16_000, true);
    List<Step> steps = new ArrayList<>(emits(30, 4000));
    steps.add(0, call("subagent", "agent", "implementer", "prompt", "Dig."));
    model.script(steps);
    try (Agent agent = agent(model).build()) {
      assertThat(agent.run("Delegate.")).isInstanceOf(Outcome.Answered.class);
    }
    try (Agent agent = agent(model).set("continue", "true").build()) {
      agent.run("And?");
    }
    assertThat(model.overflows).isZero();
    assertThat(model.seen()).contains("Delegate.").doesNotContain("mark-", "did not finish");
  }

  private AgentBuilder agent(Model model) {
    return project.agent(model).tool(SmallModel.emitter()).set("maxSteps", "1000");
  }

  private static List<Step> emits(int count, int length) {
    return IntStream.range(0, count).mapToObj(number -> emit(number, length)).toList();
  }

  private static Request show(Request request, StringBuilder shown) {
    shown.append(request.system()).append(request.messages());
    return request;
  }
}
