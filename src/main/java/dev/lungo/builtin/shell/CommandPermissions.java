package dev.lungo.builtin.shell;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Turn;
import java.util.function.Predicate;

/**
 * What the shell tools need to know from the permission check.
 *
 * @param onlyReads whether a command is known to change nothing
 * @param unasked whether a command would run without a question
 */
public record CommandPermissions(
    Predicate<Effect.Run> onlyReads, Outlook outlook, Outlook unasked) {
  /** Until the permission check is known, no command gets what an earlier one has set. */
  static final CommandPermissions UNKNOWN =
      new CommandPermissions(run -> true, (run, turn) -> true, (run, turn) -> false);

  /** Looks ahead at the permission check's decision. */
  @FunctionalInterface
  public interface Outlook {
    /** False if the command would be refused for sure, as when nobody can be asked. */
    boolean couldAllow(Effect.Run run, Turn turn) throws InterruptedException;
  }
}
