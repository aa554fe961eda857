package dev.lungo.loop;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.IndirectCall;
import dev.lungo.tool.ToolRegistry;

/** Asks the model, runs the tools that it calls, and goes on until it has nothing more to do. */
public final class AgentLoop {
  private final Model model;
  private final Context context;
  private final ToolRegistry tools;
  private final Supervisor supervisor;
  private final int maxSteps;

  public AgentLoop(
      Model model, Context context, ToolRegistry tools, Supervisor supervisor, int maxSteps) {
    this.model = model;
    this.context = context;
    this.tools = tools;
    this.supervisor = supervisor;
    this.maxSteps = maxSteps;
  }

  /** Runs a turn whose transcript ends with the user's prompt. Every tool call gets a result. */
  public Outcome run(Turn turn) {
    try {
      for (int step = 0; step < maxSteps; step++) {
        Message.Assistant reply = model.reply(context.request(turn), turn);
        turn.add(reply);
        // One result per call, in order, even if cancelled.
        tools.answer(IndirectCall.unwrapped(reply), turn);
        // A supervisor may add a message, such as the user's steering or a failed check.
        boolean prompted = supervisor.addFollowUps(reply, turn);
        turn.cancellation().check();
        if (reply.calls().isEmpty() && !prompted) {
          return new Outcome.Answered(reply.text());
        }
      }
      return new Outcome.StepCapReached(maxSteps);
    } catch (ModelException failure) {
      return new Outcome.Failed(ErrorMessages.describe(failure));
    } catch (InterruptedException cancelled) {
      return turn.cancellation().outcome().orElseGet(Outcome.Interrupted::new);
    }
  }
}
