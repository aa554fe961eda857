package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.TextFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Finds the places of a patch's hunks in a text. A hunk matches whole lines, after the hunk before
 * it. Under an {@code @@} line it takes the first match; without one, it may have only one.
 */
final class Hunks {
  private final String text;
  private final List<String> lines;
  private final List<String> looseLines;

  /** Where each line starts, and then where a further line would. */
  private final int[] starts;

  /**
   * A hunk's place.
   *
   * @param rival the next line at which it matches too, or -1 if that does not matter
   */
  private record Place(EditFileTool.Change hunk, String name, int line, int end, int rival) {}

  private Hunks(String text) {
    this.text = text;
    lines = text.isEmpty() ? List.of() : LooseMatch.wholeLines(text);
    looseLines = LooseMatch.normalise(lines);
    starts = new int[lines.size() + 1];
    for (int at = 0; at < lines.size(); at++) {
      starts[at + 1] = starts[at] + lines.get(at).length() + 1;
    }
  }

  static Replacement find(String text, List<EditFileTool.Change> hunks) throws ToolException {
    return new Hunks(text).replacement(hunks);
  }

  /** Puts whole lines after the line with this number, or first if it is 0. */
  static Replacement insert(String text, int after, String added) throws ToolException {
    Hunks hunks = new Hunks(text);
    if (after < 0 || after > hunks.lines.size()) {
      throw new ToolException(
          "The argument 'insert_line' must be from 0 to " + hunks.lines.size() + ".");
    }
    String ended = added.replace("\r\n", "\n") + (added.endsWith("\n") ? "" : "\n");
    return Replacement.of(text, List.of(hunks.splice(after, after, ended)), "");
  }

  private Replacement replacement(List<EditFileTool.Change> hunks) throws ToolException {
    List<Place> places = new ArrayList<>();
    int from = 0;
    for (EditFileTool.Change hunk : hunks) {
      Place place = place(hunk, "The patch's hunk " + (places.size() + 1), from);
      places.add(place);
      from = place.end();
    }
    places.sort(Comparator.comparingInt(Place::line));

    List<TextFile.Splice> splices = new ArrayList<>();
    String surprise = "";
    for (int at = 0; at < places.size(); at++) {
      Place place = places.get(at);
      int next = at + 1 < places.size() ? places.get(at + 1).line() : lines.size();
      if (place.end() > next) {
        throw new ToolException(place.name() + " overlaps another. Make the two one hunk.");
      } else if (place.rival() >= 0 && place.rival() + place.end() - place.line() <= next) {
        throw ambiguous(place.name(), place.line(), place.rival());
      }
      String old = place.hunk().oldText();
      String now = place.hunk().newText();
      if (old.isEmpty()
          || lines.subList(place.line(), place.end()).equals(LooseMatch.wholeLines(old))) {
        splices.add(splice(place.line(), place.end(), now));
      } else {
        TextFile.Splice merged =
            LooseMatch.at(text, starts[place.line()], old, now)
                .orElseThrow(
                    () -> miss(place.name() + " has other indentation than the file.", old));
        splices.add(merged);
        surprise =
            surprise.isEmpty() ? Replacement.surprise(text, List.of(merged), old, now) : surprise;
      }
    }
    return Replacement.of(text, splices, surprise);
  }

