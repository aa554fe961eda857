package dev.lungo.builtin.files;

import java.util.OptionalInt;
import java.util.function.Supplier;

/** How many characters a tool's result may have. It shrinks with the model's context window. */
public final class OutputBudget {
  private static final int MOST = 32_000;
  private static final int LEAST = 2_000;
  private static final int MOST_FOUND = 10_000;

  private final Supplier<OptionalInt> contextWindow;

  public OutputBudget(Supplier<OptionalInt> contextWindow) {
    this.contextWindow = contextWindow;
  }

  /** For a page of a file: about a tenth of a small window. */
  int page() {
    return Math.max(LEAST, Math.min(MOST, contextWindow.get().orElse(Integer.MAX_VALUE) / 3));
  }

  /** For a listing or a search, where a long result is a sign to ask more narrowly. */
  public int found() {
    return Math.min(MOST_FOUND, page());
  }

  /** For any result. It leaves room for the remarks that are added to a full page. */
  int cap() {
    return page() * 3 / 2;
  }
}
