package dev.lungo.builtin.files;

import dev.lungo.platform.text.Truncation;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** When an edit's old text is not found, shows the model the most similar lines of the file. */
final class NearestLines {
  private static final int MAX_LINES = 12;
  private static final int MAX_LINE_CHARS = 300;
  private static final int MAX_ANCHORS = 5;

  private NearestLines() {}

  /** A sentence and the numbered lines, or advice to read the file if no lines are similar. */
  static String show(String text, String wanted) {
    List<String> lines = LooseMatch.lines(text);
    List<String> sent = LooseMatch.lines(wanted.stripTrailing());
    int start = bestStart(lines, sent);
    if (start < 0) {
      return " Nothing comes near it: read the file.";
    }
    int end = Math.min(lines.size(), start + sent.size());
    int differs = start;
    while (differs < end - 1 && lines.get(differs).equals(sent.get(differs - start))) {
      differs++;
    }
    int from = Math.max(start, Math.min(differs - 2, end - MAX_LINES));
    StringBuilder shown = new StringBuilder(" The nearest lines");
    shown.append(sent.size() > 1 ? ", which first differ at line " + (differs + 1) : "");
    if (lines.get(differs).contains("\t") && !wanted.contains("\t")) {
      shown.append(" (the file uses a tab there)");
    }
    shown.append(':');
    for (int at = from; at < Math.min(end, from + MAX_LINES); at++) {
      String line = lines.get(at);
      shown.append('\n').append(at + 1).append('\t');
      shown.append(Truncation.head(line, MAX_LINE_CHARS));
      shown.append(line.length() > MAX_LINE_CHARS ? "…" : "");
    }
    return shown.toString();
  }

  /**
   * The line at which the wanted text most likely starts, or -1. Its longest lines each vote for
   * the positions at which they resemble the file.
   */
  private static int bestStart(List<String> lines, List<String> sent) {
    List<Integer> anchors =
        IntStream.range(0, sent.size())
            .boxed()
            .sorted(Comparator.comparingInt(at -> -sent.get(at).strip().length()))
            .limit(MAX_ANCHORS)
            .toList();
    double[] votes = new double[lines.size()];
    for (int anchor : anchors) {
      String wanted = sent.get(anchor).strip();
      for (int at = anchor; at < lines.size() && !wanted.isEmpty(); at++) {
        double likeness = NearestNames.similarity(wanted, lines.get(at).strip());
        votes[at - anchor] += likeness < 0.4 ? 0 : likeness * likeness * wanted.length();
      }
    }
    int best = 0;
    for (int at = 0; at < votes.length; at++) {
      best = votes[at] > votes[best] ? at : best;
    }
    return votes[best] > 0 ? best : -1;
  }
}
