package dev.lungo.provider.wire;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.HttpConnection;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The size of a model's context window, as the user, the server and its errors tell it. */
public final class ContextWindow {
  /** Below this, the instructions, a few files and a reply hardly fit together. */
  public static final int SMALLEST_USEFUL = 16_000;

  /** No tokenizer averages this many characters a token, so a lower count means lost text. */
  private static final int IMPOSSIBLY_DENSE = 8;

  private final Endpoint endpoint;
  private final HttpConnection http;
  private final LearnedQuirks lessons;
  private final Consumer<String> warn;
  private final AtomicBoolean askedEarly = new AtomicBoolean();
  private final AtomicBoolean askedLoaded = new AtomicBoolean();
  private volatile boolean answered;
  private volatile int told;

  public ContextWindow(
      Endpoint endpoint, HttpConnection http, LearnedQuirks lessons, Consumer<String> warn) {
    this.endpoint = endpoint;
    this.http = http;
    this.lessons = lessons;
    this.warn = warn;
  }

  /** In tokens, or 0. The user can set a smaller window than the server's, not a larger. */
  public int size() {
    int set = endpoint.tuning().contextWindow();
    if (told > 0) {
      return set > 0 ? Math.min(set, told) : told;
    }
    return set > 0 ? set : lessons.window();
  }

  /** Asks the server in the background, which also leaves a connection open. */
  public void askEarly() {
    if (!askedEarly.getAndSet(true)) {
      askInBackground();
    }
  }

  /** Asks while a request is awaited, but not the first: a local server loads its model on that. */
  void requestSent() {
    if (answered && told == 0 && !askedLoaded.getAndSet(true)) {
      askInBackground();
    }
  }

  /** Looks for signs that the server dropped part of the prompt without saying so. */
  void replied(long characters, long tokensRead, Turn turn) throws InterruptedException {
    answered = true;
    boolean truncated = tokensRead >= 1000 && characters / tokensRead >= IMPOSSIBLY_DENSE;
    boolean knownLocal = !endpoint.preset().isHosted() && !endpoint.preset().name().isEmpty();
    if ((truncated || knownLocal) && told == 0 && !askedLoaded.getAndSet(true)) {
      ask(turn.cancellation());
    }
    if (truncated) {
      warn.accept(
          endpoint.name()
              + " seems to drop part of the conversation without saying so, because"
              + " its context window is too small. "
              + endpoint.preset().widening());
    }
  }

  /** An overflow has named the size. */
  void overflowed(int tokens) {
    if (tokens > 0) {
      lessons.rememberWindow(tokens);
      learn(tokens);
    }
  }

  public void ask(Cancellation cancellation) throws InterruptedException {
    int listed = ModelCatalog.window(http, endpoint, cancellation);
    if (listed > 0 && told == 0) {
      learn(listed);
    }
  }

  private void askInBackground() {
    BackgroundThreads.call(
        "window",
        () -> {
          ask(http.lifetime());
          return told;
        });
  }

  private void learn(int tokens) {
    told = tokens;
    if (tokens < SMALLEST_USEFUL) {
      warn.accept(
          "The context window of "
              + endpoint.model()
              + " is only "
              + tokens
              + " tokens, too small for most work. "
              + endpoint.preset().widening());
    }
  }
}
