package dev.lungo.provider.wire;

import dev.lungo.platform.text.TokenEstimate;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;

/**
 * Follows what the model has written so far, and ends a stream that is alive but says nothing.
 * Comments, pings, empty deltas and white space keep the connection's own timeout from firing, so
 * they do not count here.
 */
final class ReplyProgress {
  private final StringBuilder written = new StringBuilder();
  private long promptTokensRead;
  private boolean advanced = true;
  private boolean ended;

  /** Adds text, reasoning or a call's arguments. */
  void wrote(String piece) {
    written.append(piece);
    advance(piece);
  }

  /** Notes a piece that is not part of the text, such as encrypted reasoning. */
  void advance(String piece) {
    advanced |= !piece.isBlank();
  }

  /** Notes how much of the prompt the server has read. */
  void readPrompt(long tokens) {
    advanced |= tokens > promptTokensRead;
    promptTokensRead = Math.max(promptTokensRead, tokens);
  }

  /** Ends the stream at its last event, since a gateway may keep the connection open after it. */
  void end() {
    ended = true;
  }

  /** An estimate, for servers that report no usage. */
  long tokens() {
    return TokenEstimate.of(written.toString());
  }

  /** The same stream, which throws once it has gone without progress for {@code limit}. */
  InputStream watch(InputStream body, Duration limit) {
    return new FilterInputStream(body) {
      private long idleSince;

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        if (ended) {
          return -1;
        }
        long now = System.nanoTime();
        idleSince = advanced ? now : idleSince;
        advanced = false;
        if (now - idleSince > limit.toNanos()) {
          throw new InterruptedIOException("the stream says nothing");
        }
        return super.read(into, offset, length);
      }
    };
  }
}
