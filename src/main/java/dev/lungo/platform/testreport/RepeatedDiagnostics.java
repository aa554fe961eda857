package dev.lungo.platform.testreport;

import dev.lungo.platform.testreport.OutputLine.Group;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * Shows a compiler's message once, with the list of its other places. One changed signature can
 * cause the same error hundreds of times.
 */
final class RepeatedDiagnostics {
  private RepeatedDiagnostics() {}

  /**
   * The first of some equal messages.
   *
   * @param line the line that gives its place
   * @param others the line numbers of the other places, by file
   */
  private record Diagnostic(
      OutputLine line, String file, String number, Map<String, Set<String>> others) {}

  static boolean hasPlace(OutputLine line) {
    return place(line) != null;
  }

  static void fold(List<OutputLine> lines) {
    Map<String, Diagnostic> firsts = new HashMap<>();
    for (int at = 0; at < lines.size(); at++) {
      if (lines.get(at).isProblem()) {
        List<OutputLine> block = lines.subList(at, FailureBlocks.endOfBlock(lines, at));
        fold(block, firsts);
      }
    }
    for (Diagnostic first : firsts.values()) {
      if (!first.others.isEmpty()) {
        first.line.note = "[The same at " + list(first) + "]";
      }
    }
  }

  private static void fold(List<OutputLine> block, Map<String, Diagnostic> firsts) {
    // rustc gives the place on the line after the message.
    boolean below = block.size() > 1 && block.get(1).text.stripLeading().startsWith("--> ");
    OutputLine line = block.get(below ? 1 : 0);
    Matcher place = place(line);
    // Go indents what a test reports, and each test must keep its own message.
    if (place == null || (line.indent() > 0 && place.group(1).endsWith("_test.go"))) {
      return;
    }
    StringBuilder message = new StringBuilder(below ? block.get(0).text : "" + place.group(3));
    int end = below ? 2 : 1;
    for (; end < block.size() && belongs(block.get(end), below); end++) {
      if (block.get(end).kind == LineKind.VALUE || block.get(end).kind == LineKind.OTHER) {
        // The lengths of the markers depend on the source above them.
        message.append(LineKind.withoutLevel(block.get(end).text).replaceAll("[\\s^~|-]+", " "));
      }
    }
    Diagnostic own = new Diagnostic(line, place.group(1), place.group(2), new LinkedHashMap<>());
    Diagnostic first = firsts.putIfAbsent(message.toString(), own);
    if (first != null) {
      if (!own.file.equals(first.file) || !own.number.equals(first.number)) {
        first.others.computeIfAbsent(own.file, file -> new LinkedHashSet<>()).add(own.number);
      }
      for (OutputLine repeated : block.subList(0, end)) {
        repeated.group = Group.NONE;
        repeated.listed = true;
      }
    }
  }

  /** Whether a line goes on with a message. Any line of unknown kind must be indented for that. */
  private static boolean belongs(OutputLine line, boolean rust) {
    String text = LineKind.withoutLevel(line.text);
    if (text.endsWith("required from here")) {
      return false; // g++ gives the place in the project before the error that it leads to.
    }
    return (line.kind != LineKind.OTHER && line.kind != LineKind.INFO)
        || text.startsWith(" ")
        || (rust
            && (text.startsWith("note: ") || text.startsWith("help: ") || text.contains(" + ")));
  }

  /** Such as "src/A.java:5,9; B.java:4". A folder is left out if it is that of the file before. */
  private static String list(Diagnostic first) {
    StringJoiner places = new StringJoiner("; ");
    String folder = folder(first.file);
    for (Map.Entry<String, Set<String>> file : first.others.entrySet()) {
      String path = file.getKey();
      String name = folder(path).equals(folder) ? path.substring(folder.length()) : path;
      boolean inRoot = folder(path).isEmpty() && !folder.isEmpty();
      places.add((inRoot ? "./" : "") + name + ":" + String.join(",", file.getValue()));
      folder = folder(path);
    }
    return places.toString();
  }

  private static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  private static @Nullable Matcher place(OutputLine line) {
    Matcher place = LineKind.DIAGNOSTIC.matcher(LineKind.withoutLevel(line.text));
    return place.matches() ? place : null;
  }
}
