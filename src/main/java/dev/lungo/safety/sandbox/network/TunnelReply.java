package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The reply to a {@code CONNECT}. Many clients give up after ten seconds of silence, as Gradle's
 * wrapper does, and the user may take longer to answer. So a late reply is begun early, and one of
 * its headers grows by a byte at a time. If the answer is then no, the connection just ends.
 */
final class TunnelReply {
  private static final String START = "HTTP/1.1 200 Connection established\r\n";
  private static final int PAUSE_SECONDS = 4;

  private final OutputStream out;
  private boolean begun;
  private boolean waiting = true;

  TunnelReply(OutputStream out) {
    this.out = out;
    schedule();
  }

  /** Tells the client that the tunnel is open. */
  synchronized void finish() throws IOException {
    out.write(((stopWaiting() ? "\r\n" : START) + "\r\n").getBytes(US_ASCII));
  }

  /** Returns whether the reply has begun, so that no other can be sent. */
  synchronized boolean stopWaiting() {
    waiting = false;
    return begun;
  }

  private void schedule() {
    CompletableFuture.delayedExecutor(PAUSE_SECONDS, TimeUnit.SECONDS).execute(this::sendMore);
  }

  private synchronized void sendMore() {
    try {
      if (waiting) {
        out.write((begun ? "." : START + "Lungo-Waiting: .").getBytes(US_ASCII));
        begun = true;
        schedule();
      }
    } catch (IOException hungUp) {
      waiting = false;
    }
  }
}
