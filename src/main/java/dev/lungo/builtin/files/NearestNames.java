package dev.lungo.builtin.files;

import dev.lungo.platform.text.Truncation;
import dev.lungo.platform.tree.BoundedResults;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Suggests similar paths when the model names one that does not exist. */
final class NearestNames {
  private static final int MAX_NAMES = 3;
  private static final int MAX_COMPARED = 200;

  private final String wanted;
  private final BoundedResults<String> best = new BoundedResults<>(MAX_NAMES);

  /** Looks for paths like this one. */
  NearestNames(String wanted) {
    this.wanted = wanted;
  }

  /** May be called on several threads. */
  void consider(String path) {
    double byName = similarity(stem(wanted), stem(path));
    if (byName >= 0.5) {
      int rank = 9999 - (int) (3000 * byName + 1000 * similarity(wanted, path));
      best.add(rank + path, path, 1);
    }
  }

  /** A sentence to add to the error, or nothing. */
  String suggestion() {
    List<String> paths = best.values();
    return paths.isEmpty() ? "" : " Nearest: " + String.join(", ", paths);
  }

  /**
   * The Dice coefficient, from 0 to 1: the share of letter pairs that two texts have in common,
   * ignoring case.
   */
  static double similarity(String one, String other) {
    int[] these = pairs(one);
    int[] those = pairs(other);
    int shared = 0;
    for (int here = 0, there = 0; here < these.length && there < those.length; ) {
      int order = Integer.compare(these[here], those[there]);
      shared += order == 0 ? 1 : 0;
      here += order <= 0 ? 1 : 0;
      there += order >= 0 ? 1 : 0;
    }
    return 2.0 * shared / (these.length + those.length);
  }

  private static int[] pairs(String text) {
    String start = Truncation.head(text, MAX_COMPARED);
    String padded = " " + start.toLowerCase(Locale.ROOT) + " ";
    int[] pairs = new int[padded.length() - 1];
    Arrays.setAll(pairs, at -> padded.charAt(at) << 16 | padded.charAt(at + 1));
    Arrays.sort(pairs);
    return pairs;
  }

  private static String stem(String path) {
    int start = path.lastIndexOf('/') + 1;
    int dot = path.lastIndexOf('.');
    return path.substring(start, dot > start ? dot : path.length());
  }
}
