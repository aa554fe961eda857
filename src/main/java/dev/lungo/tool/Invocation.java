package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** One tool call as it passes through the interceptors to its tool. */
public final class Invocation {
  private final ToolCall call;
  private final Tool tool;
  private final Turn turn;
  private final Toolbox toolbox;
  private final List<Interceptor> interceptors;
  private final CompletableFuture<Boolean> confirmed = new CompletableFuture<>();
  private final List<Runnable> onDelivery = new CopyOnWriteArrayList<>();
  private ObjectNode arguments;
  private @Nullable Action action;
  private @Nullable Action reverse;
  private Advice advice = Advice.NONE;
  private volatile boolean refused;

  /** What a hook wants the permission check to do. It never overrides a rule. */
  public enum Advice {
    NONE,
    ALLOW,
    ASK
  }

  Invocation(
      ToolCall call,
      Tool tool,
      ObjectNode arguments,
      Turn turn,
      Toolbox toolbox,
      List<Interceptor> interceptors) {
    this.toolbox = toolbox;
    this.interceptors = interceptors;
    this.call = call;
    this.tool = tool;
    this.arguments = arguments;
    this.turn = turn;
  }

  /** The call with our names for its tool and arguments, whatever the model called them. */
  public ToolCall call() {
    return call;
  }

  public Turn turn() {
    return turn;
  }

  public ObjectNode arguments() {
    return arguments;
  }

  /**
   * The tool as which hooks know the call: {@code run_command} for one that stands for a command.
   */
  public String toolForHooks() {
    return ToolTraits.of(call.name()).standsForCommand() ? "run_command" : call.name();
  }

  /** The arguments, and for a call that stands for a command, that command too. */
  public ObjectNode argumentsForHooks() {
    try {
      return ToolTraits.of(call.name()).standsForCommand()
              && action().effect() instanceof Effect.Run run
          ? arguments.deepCopy().put("command", run.command())
          : arguments;
    } catch (ToolException | IOException malformed) {
      return arguments; // Nothing will run.
    }
  }

  /** Replaces the arguments. The call is then planned again. */
  public void setArguments(ObjectNode others) {
    arguments = tool.tidy(others);
    action = null;
  }

  /** The tool's plan, made on first use. */
  public Action action() throws ToolException, IOException {
    if (action == null) {
      action = tool.plan(arguments, turn);
    }
    return action;
  }

  /** The main effect, if the call has been planned and the plan succeeded. */
  public Optional<Effect> plannedEffect() {
    return Optional.ofNullable(action).map(Action::effect);
  }

  public Advice advice() {
    return advice;
  }

  public void advise(Advice given) {
    advice = given;
  }

  /** Notes that the call ran, but was refused something on the way, such as a connection. */
  public void markRefused() {
    refused = true;
  }

  public boolean wasRefused() {
    return refused;
  }

  /** Shows the user more output of the running call. */
  public void progress(String text) {
    turn.emit(new AgentEvent.ToolProgress(call, text));
  }

  /**
   * Waits until the reply that contains this call is complete. A read-only call may start while the
   * reply still streams, so call this before anything that cannot be undone, such as asking the
   * user or running a hook.
   *
   * @throws InterruptedException if the reply was discarded
   */
  public void awaitConfirmation() throws InterruptedException {
    if (!confirmed.join()) {
      throw new InterruptedException();
    }
  }

  /**
   * Runs {@code task} once the result is added to the conversation. For a discarded call, it never
   * runs.
   */
  public void whenDelivered(Runnable task) {
    onDelivery.add(task);
  }

  /** For a tool that works by calling other tools. Ask for it once in a call. */
  public NestedCalls nested() {
    return new NestedCalls(this, toolbox, interceptors);
  }

  /** Says how to take back what the call has done, in case the rest of its group fails. */
  public void reversedBy(Action opposite) {
    reverse = opposite;
  }

  /** Turns this into the call that takes it back. */
  void reverse() throws ToolException {
    if (reverse == null) {
      throw new ToolException(call.name() + " cannot be taken back.");
    }
    action = reverse;
    onDelivery.clear();
  }

  boolean isConfirmed() {
    return confirmed.getNow(false);
  }

  void settle(boolean wanted) {
    confirmed.complete(wanted);
  }

  void delivered() {
    onDelivery.forEach(Runnable::run);
  }
}
