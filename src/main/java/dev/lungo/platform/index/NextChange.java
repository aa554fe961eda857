package dev.lungo.platform.index;

import java.util.ArrayList;
import java.util.List;

/** The next change in a watched folder. When {@link #happen} returns, every listener has run. */
final class NextChange {
  /** A folder that is not watched always counts as changed. */
  static final NextChange UNWATCHED = new NextChange();

  static {
    UNWATCHED.happen();
  }

  private final List<Runnable> listeners = new ArrayList<>();
  private volatile boolean happened;

  boolean hasHappened() {
    return happened;
  }

  synchronized void happen() {
    happened = true;
    listeners.forEach(Runnable::run);
    listeners.clear();
  }

  /** Runs a listener when the change happens, or at once if it has. */
  synchronized void then(Runnable listener) {
    if (happened) {
      listener.run();
    } else {
      listeners.add(listener);
    }
  }
}
