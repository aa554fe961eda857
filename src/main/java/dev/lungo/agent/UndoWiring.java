package dev.lungo.agent;

import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.Turn;
import java.io.IOException;

/** Checkpoints, the receipt and the user's check. */
final class UndoWiring {

  UndoWiring(Parts parts, SessionWiring sessions, ShellWiring shell) {}

  /** What happened in a turn that has ended. */
  Receipt receipt(Turn turn) {
    return Receipt.EMPTY;
  }

  /** Everything that this agent changed, as a patch that {@code git apply} takes. */
  byte[] patch() throws IOException {
    return new byte[0];
  }
}
