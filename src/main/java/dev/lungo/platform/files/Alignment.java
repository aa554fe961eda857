package dev.lungo.platform.files;

import java.util.Arrays;
import java.util.List;

/** Pairs the items that two lists have in common, as a diff does. No item may hold a line end. */
public final class Alignment {
  private Alignment() {}

  /** For each item of {@code after}, its index in {@code before}, or -1 if it is new. */
  public static int[] origins(List<String> before, List<String> after) {
    int[] origins = new int[after.size()];
    Arrays.fill(origins, -1);
    int old = 0;
    int next = 0;
    for (LineDiff.Hunk hunk : LineDiff.of(asLines(before), asLines(after)).hunks()) {
      while (old < hunk.oldStart() - 1) {
        origins[next++] = old++;
      }
      for (String line : hunk.lines()) {
        switch (line.charAt(0)) {
          case '-' -> old++;
          case '+' -> next++;
          default -> origins[next++] = old++;
        }
      }
    }
    while (next < origins.length) {
      origins[next++] = old++;
    }
    return origins;
  }

  private static String asLines(List<String> items) {
    return items.isEmpty() ? "" : String.join("\n", items) + "\n";
  }
}
