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
 * Measures one conversation against the window, and learns both from the server's answers. Sizes
 * are in the estimated tokens of {@link TokenEstimate}.
 */
final class WindowGauge {
  /** The share of the window that a request may fill. The rest is for the reply. */
  static final double FULL = 0.8;

  private final IdentityHashMap<Message, Integer> sizes = new IdentityHashMap<>();
  private String model = "";
  private double scale = 1;
  private int learned = Integer.MAX_VALUE;
  private int postponedTo;
  private int fixed;

  static WindowGauge of(Transcript transcript) {
    return transcript.state(WindowGauge.class, WindowGauge::new);
  }

  /** The size of a request. Each message is measured once. */
  synchronized int size(Request request) {
    fixed = (int) TokenEstimate.ofLength(request.system().length());
    for (ToolSpec tool : request.tools()) {
      fixed += TokenEstimate.of(tool);
    }
    return size(request.messages());
  }

  /** The size of these messages with the system prompt and tools of the last request. */
  synchronized int size(List<Message> messages) {
    if (sizes.size() > messages.size()) {
      sizes.clear(); // It holds messages that are gone.
    }
    int size = fixed;
    for (Message message : messages) {
      size += sizes.computeIfAbsent(message, TokenEstimate::of);
    }
    return size;
  }

  /** The least of the model's window, the {@code ceiling} and what refusals have shown. */
  synchronized int window(Model current, int ceiling) {
    if (!current.name().equals(model)) {
      model = current.name();
      forget();
    }
    int stated = Math.min(ceiling, current.contextWindow().orElse(ceiling));
    return Math.min(learned, (int) (stated / scale));
  }

  /** Drops what has been learned, which was of another model or has led nowhere. */
  synchronized void forget() {
    scale = 1;
    learned = Integer.MAX_VALUE;
    postponedTo = 0;
  }

  /** What messages may fill of a window. */
  synchronized int room(int window) {
    return (int) (window * FULL) - fixed;
  }

  synchronized boolean isFull(int size, int window) {
    return size > Math.min(window, Math.max(window * FULL, postponedTo));
  }

  /** Compaction has left this much: another try is no use until the conversation has grown. */
  synchronized void settle(int size, int window) {
    postponedTo = size + window / 10;
  }

  /** An estimate as the server would count it. */
  synchronized long real(int size) {
    return Math.round(size * scale);
  }

  /** The server counted a request. A count far too low is made up, or follows a silent cut. */
  synchronized void counted(int size, long tokens) {
    double ratio = (double) tokens / size;
    if (ratio >= 0.6) {
      scale = Math.min(ratio, 4);
    }
  }

  /** The server refused a request. If the window as now known does not say why, it is smaller. */
  synchronized void refused(int size, int window) {
    postponedTo = 0;
    if (size <= window * FULL) {
      learned = size * 3 / 4;
    }
  }
}
