package dev.lungo.platform.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.RawText;

/** Pairs the items that two lists have in common, as a diff does. No item may hold a line end. */
public final class Alignment {
  private Alignment() {}

  /** For each item of {@code after}, its index in {@code before}, or -1 if it is new. */
  public static int[] origins(List<String> before, List<String> after) {
    int[] origins = new int[after.size()];
    Arrays.fill(origins, -1);
    int old = 0;
    int next = 0;
    for (Edit edit : LineDiff.edits(asLines(before), asLines(after))) {
      while (next < edit.getBeginB()) {
        origins[next++] = old++;
      }
      old = edit.getEndA();
      next = edit.getEndB();
    }
    while (next < origins.length) {
      origins[next++] = old++;
    }
    return origins;
  }

  private static RawText asLines(List<String> items) {
    return new RawText((items.isEmpty() ? "" : String.join("\n", items) + "\n").getBytes(UTF_8));
  }
}
