package dev.lungo.provider.wire;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.ModelTable;
import dev.lungo.provider.http.HttpConnection;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Tracks the size of a model's context window. It comes from the settings, the server's list of
 * models or an overflow error, and failing those from the {@link ModelTable}.
 */
public final class ContextWindow {
  /** Below this, the instructions, a few files and a reply hardly fit together. */
  public static final int SMALLEST_USEFUL = 16_000;

  /**
   * No tokenizer averages this many characters per token. A ratio this high means that the server
   * dropped text.
   */
  private static final int TRUNCATED_CHARS_PER_TOKEN = 8;

  private final Endpoint endpoint;
  private final HttpConnection http;
  private final LearnedQuirks learned;
  private final Consumer<String> warn;
  private final AtomicBoolean askedEarly = new AtomicBoolean();
  private final AtomicBoolean askedAfterReply = new AtomicBoolean();
  private volatile boolean answered;
  private volatile int reported;

  /** The size in the table, or 0 if it has none. Negative until the table has been read. */
  private volatile int inTable = -1;

  public ContextWindow(
      Endpoint endpoint, HttpConnection http, LearnedQuirks learned, Consumer<String> warn) {
    this.endpoint = endpoint;
    this.http = http;
    this.learned = learned;
    this.warn = warn;
  }

  /**
   * The size in tokens, or 0 if unknown. The user's setting can lower the server's size but not
   * raise it.
   */
  public int size() {
    int configured = endpoint.tuning().contextWindow();
    if (reported > 0) {
      return configured > 0 ? Math.min(configured, reported) : reported;
    }
    return configured > 0
        ? configured
        : learned.window() > 0 ? learned.window() : Math.max(inTable, 0);
  }

  /**
   * Asks the server for the size in the background. This also opens the connection for the first
   * request.
   */
  public void prefetch() {
    if (!askedEarly.getAndSet(true)) {
      askInBackground();
    }
  }

  /**
   * Asks for the size while the model is replying. The first request is skipped, because a local
   * server is still loading its model then.
   */
  void requestSent() {
    readTable();
    if (answered && reported == 0 && !askedAfterReply.getAndSet(true)) {
      askInBackground();
    }
  }

  /** Called after each reply. Warns if the server seems to have truncated the prompt silently. */
  void replied(long characters, long tokensRead, Turn turn) throws InterruptedException {
    answered = true;
    boolean truncated = tokensRead >= 1000 && characters / tokensRead >= TRUNCATED_CHARS_PER_TOKEN;
    if ((truncated || endpoint.preset().isLocal())
        && reported == 0
        && !askedAfterReply.getAndSet(true)) {
      ask(turn.cancellation());
    }
    if (truncated) {
      warn.accept(
          endpoint.name()
              + " seems to drop part of the conversation without saying so, because"
              + " its context window is too small. "
              + endpoint.preset().largerWindowAdvice());
    }
  }

  /** Records the size that an overflow error stated. Zero means that it stated none. */
  void overflowed(int tokens) {
    if (tokens > 0) {
      learned.rememberWindow(tokens);
      setReported(tokens);
    }
  }

  public void ask(Cancellation cancellation) throws InterruptedException {
    readTable();
    int listed = ModelCatalog.window(http, endpoint, cancellation);
    if (listed > 0 && reported == 0) {
      setReported(listed);
    }
  }

  private void readTable() {
    if (inTable < 0) {
      inTable = ModelTable.find(endpoint).map(ModelTable.Entry::window).orElse(0);
    }
  }

  private void askInBackground() {
    BackgroundThreads.call(
        "window",
        () -> {
          ask(http.lifetime());
          return reported;
        });
  }

  private void setReported(int tokens) {
    reported = tokens;
    if (tokens < SMALLEST_USEFUL) {
      warn.accept(
          "The context window of "
              + endpoint.model()
              + " is only "
              + tokens
              + " tokens, too small for most work. "
              + endpoint.preset().largerWindowAdvice());
    }
  }
}
