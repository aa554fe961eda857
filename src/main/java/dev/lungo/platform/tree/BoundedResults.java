package dev.lungo.platform.tree;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Collects results from several threads and keeps only those whose paths sort first. A parallel
 * walk therefore gives the same limited result every time, and can skip paths that sort too late.
 */
public final class BoundedResults<T> {
  private final TreeMap<String, Weighted<T>> kept = new TreeMap<>();
  private final long budget;
  private long weight;
  private volatile @Nullable String firstDropped;

  private record Weighted<T>(T value, long weight) {}

  /** Keeps values while their weights fit the budget, and at least one. */
  public BoundedResults(long budget) {
    this.budget = budget;
  }

  public synchronized void add(String path, T value, long cost) {
    if (isPast(path)) {
      return;
    }
    kept.put(path, new Weighted<>(value, cost));
    weight += cost;
    while (weight > budget && kept.size() > 1) {
      Map.Entry<String, Weighted<T>> last = kept.pollLastEntry();
      weight -= last.getValue().weight();
      firstDropped = last.getKey();
    }
  }

  /** Whether nothing at or below this path can be kept any more. */
  public boolean isPast(String path) {
    String dropped = firstDropped;
    return dropped != null && path.compareTo(dropped) > 0;
  }

  public boolean hasMore() {
    return firstDropped != null;
  }

  public synchronized List<T> values() {
    return kept.values().stream().map(Weighted::value).toList();
  }
}
