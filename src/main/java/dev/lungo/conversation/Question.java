package dev.lungo.conversation;

import java.util.List;

/**
 * A question from the model to the user. The user may always answer in their own words.
 *
 * @param options may be empty
 * @param several whether more than one option may be chosen
 */
public record Question(String text, List<Offer> options, boolean several) {
  /** One answer that the model proposes. Its description may be empty. */
  public record Offer(String label, String description) {}

  /** Puts questions to the user. A front end that has a user supplies one. */
  @FunctionalInterface
  public interface Asker {
    /**
     * Blocks until the user answers. The thread is interrupted if the turn is cancelled.
     *
     * @return the chosen labels and any words of the user's own; empty if the user gave no answer
     */
    List<String> ask(Question question) throws InterruptedException;
  }
}
