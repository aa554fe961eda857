package dev.lungo.fuzz;

import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.SessionFixture;
import java.io.IOException;

/** A Jazzer target: any bytes load as a conversation that a provider would accept. */
public final class SessionFuzzer {
  private SessionFuzzer() {}

  public static void fuzzerTestOneInput(byte[] file) throws IOException {
    try {
      if (!SessionFixture.pairUp(SessionFixture.load(file))) {
        throw new AssertionError("Calls and results do not pair up.");
      }
    } catch (UsageException newerVersion) {
      // A clear refusal.
    }
  }
}
