package dev.lungo.builtin.files;

import dev.lungo.platform.text.Truncation;
import java.text.Normalizer;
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
    int start = sameLetters(lines, sent);
    start = start < 0 ? bestStart(lines, sent) : start;
    if (start < 0) {
      return " Nothing comes near it: read the file.";
    }
    int end = Math.min(lines.size(), start + sent.size());
    int differs = start;
    while (differs < end - 1 && lines.get(differs).equals(sent.get(differs - start))) {
      differs++;
    }
    int from = Math.max(start, Math.min(differs - 2, end - MAX_LINES));
    StringBuilder shown = new StringBuilder();
    String real = String.join("\n", lines.subList(start, end));
    shown.append(LookAlikes.sentence("There the file", real, wanted));
    shown.append(LookAlikes.sentence("old_text", wanted, real));
    shown.append(" The nearest lines");
    shown.append(sent.size() > 1 ? ", which first differ at line " + (differs + 1) : "");
    if (lines.get(differs).contains("\t") && !wanted.contains("\t")) {
      shown.append(" (the file uses a tab there)");
    }
    return shown + ":" + numbered(from + 1, lines.subList(from, Math.min(end, from + MAX_LINES)));
  }

  /** The first few of some lines, each on a new line and after its number. */
  static String numbered(int first, List<String> lines) {
    StringBuilder shown = new StringBuilder();
    for (int at = 0; at < Math.min(lines.size(), MAX_LINES); at++) {
      String line = lines.get(at);
      shown.append('\n').append(first + at).append('\t');
      shown.append(Truncation.head(line, MAX_LINE_CHARS));
      shown.append(line.length() > MAX_LINE_CHARS ? "…" : "");
    }
    int more = lines.size() - MAX_LINES;
    return shown + (more > 0 ? "\n[And " + more + " more.]" : "");
  }

  /**
   * For a wanted text within one line: the first line that has the same letters and digits,
   * whatever accents, punctuation and unseen characters lie between them. Otherwise -1.
   */
  private static int sameLetters(List<String> lines, List<String> sent) {
    String wanted = sent.get(0).strip();
    if (sent.size() > 1
        || wanted.length() > MAX_LINE_CHARS
        || wanted.chars().noneMatch(Character::isLetterOrDigit)) {
      return -1;
    }
    String letters = letters(wanted);
    for (int at = 0; at < lines.size(); at++) {
      if (letters(lines.get(at)).contains(letters)) {
        return at;
      }
    }
    return -1;
  }

  private static String letters(String text) {
    StringBuilder letters = new StringBuilder();
    Normalizer.normalize(text, Normalizer.Form.NFKD)
        .codePoints()
        .filter(Character::isLetterOrDigit)
        .forEach(letters::appendCodePoint);
    return letters.toString();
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
