package dev.lungo.agent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An embedder's tools, supervisors and listeners, beside lungo's own. */
class EmbeddingTest {
  private Project project;

  private record Question(String text) {}

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"subagent", "skill", "load_tools", "web_fetch", "read_file"})
  void anEmbeddersToolReplacesOursOfTheSameName(String name) throws IOException {
    project.write(".lungo/skills/review/SKILL.md", "Review it.");
    var model = new ScriptedModel(call(name, "text", "hello"), says("Done."));
    Tool own =
        Tool.answering(name, "The embedder's.", Question.class, asked -> "own " + asked.text());
    try (Agent agent = project.agent(model).tool(own).build()) {
      agent.run("Go.");
    }
    assertThat(model.toolResults()).containsExactly("own hello");
    assertThat(model.requests().get(0).tools())
        .filteredOn(spec -> spec.name().equals(name))
        .extracting(ToolSpec::description)
        .containsExactly("The embedder's.");
  }

  @Test
  void aSupervisorThatThrowsAfterTheTurnLosesNeitherTheReceiptNorTheOthers() {
    List<Outcome> heard = new ArrayList<>();
    var model =
        new ScriptedModel(call("write_file", "path", "a.txt", "content", "a\n"), says("Done."));
    try (Agent agent =
        project
            .agent(model)
            .supervisor(
                afterTurn(
                    outcome -> {
                      throw new IllegalStateException("broken");
                    }))
            .supervisor(afterTurn(heard::add))
            .build()) {
      assertThat(agent.run("Go.")).isEqualTo(new Outcome.Answered("Done."));
    }
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().changes())
        .extracting(Receipt.Change::path)
        .containsExactly("a.txt");
    assertThat(heard).hasSize(1);
    assertThat(project.notices()).contains("While ending the turn: broken");
  }

  @Test
  void aListenerThatHearsOfSecretsMayWaitForAnotherThreadToMask() throws IOException {
    project.write(".env", "A=b\n".repeat(300_000));
    List<Object> answers = new CopyOnWriteArrayList<>();
    try (Agent agent =
        project.agent(new ScriptedModel(call("list_files"), says("Done."))).build()) {
      agent.subscribe(
          event -> {
            if (event instanceof AgentEvent.Notice notice
                && notice.text().contains("larger than 1 MB")) {
              answers.add(
                  BackgroundThreads.<Object>call(
                          "screen", () -> Project.slash(agent, "secrets", ""))
                      .completeOnTimeout("deadlock", 20, TimeUnit.SECONDS)
                      .join());
            }
          });
      agent.run("Go.");
    }
    assertThat(answers).singleElement().isInstanceOf(SlashCommand.Text.class);
  }

  @Test
  void aNoticeDoesNotWaitForAListenerThatIsBusy() {
    EventDispatcher events = new EventDispatcher();
    List<AgentEvent> heard = new ArrayList<>();
    AgentEvent text = new AgentEvent.Text("a");
    AgentEvent notice = new AgentEvent.Notice("b");
    events.subscribe(
        event -> {
          if (event.equals(text)) {
            CompletableFuture.runAsync(() -> events.accept(notice))
                .orTimeout(20, TimeUnit.SECONDS)
                .join();
          }
          heard.add(event);
        });
    events.accept(text);
    assertThat(heard).containsExactly(text, notice);
  }

  private static Supervisor afterTurn(Consumer<Outcome> action) {
    return new Supervisor() {
      @Override
      public void afterTurn(Outcome outcome, Turn turn) {
        action.accept(outcome);
      }
    };
  }
}
