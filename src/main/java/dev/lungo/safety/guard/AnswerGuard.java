package dev.lungo.safety.guard;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;

/**
 * Keeps a reply that is no answer from ending the turn: an empty one, one with only reasoning, or
 * one with a tool call that was written as text and could not be recovered. The model is asked
 * again, and the turn fails if that does not help. The request to do so is a message like any
 * other, so the provider's cache stays valid.
 */
final class AnswerGuard implements Supervisor {
  private static final int MAX_RETRIES = 2;

  private static final String EMPTY =
      "Your reply had no answer and no tool call. Go on with the task, or give your final answer.";

  private static final String LEAKED =
      "You wrote a tool call as text, so it did not run. Make it a real tool call, or reply with"
          + " the call alone. If it was only an example, say so and put it in a code block.";

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    boolean leaked = turn.takeLeakedCall();
    Misses misses = turn.transcript().state(Misses.class, Misses::new);
    if (!reply.calls().isEmpty() || !(leaked || reply.text().isBlank())) {
      misses.inARow = 0;
      return false;
    }
    String what = leaked ? "wrote a tool call as text" : "gave no answer and called no tool";
    if (++misses.inARow <= MAX_RETRIES) {
      turn.notice("The model " + what + ". Asking it again.");
      turn.add(Message.User.note(leaked ? LEAKED : EMPTY));
      return true;
    }
    String advice =
        leaked
            ? "Check that the server parses this model's tool calls (llama-server: --jinja; vLLM:"
                + " --tool-call-parser), or switch model."
            : "Say \"go on\", here or with --continue, or switch model.";
    turn.cancellation()
        .cancel(
            new Outcome.Failed(
                "The model %s, %d times in a row, so the task is not done. %s"
                    .formatted(what, misses.inARow, advice)));
    misses.inARow = 0;
    return false;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    turn.transcript().state(Misses.class, Misses::new).inARow = 0;
  }

  private static final class Misses {
    int inARow;
  }
}
