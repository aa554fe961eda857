package dev.lungo.builtin.files;

import dev.lungo.platform.files.Alignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Applies the difference between an edit's old and new lines to the file's own lines, which differ
 * from the old ones in white space or accents. Whatever the model left alone, a line or a part of
 * one, stays as the file has it.
 */
final class LineMerge {
  /** Lines that match loosely split into the same number of these: gaps, words and characters. */
  private static final Pattern TOKEN = Pattern.compile("\\h+|\\w+(?!\\p{M})|\\X");

  /** The start of a here-document, or of a text in single quotes that its line does not close. */
  private static final Pattern OPENS_STRING = Pattern.compile("<<[-~<]?['\"]?\\w|'''|[=( ]'[^']*$");

  private final List<String> sent;
  private final List<String> real;
  private final List<String> now;

  /** For each new line, the old line that it comes from, or -1. */
  private final int[] sources;

  /** The text of each new line between its margins, in the file's own characters. */
  private final String[] middles;

  /** A line, split into the white space at its start, its text, and the white space at its end. */
  private record Parts(String start, String middle, String end) {
    static Parts of(String line) {
      int to = line.length();
      while (to > 0 && isGap(line.charAt(to - 1))) {
        to--;
      }
      int from = 0;
      while (from < to && isGap(line.charAt(from))) {
        from++;
      }
      return new Parts(line.substring(0, from), line.substring(from, to), line.substring(to));
    }
  }

  private record Token(int line, String text, String real) {}

  private LineMerge(List<String> sent, List<String> real, List<String> now) {
    this.sent = sent;
    this.real = real;
    this.now = now;
    sources = Alignment.origins(sent, now);
    middles = new String[now.size()];
  }

  /** The lines to save. Empty if the indentation of one of them is in doubt. */
  static Optional<String> merge(
      List<String> sent, List<String> real, List<String> now, Indentation indentation) {
    LineMerge merge = new LineMerge(sent, real, now);
    return merge.mergeMiddles() ? merge.addMargins(indentation) : Optional.empty();
  }

  /** Keeps the lines that are unchanged, and merges each run of changed lines between them. */
  private boolean mergeMiddles() {
    int sentFrom = 0;
    int nowFrom = 0;
    for (int at = 0; at <= now.size(); at++) {
      int same = at == now.size() ? sent.size() : sources[at];
      if (same >= 0) {
        if (at > nowFrom && !mergeRun(sentFrom, same, nowFrom, at)) {
          return false;
        } else if (at < now.size()) {
          middles[at] = Parts.of(real.get(same)).middle();
        }
        sentFrom = same + 1;
        nowFrom = at + 1;
      }
    }
    // A line that was only moved keeps its bytes too.
    for (int at = 0; at < now.size(); at++) {
      int moved = sources[at] < 0 && !now.get(at).isBlank() ? sent.indexOf(now.get(at)) : -1;
      if (moved >= 0) {
        sources[at] = moved;
        middles[at] = Parts.of(real.get(moved)).middle();
      }
    }
    return true;
  }

  private boolean mergeRun(int sentFrom, int sentTo, int nowFrom, int nowTo) {
    List<Token> old = new ArrayList<>();
    for (int line = sentFrom; line < sentTo; line++) {
      List<String> theirs = tokens(sent.get(line));
      List<String> own = tokens(real.get(line));
      if (theirs.size() != own.size()) {
        return false;
      }
      for (int at = 0; at < own.size(); at++) {
        old.add(new Token(line, theirs.get(at), own.get(at)));
      }
    }
    List<List<String>> lines = now.subList(nowFrom, nowTo).stream().map(LineMerge::tokens).toList();
    int[] origins =
        Alignment.origins(
            old.stream().map(Token::text).toList(), lines.stream().flatMap(List::stream).toList());
    int next = 0;
    int lastSource = -1;
    for (int line = nowFrom; line < nowTo; line++) {
      StringBuilder middle = new StringBuilder();
      int source = -1;
      for (String token : lines.get(line - nowFrom)) {
        int origin = origins[next++];
        middle.append(origin < 0 ? token : old.get(origin).real());
        if (origin >= 0 && source < 0 && !token.isBlank() && old.get(origin).line() > lastSource) {
          source = old.get(origin).line();
        }
      }
      // Lines that are rewritten one for one keep their places.
      source = sentTo - sentFrom == nowTo - nowFrom ? sentFrom + line - nowFrom : source;
      sources[line] = sent.contains(now.get(line)) ? -1 : source;
      lastSource = Math.max(lastSource, source);
      middles[line] = middle.toString();
    }
    return true;
  }

  /**
   * Gives each line the file's margins where the model kept them, and otherwise fits its
   * indentation. In a string of several lines, indentation is content, and the model may or may not
   * want it fitted, so the merge fails there. Quotes are counted to guess where such strings are.
   */
  private Optional<String> addMargins(Indentation indentation) {
    List<String> merged = new ArrayList<>();
    boolean mayBeInString = false;
    for (int at = 0; at < now.size(); at++) {
      Parts line = Parts.of(now.get(at));
      Parts theirs = sources[at] < 0 ? null : Parts.of(sent.get(sources[at]));
      Parts own = sources[at] < 0 ? line : Parts.of(real.get(sources[at]));
      String start;
      if (line.middle().isEmpty()) {
        start = "";
      } else if (theirs != null
          && !theirs.middle().isEmpty()
          && theirs.start().equals(line.start())) {
        start = own.start();
      } else {
        start = indentation.fit(line.start()).orElse(null);
        if (start == null || (mayBeInString && !start.equals(line.start()))) {
          return Optional.empty();
        }
      }
      boolean keepsEnd =
          theirs != null
              && theirs.end().equals(line.end())
              && theirs.middle().isEmpty() == line.middle().isEmpty();
      merged.add(start + middles[at] + (keepsEnd ? own.end() : line.end()));
      mayBeInString |= opensString(line.middle());
    }
    return Optional.of(String.join("\n", merged));
  }

  private static boolean opensString(String line) {
    String unescaped = line.replaceAll("\\\\.", "");
    return unescaped.chars().filter(letter -> letter == '"').count() % 2 == 1
        || unescaped.chars().filter(letter -> letter == '`').count() % 2 == 1
        || OPENS_STRING.matcher(unescaped).find();
  }

  private static List<String> tokens(String line) {
    return TOKEN.matcher(Parts.of(line).middle()).results().map(MatchResult::group).toList();
  }

  private static boolean isGap(char letter) {
    return letter == '\t' || Character.getType(letter) == Character.SPACE_SEPARATOR;
  }
}
