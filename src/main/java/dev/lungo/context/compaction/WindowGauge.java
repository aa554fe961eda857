package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.model.Model;
import dev.lungo.model.Request;
import dev.lungo.platform.text.TokenEstimate;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Measures how much of the context window a conversation fills. Sizes are in the estimated tokens
 * of {@link TokenEstimate}. The server's token counts correct the estimate, and its overflow errors
 * correct the size of the window.
 */
final class WindowGauge {
  /** The share of the window that a request may fill. The rest is for the reply. */
  static final double FULL = 0.8;

  private final IdentityHashMap<Message, Integer> sizes = new IdentityHashMap<>();
  private String model = "";
  private double scale = 1;
  private int learnedWindow = Integer.MAX_VALUE;
  private int postponedTo;
  private int promptAndTools;

  static WindowGauge of(Transcript transcript) {
    return transcript.state(WindowGauge.class, WindowGauge::new);
  }

  /** The size of a request. Each message is measured once. */
  synchronized int size(Request request) {
    promptAndTools = (int) TokenEstimate.ofLength(request.system().length());
    for (ToolSpec tool : request.tools()) {
      promptAndTools += TokenEstimate.of(tool);
    }
    return size(request.messages());
  }

  /** The size of these messages with the system prompt and tools of the last request. */
  synchronized int size(List<Message> messages) {
    if (sizes.size() > messages.size()) {
      sizes.clear(); // It holds messages that are gone.
    }
    int size = promptAndTools;
    for (Message message : messages) {
      size += sizes.computeIfAbsent(message, TokenEstimate::of);
    }
    return size;
  }

  /**
   * The smallest of the model's window, {@code maxWindow}, and the limit learned from overflow
   * errors.
   */
  synchronized int window(Model current, int maxWindow) {
    if (!current.name().equals(model)) {
      model = current.name();
      forget();
    }
    int stated = Math.min(maxWindow, current.contextWindow().orElse(maxWindow));
    return Math.min(learnedWindow, (int) (stated / scale));
  }

  /** Drops what has been learned, because the model changed or compaction did not help. */
  synchronized void forget() {
    scale = 1;
    learnedWindow = Integer.MAX_VALUE;
    postponedTo = 0;
  }

  /** How many tokens of a window are available for messages. */
  synchronized int room(int window) {
    return (int) (window * FULL) - promptAndTools;
  }

  synchronized boolean isFull(int size, int window) {
    return size > Math.min(window, Math.max(window * FULL, postponedTo));
  }

  /**
   * Records the size after a compaction. Another one is pointless until the conversation has grown.
   */
  synchronized void postponeNext(int size, int window) {
    postponedTo = size + window / 10;
  }

  /** Converts an estimate to the server's way of counting. */
  synchronized long toServerTokens(int size) {
    return Math.round(size * scale);
  }

  /**
   * Records the server's count of a request. A count that is far too low is ignored: the server
   * either made it up or silently truncated the request.
   */
  synchronized void recordCount(int size, long tokens) {
    double ratio = (double) tokens / size;
    if (ratio >= 0.6) {
      scale = Math.min(ratio, 4);
    }
  }

  /**
   * Records an overflow error. If the request should have fitted, the window is smaller than
   * assumed.
   */
  synchronized void recordOverflow(int size, int window) {
    postponedTo = 0;
    if (size <= window * FULL) {
      learnedWindow = size * 3 / 4;
    }
  }
}
