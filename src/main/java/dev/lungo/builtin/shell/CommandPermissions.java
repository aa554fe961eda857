package dev.lungo.builtin.shell;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Turn;

/** What the shell tools need to know from the permission check. */
public interface CommandPermissions {
  /** Whether the command is known to change nothing. */
  boolean onlyReads(Effect.Run run);

  /** False if the command would be refused for sure, as when nobody can be asked. */
  boolean couldAllow(Effect.Run run, Turn turn) throws InterruptedException;
}
