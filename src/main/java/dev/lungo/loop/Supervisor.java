package dev.lungo.loop;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.text.ErrorMessages;
import java.util.Collection;

/**
 * Watches a turn from outside the loop. It may speak to the model by adding a message, and may end
 * the turn through {@link Turn#cancellation}.
 */
public interface Supervisor {
  /** Does nothing. It stands in for a feature that is switched off. */
  Supervisor NONE = new Supervisor() {};

  /** Called before the user's words join the conversation. */
  default void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {}

  /** Called once a turn, when its first request is on its way: the time to start slow work. */
  default void whileWaiting(Turn turn) {}

  /**
   * Called after each reply, once its calls are answered.
   *
   * @return whether it added a message that the model must answer
   */
  default boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
    return false;
  }

  /** Called however the turn ended. If it throws, the user is told and the turn still ends. */
  default void afterTurn(Outcome outcome, Turn turn) {}

  /** Consults each in order. Once one has prompted the model, the rest wait for the next reply. */
  static Supervisor all(Collection<Supervisor> supervisors) {
    return new Supervisor() {
      @Override
      public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
        for (Supervisor supervisor : supervisors) {
          supervisor.beforeTurn(prompt, turn);
          turn.cancellation().check();
        }
      }

      @Override
      public void whileWaiting(Turn turn) {
        supervisors.forEach(supervisor -> supervisor.whileWaiting(turn));
      }

      @Override
      public boolean addFollowUps(Message.Assistant reply, Turn turn) throws InterruptedException {
        for (Supervisor supervisor : supervisors) {
          turn.cancellation().check();
          if (supervisor.addFollowUps(reply, turn)) {
            return true;
          }
        }
        return false;
      }

      @Override
      public void afterTurn(Outcome outcome, Turn turn) {
        for (Supervisor supervisor : supervisors) {
          try {
            supervisor.afterTurn(outcome, turn);
          } catch (RuntimeException | Error failure) {
            // The other supervisors must still clean up, and the receipt must still be made.
            turn.notice("While ending the turn: " + ErrorMessages.describe(failure));
          }
        }
      }
    };
  }
}
