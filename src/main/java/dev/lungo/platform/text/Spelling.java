package dev.lungo.platform.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the known name that a person probably meant by a misspelt one. */
public final class Spelling {
  private Spelling() {}

  /** The name that differs from {@code written} at most in letter case, dashes and underscores. */
  public static Optional<String> same(String written, Collection<String> names) {
    String normalised = normalised(written);
    for (String name : names) {
      if (normalised(name).equals(normalised)) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  /** The closest name, unless more than a third of its letters would have to change. */
  public static Optional<String> nearest(String written, Collection<String> names) {
    String normalised = normalised(written);
    return names.stream()
        .filter(name -> normalised.length() <= 2 * name.length())
        .filter(name -> distance(normalised, normalised(name)) <= (name.length() + 1) / 3)
        .min(Comparator.comparingInt(name -> distance(normalised, normalised(name))));
  }

  /** A question such as {@code Did you mean "deny"?} with a space before it, or nothing. */
  public static String suggestion(String written, Collection<String> names) {
    return nearest(written, names).map(name -> " Did you mean \"" + name + "\"?").orElse("");
  }

  private static String normalised(String name) {
    return name.strip().replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** The edit distance: the fewest letters to insert, delete, replace or swap with a neighbour. */
  private static int distance(String from, String to) {
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replaced = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replaced, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[from.length()][to.length()];
  }
}
