package dev.lungo.agent;

import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.Model;
import dev.lungo.platform.text.ErrorMessages;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * A coding agent: one conversation about one workspace. Many can run in one JVM. It runs one turn
 * at a time; {@link #cancel} and {@link #close} work from any thread.
 */
public final class Agent implements AutoCloseable {
  private final CurrentAssembly current;
  private final EventDispatcher events;
  private final RunningTurns turns = new RunningTurns();

  Agent(CurrentAssembly current, EventDispatcher events) {
    this.current = current;
    this.events = events;
  }

  /** An agent that asks the given model. */
  public static AgentBuilder builder(Model model, Path workspace) {
    return new AgentBuilder(workspace).model(model);
  }

  /** An agent that asks an OpenAI-compatible endpoint, which the builder or the settings name. */
  public static AgentBuilder builder(Path workspace) {
    return new AgentBuilder(workspace);
  }

  /** An agent with settings that a front end has already read. */
  public static AgentBuilder builder(Settings settings) {
    return new AgentBuilder(settings);
  }

  /** Runs one turn to its end. */
  public Outcome run(String prompt) {
    return run(Message.User.of(prompt), List.of());
  }

  /** Runs one turn, with the contents of some files attached as {@code read_file} gives them. */
  public Outcome run(Message.User prompt, List<String> files) {
    return run(prompt, files, current.get()::run);
  }

  /** Runs the turn that a slash command has asked for. */
  public Outcome run(SlashCommand.Task task) {
    return run(Message.User.of(task.prompt()), List.of(), task.work());
  }

  private Outcome run(Message.User prompt, List<String> files, SlashCommand.Work body) {
    Assembly assembly = current.get();
    long begun = System.nanoTime();
    Turn turn = assembly.newTurn();
    try (Cancellation.Registration unused = turns.enter(turn, true)) {
      Outcome outcome = work(prompt, files, body, turn);
      assembly.supervisor.afterTurn(outcome, turn);
      Receipt receipt = assembly.receipts.finishTurn(turn);
      Duration took = Duration.ofNanos(System.nanoTime() - begun);
      var ended = new AgentEvent.TurnEnded(outcome, receipt, turn.usage(), turn.steps(), took);
      assembly.compaction.recordChanges(receipt, turn.transcript());
      assembly.sessions.record(ended);
      turn.emit(ended);
      return outcome;
    }
  }

  private Outcome work(Message.User prompt, List<String> files, SlashCommand.Work body, Turn turn) {
    Assembly assembly = current.get();
    try {
      assembly.supervisor.beforeTurn(prompt, turn);
      turn.add(prompt);
      MentionedFiles.attach(files, assembly, turn);
      return body.run(turn);
    } catch (InterruptedException cancelled) {
      return turn.cancellation().outcome().orElseGet(Outcome.Interrupted::new);
    } catch (UsageException | UncheckedIOException failure) {
      return new Outcome.Failed(ErrorMessages.describe(failure));
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError bug) {
      return new Outcome.Failed("lungo failed: " + bug); // The receipt and the patch still follow.
    }
  }

  /** Calls {@code listener} with each event from now on, one at a time. */
  public void subscribe(Consumer<AgentEvent> listener) {
    events.subscribe(listener);
  }

  /** Stops the turn under way, if any. Its {@link #run} returns soon after. */
  public void cancel() {
    turns.cancel();
  }

  /** What an interactive front end needs beyond running turns. */
  public Controls controls() {
    return new Controls(current, turns);
  }

  /** The features' lines of {@code lungo doctor}. */
  List<StatusEntry> diagnose() throws InterruptedException {
    return new StatusCommands(current.get(), current.settings()).diagnose(current.get().newTurn());
  }

  /** Stops the turn under way, and every job and server that the agent started. */
  @Override
  public void close() {
    turns.cancelAndWait();
    current.close();
  }
}
