package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Context;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Fits conversations to their windows. What it learns of each is kept with its transcript. */
public final class Compaction {
  private static final int MOST_RETRIES = 6;

  private final Setup setup;

  /**
   * What compaction needs of its agent.
   *
   * @param ceiling the window when the model's is larger or unknown; it also bounds memory
   * @param outputs the folder for text that leaves the conversation, which the model may read
   * @param root the workspace
   */
  public record Setup(int ceiling, Supplier<Path> outputs, Path root, Listener listener) {}

  /** Hears that the user's conversation is about to be compacted. */
  @FunctionalInterface
  public interface Listener {
    void beforeCompaction(boolean manual, Turn turn) throws InterruptedException;
  }

  public Compaction(Setup setup) {
    this.setup = setup;
  }

  /** A context that compacts the conversation when a request of {@code whole} would not fit. */
  public Context fitting(Context whole, Model model) {
    return turn -> {
      Request request = whole.request(turn);
      WindowGauge gauge = WindowGauge.of(turn.transcript());
      int window = gauge.window(model, setup.ceiling());
      if (!gauge.isFull(gauge.size(request), window) || gauge.room(window) < Compactor.LEAST_ROOM) {
        return request;
      }
      if (turn.root() == turn) {
        setup.listener().beforeCompaction(false, turn);
      }
      new Compactor(setup, model, turn).makeRoom();
      Request shorter = whole.request(turn);
      gauge.settle(gauge.size(shorter), window);
      return shorter;
    };
  }

  /** A model that, when a request is refused as too long, asks a fitting context for another. */
  public Model recovering(Model model, Context fitting) {
    return (first, turn) -> {
      WindowGauge gauge = WindowGauge.of(turn.transcript());
      Request request = first;
      for (int retries = 0; ; retries++) {
        try {
          Message.Assistant reply = model.reply(request, turn);
          gauge.counted(gauge.size(request), reply.usage().input());
          return reply;
        } catch (ModelException.Overflow refusal) {
          int refused = gauge.size(request);
          gauge.refused(refused, gauge.window(model, setup.ceiling()));
          request = fitting.request(turn);
          if (retries == MOST_RETRIES || gauge.size(request) >= refused) {
            gauge.forget();
            throw new ModelException(
                refusal.getMessage()
                    + " Compaction cannot make it fit: give the model a larger window, or shorten"
                    + " what /context shows.",
                refusal);
          }
        }
      }
    };
  }

  /** Summarises now, however much room there is, and says what came of it. */
  public String compact(Context whole, Model model, String focus, Turn turn)
      throws ModelException, InterruptedException {
    Request request = whole.request(turn);
    WindowGauge.of(turn.transcript()).size(request);
    setup.listener().beforeCompaction(true, turn);
    return new Compactor(setup, model, turn)
        .summarise(focus, TokenEstimate.of(request.messages()))
        .orElse("The conversation is as short as a summary would be.");
  }

  /** Notes the files that a turn changed, to list them after a summary. */
  public void note(Receipt receipt, Transcript transcript) {
    if (!receipt.changes().isEmpty()) {
      transcript.state(ChangedPaths.class, ChangedPaths::new).add(receipt);
    }
  }

  /** How full the window is. */
  public int percentUsed(Transcript transcript, Model model) {
    WindowGauge gauge = WindowGauge.of(transcript);
    long size = gauge.size(transcript.messages());
    return (int) Math.min(100, 100 * size / Math.max(1, gauge.window(model, setup.ceiling())));
  }

  /** A table of what fills the window in a request. */
  public String describe(Request request, Transcript transcript, Model model) {
    WindowGauge gauge = WindowGauge.of(transcript);
    return ContextBreakdown.of(request, gauge, gauge.window(model, setup.ceiling()))
        + (model.contextWindow().isPresent()
            ? ""
            : "\nThe model's own window is not known: --context-window states it.");
  }
}
