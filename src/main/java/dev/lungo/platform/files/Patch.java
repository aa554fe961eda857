package dev.lungo.platform.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the patch format that OpenAI's models are trained on. It has no line numbers: a hunk is
 * found by its context, below the line that its {@code @@} names. A {@link UnifiedDiff} is read
 * too.
 *
 * <pre>
 * *** Begin Patch
 * *** Update File: a.py
 * *** Move to: b.py
 * &#64;&#64; def f(x):
 * -    return x
 * +    return x + 1
 * *** Add File: c.txt
 * +text
 * *** Delete File: d.txt
 * *** End Patch
 * </pre>
 */
public final class Patch {
  public static final String MARK = "*** ";
  public static final String BEGIN = MARK + "Begin Patch";
  private static final String END = MARK + "End Patch";
  private static final String NO_NEWLINE = "\\ No newline";
  private static final String MOVE = MARK + "Move to:";
  static final Pattern HEADER = Pattern.compile("\\*{3} (Add|Update|Delete) File: *(\\S.*)");

  /** What may stand around a patch: a fence, or the ends of a here-document. */
  private static final Pattern WRAPPING = Pattern.compile("|```\\w*|(apply_?patch *)?<<.*|[A-Z_]+");

  /** What a patch does to one file. */
  public sealed interface Section {
    String path();
  }

  public record AddFile(String path, String content) implements Section {}

  public record DeleteFile(String path) implements Section {}

  /** {@code target} is the file's new path, or its old one. */
  public record UpdateFile(String path, String target, List<Hunk> hunks) implements Section {}

  /**
   * Whole lines to replace, with their context. Each line ends with a line feed.
   *
   * @param anchors lines that come before it, such as those of its class and its method
   */
  public record Hunk(List<String> anchors, String oldText, String newText, boolean atEnd) {}

  private Patch() {}

  public static List<Section> parse(String patch) throws ToolException {
    List<String> lines = UnifiedDiff.asPatch(List.of(patch.split("\r?\n")));
    if (lines.stream().noneMatch(line -> line.startsWith(END))) {
      // Models often mark this line as one more line of the last file.
      lines.replaceAll(line -> line.matches("[+ ]+\\*{3} End Patch\\s*") ? END : line);
    }
    List<Section> sections = new ArrayList<>();
    for (int at = 0; at < lines.size(); ) {
      String line = lines.get(at++).strip();
      Matcher header = HEADER.matcher(line);
      if (header.matches()) {
        int start = at;
        while (at < lines.size() && !endsSection(lines.get(at))) {
          at++;
        }
        int end = at;
        while (end > start && lines.get(end - 1).isEmpty()) {
          end--;
        }
        sections.add(section(header.group(1), header.group(2), lines.subList(start, end)));
      } else if (!line.startsWith(BEGIN)
          && !line.startsWith(END)
          && !WRAPPING.matcher(line).matches()) {
        throw misplaced(
            line,
            "Begin each file with `*** Update File: PATH`, or with Add or Delete for Update.");
      }
    }
    if (sections.isEmpty()) {
      throw new ToolException("The patch names no file. Begin each with `*** Update File: PATH`.");
    }
    return sections;
  }

  /** The paths that a patch names, also if it is inside JSON or a command. */
  public static List<String> pathsIn(String text) {
    return Pattern.compile("\\*{3} (?:(?:Add|Update|Delete) File|Move to): *([^\\\\\r\n\"]+)")
        .matcher(text)
        .results()
        .map(header -> header.group(1).strip())
        .distinct()
        .toList();
  }

  private static boolean endsSection(String line) {
    return line.startsWith(END) || line.startsWith(BEGIN) || HEADER.matcher(line).matches();
  }

  private static Section section(String verb, String path, List<String> body) throws ToolException {
    if (verb.equals("Update")) {
      boolean moves = !body.isEmpty() && body.get(0).startsWith(MOVE);
      String target = moves ? body.get(0).substring(MOVE.length()).strip() : path;
      List<Hunk> hunks = hunks(body.subList(moves ? 1 : 0, body.size()));
      if (hunks.isEmpty() && target.equals(path)) {
        throw new ToolException("The patch has no lines for " + path + ".");
      }
      return new UpdateFile(path, target, hunks);
    }
    StringBuilder content = new StringBuilder();
    for (String line : body) {
      if (line.startsWith(NO_NEWLINE)) {
        content.setLength(Math.max(0, content.length() - 1));
      } else if (verb.equals("Delete") && !line.matches("-.*|@@.*")) {
        throw misplaced(line, "No lines follow `*** Delete File`.");
      } else if (line.isEmpty() || line.startsWith("+")) {
        content.append(line, Math.min(1, line.length()), line.length()).append('\n');
      } else if (verb.equals("Add") && !line.matches("@@.*|\\*{3} End of File\\s*")) {
        throw misplaced(line, "Each line of a new file begins with +.");
      }
    }
    return verb.equals("Add") ? new AddFile(path, content.toString()) : new DeleteFile(path);
  }

  private static List<Hunk> hunks(List<String> body) throws ToolException {
    List<Hunk> hunks = new ArrayList<>();
    for (int at = 0; at < body.size(); ) {
      String first = body.get(at);
      List<String> anchors = new ArrayList<>();
      for (; at < body.size() && body.get(at).startsWith("@@"); at++) {
        // The line numbers of a unified diff are often wrong, and what follows them is cut short.
        String anchor = body.get(at).replaceAll("^@@( *-\\d.*)?|@@\\s*$", "").strip();
        if (!anchor.isEmpty()) {
          anchors.add(anchor);
        }
      }
      StringBuilder old = new StringBuilder();
      StringBuilder now = new StringBuilder();
      boolean atEnd = false;
      for (; at < body.size() && !body.get(at).startsWith("@@"); at++) {
        String line = body.get(at);
        if (line.startsWith(MARK + "End of File") || line.startsWith(NO_NEWLINE)) {
          atEnd = true;
        } else if (!line.isEmpty() || hasMore(body, at)) {
          // A line with no mark is context that has lost its space.
          String text = line.matches("(?s)[-+ ].*") ? line.substring(1) : line;
          old.append(line.startsWith("+") ? "" : text + "\n");
          now.append(line.startsWith("-") ? "" : text + "\n");
        }
      }
      if (old.isEmpty() && first.matches("@@ *-\\d.*")) {
        throw misplaced(first, "Line numbers do not place a hunk. Add lines of context.");
      } else if (old.length() + now.length() > 0) {
        hunks.add(new Hunk(anchors, old.toString(), now.toString(), atEnd));
      }
    }
    return hunks;
  }

  /** Whether an empty line lies within a hunk, and not just between two. */
  private static boolean hasMore(List<String> body, int at) {
    int next = at + 1;
    while (next < body.size() && body.get(next).isEmpty()) {
      next++;
    }
    return at > 0 && next < body.size() && !body.get(next).startsWith("@@");
  }

  private static ToolException misplaced(String line, String advice) {
    return new ToolException(
        "The patch cannot have the line `" + PlainText.line(line, 80) + "` there. " + advice);
  }
}