  private Place place(EditFileTool.Change hunk, String name, int from) throws ToolException {
    List<String> anchors = Objects.requireNonNullElse(hunk.anchors(), List.of());
    boolean atEnd = Boolean.TRUE.equals(hunk.atEnd());
    int anchor = anchor(anchors, from);
    // Models repeat the name of a method for each of its hunks, and send hunks out of order.
    anchor = anchor < 0 ? anchor(anchors, 0) : anchor;
    if (anchor < 0) {
      String wanted = String.join("\n", anchors);
      throw miss(
          name + " follows `@@ " + anchors.get(anchors.size() - 1) + "`, which was not found.",
          wanted);
    } else if (hunk.oldText().isEmpty()) {
      int line = anchors.isEmpty() || atEnd ? lines.size() : anchor + 1;
      return new Place(hunk, name, line, line, -1);
    }

    List<String> old = LooseMatch.wholeLines(hunk.oldText());
    int start = Math.max(from, anchor);
    List<Integer> found = matches(old, start, atEnd);
    if (found.isEmpty()) {
      found = matches(old, anchors.isEmpty() ? 0 : anchor(anchors, 0), atEnd);
      if (found.isEmpty()) {
        throw miss(name + " was not found.", hunk.oldText());
      } else if (found.size() > 1) {
        throw ambiguous(name, found.get(0), found.get(1));
      }
    }
    int rival = anchors.isEmpty() && found.size() > 1 ? found.get(1) : -1;
    return new Place(hunk, name, found.get(0), found.get(0) + old.size(), rival);
  }

  /** The line of the last anchor, or -1. An anchor is a line or, failing that, a part of one. */
  private int anchor(List<String> anchors, int from) {
    int line = from;
    for (String anchor : LooseMatch.normalise(anchors)) {
      int whole = looseLines.subList(line, lines.size()).indexOf(anchor);
      line += Math.max(0, whole);
      while (line < lines.size() && !holds(looseLines.get(line), anchor)) {
        line++;
      }
      if (line == lines.size()) {
        return -1;
      }
    }
    return line;
  }

  /** {@code def total} is in {@code def total(cart):}, but not in {@code def total_tax(cart):}. */
  private static boolean holds(String line, String anchor) {
    int at = line.indexOf(anchor);
    return at >= 0 && !splitsWord(line, at) && !splitsWord(line, at + anchor.length());
  }

  private static boolean splitsWord(String line, int at) {
    return at > 0
        && at < line.length()
        && Character.isJavaIdentifierPart(line.charAt(at - 1))
        && Character.isJavaIdentifierPart(line.charAt(at));
  }

  /** The first two lines at which some lines match exactly or, if there is none, loosely. */
  private List<Integer> matches(List<String> old, int from, boolean atEnd) {
    int last = lines.size() - old.size();
    List<String> loose = LooseMatch.normalise(old);
    if (atEnd && last >= from && looseLines.subList(last, lines.size()).equals(loose)) {
      return List.of(last);
    }
    List<Integer> exact = firstTwo(lines, old, from);
    return exact.isEmpty() ? firstTwo(looseLines, loose, from) : exact;
  }

  /** A rolling sum of hashes rules out most places, so a file of like lines takes linear time. */
  private static List<Integer> firstTwo(List<String> lines, List<String> wanted, int from) {
    List<Integer> found = new ArrayList<>();
    int difference = wanted.stream().mapToInt(String::hashCode).sum();
    for (int last = from; last < lines.size() && found.size() < 2; last++) {
      int first = last - wanted.size() + 1;
      difference -= lines.get(last).hashCode();
      if (first >= from) {
        if (difference == 0 && lines.subList(first, last + 1).equals(wanted)) {
          found.add(first);
        }
        difference += lines.get(first).hashCode();
      }
    }
    return found;
  }

  /** Replaces whole lines. A file that does not end with a line feed stays so. */
  private TextFile.Splice splice(int first, int end, String now) {
    if (starts[end] <= text.length()) {
      return new TextFile.Splice(starts[first], starts[end], now);
    }
    String unended = now.endsWith("\n") ? now.substring(0, now.length() - 1) : now;
    return first == end
        ? new TextFile.Splice(text.length(), text.length(), "\n" + unended)
        : new TextFile.Splice(starts[first], text.length(), unended);
  }

  private ToolException miss(String message, String wanted) {
    return new ToolException(message + NearestLines.show(text, wanted));
  }

  private static ToolException ambiguous(String name, int one, int other) {
    return new ToolException(
        "%s matches at lines %d and %d. Add context, or an @@ line that comes before the right one."
            .formatted(name, one + 1, other + 1));
  }
}
