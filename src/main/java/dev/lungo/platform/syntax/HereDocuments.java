package dev.lungo.platform.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Removes the here-documents from a line before it is parsed, because tree-sitter misreads common
 * ones, such as {@code python - <<EOF 2>&1 | tail}. Each is replaced by {@code <&"…"}, with the
 * command substitutions of its body between the quotes. The syntax tree must then have a
 * redirection at that place, which confirms that this class and the grammar agree about quoting.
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

  /** Where each piece of the rewritten line begins in the source, or -1 for a piece that is new. */
  private final NavigableMap<Integer, Integer> origins = new TreeMap<>(Map.of(0, 0));

  private boolean understood = true;

  private record Opening(
      int position, int depth, boolean indented, String delimiter, int sourceEnd) {}

  HereDocuments(String source) {
    this.source = source;
    Matcher opening = OPENING.matcher(source);
    Deque<Character> within = new ArrayDeque<>(List.of('('));
    for (int at = 0; at < source.length(); ) {
      char character = source.charAt(at);
      boolean quoted = within.element() == '"';
      int next = at + 1;
      if (character == '\\') {
        next++;
      } else if (character == '"' || source.startsWith("$(", at) || (character == '(' && !quoted)) {
        next += character == '$' ? 1 : 0;
        if (character == '"' && quoted) {
          within.pop();
        } else {
          within.push(character);
        }
      } else if (!quoted && character == ')' && within.size() > 1) {
        within.pop();
      } else if (!quoted && character == '\'') {
        next = after('\'', next);
      } else if (!quoted
          && character == '#'
          && (at == 0 || " \t\n;".indexOf(source.charAt(at - 1)) >= 0)) {
        next = Math.max(next, after('\n', next) - 1);
      } else if (!quoted && source.startsWith("<<<", at)) {
        next += 2;
      } else if (!quoted && character == '<' && opening.region(at, source.length()).lookingAt()) {
        pending.add(
            new Opening(
                rewritten.length(),
                within.size(),
                !opening.group(1).isEmpty(),
                opening.group(2),
                opening.end()));
        at = opening.end();
        continue;
      }
      rewritten.append(source, at, Math.min(next, source.length()));
      at = character == '\n' && !quoted ? takeBodies(next, within.size()) : next;
    }
    understood &= pending.isEmpty();
  }

  /** Where a character of the rewritten line is in the source, or -1 if it is not from there. */
  int sourceIndex(int position) {
    Map.Entry<Integer, Integer> piece = origins.floorEntry(position);
    return piece == null || piece.getValue() < 0
        ? -1
        : piece.getValue() + position - piece.getKey();
  }

  /** The line without its here-documents. */
  String rewritten() {
    return rewritten.toString();
  }

  /**
   * The body of the here-document at this index of the rewritten line. It is returned only once.
   */
  Optional<ShellWord> claim(int position) {
    return Optional.ofNullable(bodies.remove(position));
  }

  /** Whether every here-document was read as bash would read it, and has been claimed. */
  boolean areUnderstood() {
    return understood && bodies.isEmpty();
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
        understood &= closed || depth == 1 || !line.startsWith(delimiter);
        at = end;
      }
      understood &= closed && depth == opening.depth();
      boolean expands =
          delimiter.equals(opening.delimiter())
              && body.chars().anyMatch(character -> "$`\\".indexOf(character) >= 0);
      String redirection =
          "<&\"" + (expands ? substitutions(body.toString(), delimiter) : "") + "\"";
      rewritten.insert(opening.position() + shift, redirection);
      bodies.put(
          opening.position() + shift,
          expands ? ShellWord.unknown("") : ShellWord.literal(body.toString()));
      origins.put(opening.position() + shift, -1);
      shift += redirection.length();
      origins.put(opening.position() + shift, opening.sourceEnd());
    }
    origins.put(rewritten.length(), at);
    pending.clear();
    return at;
  }

  /**
   * The command substitutions in a body. Only simple ones are understood. A line continuation is
   * not understood where it could change which line ends the body.
   */
  private String substitutions(String body, String delimiter) {
    String joined = body.replace("\\\n", "");
    understood &=
        !body.endsWith("\\\n")
            && joined.lines().map(String::strip).noneMatch(delimiter::equals)
            && !body.contains("$\\\n");
    StringBuilder commands = new StringBuilder();
    for (String found : SPECIAL.matcher(body).results().map(MatchResult::group).toList()) {
      understood &= found.length() > 2 || found.startsWith("\\");
      if (found.startsWith("$(") && found.endsWith(")")) {
        understood &=
            found.replaceAll("'[^']*'|\"[^\"$]*(\\$\\w[^\"$]*){0,9}\"", "").matches("[^'\"]*");
        commands.append(found);
      }
    }
    return commands.toString();
  }

  private int after(char character, int from) {
    int found = source.indexOf(character, from);
    return found < 0 ? source.length() : found + 1;
  }
}
