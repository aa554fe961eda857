package dev.lungo.context.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.history.session.SessionFixture;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnyConversationTest {
  /** Sizes are spread over four orders of magnitude, so some messages dwarf the window. */
  @ParameterizedTest
  @CsvSource({
    "1,4000,true",
    "2,6000,false",
    "3,8000,true",
    "4,16000,true",
    "5,16000,false",
    "6,32000,false"
  })
  void everyTurnIsAnsweredAndTheModelStillSeesItsTask(
      int seed, int window, boolean known, @TempDir Path temporary) throws IOException {
    Random random = new Random(seed);
    Project project = new Project(temporary);
    var model = new SmallModel(window, known);
    model.summary =
        request -> ScriptedModel.says("note ".repeat(1 + size(random) / 5)).reply(request);
    try (Agent agent = project.agent(model).tool(SmallModel.emitter()).build()) {
      for (int turn = 0; turn < 25; turn++) {
        List<ScriptedModel.Step> steps = new ArrayList<>();
        for (int step = random.nextInt(12); step > 0; step--) {
          List<ToolCall> calls = new ArrayList<>();
          for (int call = random.nextInt(8); call >= 0; call--) {
            String arguments =
                "{\"number\":%d,\"length\":%d}".formatted(random.nextInt(999), size(random));
            calls.add(new ToolCall(Ids.next(), "emit", arguments));
          }
          String text = "so ".repeat(Math.min(size(random), window) / 6);
          steps.add(request -> new Message.Assistant(text, calls));
        }
        model.script(steps);
        Outcome outcome = agent.run("Task " + turn + ": " + "想 it ".repeat(size(random) / 5));
        assertThat(outcome)
            .as(() -> String.join("\n", project.notices()))
            .isInstanceOf(Outcome.Answered.class);
        assertThat(model.seen().contains("Task " + turn + ": ")).as("sees task " + turn).isTrue();
      }
      assertThat(SessionFixture.load(Files.readAllBytes(SessionFixture.only(project))))
          .isEqualTo(agent.controls().messages());
    }
    assertThat(model.overflows).isLessThan(known ? 1 : 10);
  }

  private static int size(Random random) {
    return (int) Math.pow(10, 1 + 4 * random.nextDouble());
  }
}
