package dev.lungo.loop;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.text.ErrorMessages;
import java.util.Collection;

/**
 * Runs at fixed points of a turn. It can prompt the model by adding a message, and can end the turn
 * through {@link Turn#cancellation}.
 */
public interface Supervisor {
  /** Does nothing. A feature that is switched off returns this. */
  Supervisor NONE = new Supervisor() {};

  /** Called before the user's prompt is added to the conversation. */
  default void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {}

  /** Called once per turn, after its first request has been sent. Start slow work here. */
  default void whileWaiting(Turn turn) {}

  /**
   * Called at most once for each reply, if it keeps the agent waiting. Start work here that may
   * never be needed. It is called on a timer's thread, so it must not block.
   */
  default void whileIdle(Turn turn) {}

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

  /**
   * Calls each supervisor in order. Once one has added a follow-up, the rest wait for the next
   * reply.
   */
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
      public void whileIdle(Turn turn) {
        supervisors.forEach(supervisor -> supervisor.whileIdle(turn));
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
