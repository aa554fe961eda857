package dev.lungo.builtin.files;

import java.util.OptionalInt;
import java.util.function.Supplier;

/** How many characters a tool's result may have. It shrinks with the model's context window. */
public final class OutputBudget {
  private static final int MAX_PAGE = 32_000;
  private static final int MIN_PAGE = 2_000;
  private static final int MAX_LISTING = 10_000;

  private final Supplier<OptionalInt> contextWindow;

  public OutputBudget(Supplier<OptionalInt> contextWindow) {
    this.contextWindow = contextWindow;
  }

  /** The limit for a page of a file or of output: about a tenth of a small context window. */
  public int page() {
    return Math.max(
        MIN_PAGE, Math.min(MAX_PAGE, contextWindow.get().orElse(Integer.MAX_VALUE) / 3));
  }

  /**
   * The limit for a listing or a search. It is lower, since a long result calls for a narrower
   * query.
   */
  public int listing() {
    return Math.min(MAX_LISTING, page());
  }

  /** The limit for any result. It leaves room for the notes that are added to a full page. */
  int cap() {
    return page() * 3 / 2;
  }
}
