package dev.lungo.platform.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes the here-documents out of a line before it is parsed, because tree-sitter misreads everyday
 * ones, such as {@code python - <<EOF 2>&1 | tail}. Each becomes {@code <&"…"}, with the commands
 * that its body substitutes between the quotes. The tree must then have a redirection there, which
 * checks this reading of the quotes against the grammar's.
 */
final class HereDocuments {
  private static final Pattern OPENING =
      Pattern.compile(
          "<<(-?)[ \t]*+(\\\\?[A-Za-z_][\\w.-]*+|'[^'\n]++'|\"[\\w .-]++\")(?=[ \t\n;&|<>)])");
  private static final Pattern SPECIAL =
      Pattern.compile(
          "(?s)\\\\.|\\$\\{\\w++}|\\$\\([^()`\\\\\n#<]*+\\)|\\$\\{\\w++:?-[\\w ./:-]*+}|\\$[(\\[{]|`");

  private final String source;
  private final StringBuilder rewritten = new StringBuilder();
  private final Map<Integer, ShellWord> bodies = new HashMap<>();
  private final List<Opening> pending = new ArrayList<>();
  private boolean sound = true;

  private record Opening(int position, int depth, boolean indented, String delimiter) {}

  HereDocuments(String source) {
    this.source = source;
    Matcher opening = OPENING.matcher(source);
    Deque<Character> within = new ArrayDeque<>(List.of('('));
    for (int at = 0; at < source.length(); ) {
      char letter = source.charAt(at);
      boolean quoted = within.element() == '"';
      int next = at + 1;
      if (letter == '\\') {
        next++;
      } else if (letter == '"' || source.startsWith("$(", at) || (letter == '(' && !quoted)) {
        next += letter == '$' ? 1 : 0;
        if (letter == '"' && quoted) {
          within.pop();
        } else {
          within.push(letter);
        }
      } else if (!quoted && letter == ')' && within.size() > 1) {
        within.pop();
      } else if (!quoted && letter == '\'') {
        next = after('\'', next);
      } else if (!quoted
          && letter == '#'
          && (at == 0 || " \t\n;".indexOf(source.charAt(at - 1)) >= 0)) {
        next = Math.max(next, after('\n', next) - 1);
      } else if (!quoted && source.startsWith("<<<", at)) {
        next += 2;
      } else if (!quoted && letter == '<' && opening.region(at, source.length()).lookingAt()) {
        pending.add(
            new Opening(
                rewritten.length(), within.size(), !opening.group(1).isEmpty(), opening.group(2)));
        at = opening.end();
        continue;
      }
      rewritten.append(source, at, Math.min(next, source.length()));
      at = letter == '\n' && !quoted ? takeBodies(next, within.size()) : next;
    }
    sound &= pending.isEmpty();
  }

  /** The line without its here-documents. */
  String rewritten() {
    return rewritten.toString();
  }

  /** The body of the one that stood at this index of the rewritten line. It is handed out once. */
  Optional<ShellWord> claim(int position) {
    return Optional.ofNullable(bodies.remove(position));
  }

  /** Whether each was read as bash reads it, and has been claimed. */
  boolean areSettled() {
    return sound && bodies.isEmpty();
  }

  /** Reads the bodies that follow a line. Returns the index after the last. */
  private int takeBodies(int from, int depth) {
    int at = from;
    int shift = 0;
    for (Opening opening : pending) {
      String delimiter = opening.delimiter().replaceFirst("^\\\\|^['\"](.*).$", "$1");
      StringBuilder body = new StringBuilder();
      boolean closed = false;
      while (!closed && at < source.length()) {
        int end = after('\n', at);
        String line = source.substring(at, end).replace("\n", "");
        line = opening.indented() ? line.replaceFirst("^\t+", "") : line;
        closed = line.equals(delimiter);
        body.append(closed ? "" : line + "\n");
        // In a substitution, bash also ends the body at a delimiter that the bracket follows.
        sound &= closed || depth == 1 || !line.startsWith(delimiter);
        at = end;
      }
      sound &= closed && depth == opening.depth();
      boolean expands =
          delimiter.equals(opening.delimiter())
              && body.chars().anyMatch(letter -> "$`\\".indexOf(letter) >= 0);
      String redirection =
          "<&\"" + (expands ? substitutions(body.toString(), delimiter) : "") + "\"";
      rewritten.insert(opening.position() + shift, redirection);
      bodies.put(
          opening.position() + shift,
          expands ? ShellWord.unknown("") : ShellWord.literal(body.toString()));
      shift += redirection.length();
    }
    pending.clear();
    return at;
  }

  /** Only plain substitutions are understood; and a continued line can move the end. */
  private String substitutions(String body, String delimiter) {
    String joined = body.replace("\\\n", "");
    sound &=
        !body.endsWith("\\\n")
            && joined.lines().map(String::strip).noneMatch(delimiter::equals)
            && !body.contains("$\\\n");
    StringBuilder commands = new StringBuilder();
    for (String found : SPECIAL.matcher(body).results().map(MatchResult::group).toList()) {
      sound &= found.length() > 2 || found.startsWith("\\");
      if (found.startsWith("$(") && found.endsWith(")")) {
        sound &= found.replaceAll("'[^']*'|\"[^\"$]*(\\$\\w[^\"$]*){0,9}\"", "").matches("[^'\"]*");
        commands.append(found);
      }
    }
    return commands.toString();
  }

  private int after(char letter, int from) {
    int found = source.indexOf(letter, from);
    return found < 0 ? source.length() : found + 1;
  }
}
