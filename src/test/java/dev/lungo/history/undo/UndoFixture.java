package dev.lungo.history.undo;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.config.Directories;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.platform.files.Workspace;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** An agent in a project, and a user who talks to it. */
final class UndoFixture implements AutoCloseable {
  final ScriptedModel model = new ScriptedModel();
  final Agent agent;
  private final Project project;

  UndoFixture(Project project) {
    this(project, builder -> builder.mode(Mode.BYPASS));
  }

  UndoFixture(Project project, UnaryOperator<AgentBuilder> options) {
    this.project = project;
    agent = options.apply(project.agent(model)).build();
  }

  static ScriptedModel.Step run(String command) {
    return call("run_command", "command", command);
  }

  static ScriptedModel.Step write(String path, String content) {
    return call("write_file", "path", path, "content", content);
  }

  static ScriptedModel.Step read(String path) {
    return call("read_file", "path", path);
  }

  static ScriptedModel.Step outside(String command) {
    return call("run_command", "command", command, "outside", true);
  }

  static SnapshotStore store(Project project) {
    return new SnapshotStore(
        project.home.resolve(".local/share/lungo/undo"),
        Directories.nameFor(project.root),
        new UndoLimits(1000, 100 << 20, Duration.ofDays(14)));
  }

  /** The turns of all sessions, as {@code lungo undo} sees them. */
  static UndoHistory history(Project project) throws IOException {
    Workspace workspace = new Workspace(project.root, List.of());
    SnapshotScope scope =
        new SnapshotScope(workspace, project.home, List.of(), project.environment);
    return new UndoHistory(scope, store(project), turn -> true);
  }

  /** The user runs a command of their own in the middle of one of the agent's. */
  Receipt turnWithUserDuring(String agents, String users) {
    Path signal = project.root.resolve("signal");
    CompletableFuture<Void> user =
        CompletableFuture.runAsync(
            () ->
                assertThatCode(
                        () -> {
                          Project.await("the command", () -> Files.exists(signal));
                          project.sh(users + "; rm signal");
                        })
                    .doesNotThrowAnyException(),
            work -> new Thread(work).start());
    Receipt receipt =
        turn("Work", run(agents + "; touch signal; while [ -e signal ]; do sleep 0.02; done"));
    user.join();
    return receipt;
  }

  /** A command as a front end with a user runs it. */
  SlashCommand.Reply interactive(String name) {
    SlashCommand command =
        agent.controls().commands().stream()
            .filter(one -> one.name().equals(name))
            .findFirst()
            .orElseThrow();
    return agent.controls().run(command.interactive(), "");
  }

  /** The user runs a command of their own while the model thinks of its next step. */
  ScriptedModel.Step meanwhile(String command, ScriptedModel.Step next) {
    return request -> {
      project.sh(command);
      return next.reply(request);
    };
  }

  Receipt turn(String prompt, ScriptedModel.Step... steps) {
    model.then(steps);
    assertThat(agent.run(prompt)).isInstanceOf(Outcome.Answered.class);
    List<AgentEvent.TurnEnded> ends = project.events(AgentEvent.TurnEnded.class);
    return ends.get(ends.size() - 1).receipt();
  }

  SlashCommand.Reply slash(String line) {
    String[] words = (line + " ").split(" ", 2);
    return Project.slash(agent, words[0], words[1]);
  }

  /** What a command that asks nothing replies. */
  String text(String line) {
    SlashCommand.Reply reply = slash(line);
    if (reply instanceof SlashCommand.Patch patch) {
      return patch.unified();
    }
    assertThat(reply).isInstanceOf(SlashCommand.Text.class);
    return ((SlashCommand.Text) reply).text();
  }

  SlashCommand.Reply pick(SlashCommand.Reply choice, String label) {
    SlashCommand.Option option =
        ((SlashCommand.Choice) choice)
            .options().stream()
                .filter(one -> one.label().contains(label))
                .findFirst()
                .orElseThrow();
    return agent.controls().run(option.handler(), "");
  }

  @Override
  public void close() {
    agent.close();
  }
}
