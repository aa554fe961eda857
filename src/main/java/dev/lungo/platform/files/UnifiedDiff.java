package dev.lungo.platform.files;

import dev.lungo.conversation.ToolException;
import java.util.ArrayList;
import java.util.List;

/** Gives a unified diff the file headers of a {@link Patch}. The hunks of both are alike. */
final class UnifiedDiff {
  private static final String NO_FILE = "/dev/null";
  private static final String NEEDLESS =
      "(diff -|index |deleted file mode ).*|new file mode 100644";
  private static final String UNSUPPORTED =
      "((rename|copy) from|(old|new file) mode|similarity index|Binary files|GIT binary) .*";

  private UnifiedDiff() {}

  /** A patch that has its own headers only loses those of a diff that repeat them. */
  static List<String> asPatch(List<String> lines) throws ToolException {
    boolean isDiff = lines.stream().noneMatch(Patch.HEADER.asMatchPredicate());
    List<String> patch = new ArrayList<>();
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      boolean namesFile =
          line.startsWith("--- ")
              && at + 2 < lines.size()
              && lines.get(at + 1).startsWith("+++ ")
              && lines.get(at + 2).startsWith("@@");
      if (namesFile && isDiff) {
        patch.add(header(path(line), path(lines.get(++at))));
      } else if (namesFile && at > 0 && Patch.HEADER.matcher(lines.get(at - 1)).matches()) {
        at++;
      } else if (isDiff && line.matches(UNSUPPORTED) && !line.matches(NEEDLESS)) {
        throw new ToolException("A diff with renames, modes or binary files needs git apply.");
      } else if (!isDiff || !line.matches(NEEDLESS)) {
        patch.add(line);
      }
    }
    return patch;
  }

  private static String header(String old, String now) {
    boolean prefixed =
        (old.startsWith("a/") || old.equals(NO_FILE))
            && (now.startsWith("b/") || now.equals(NO_FILE));
    String verb = old.equals(NO_FILE) ? "Add" : now.equals(NO_FILE) ? "Delete" : "Update";
    String path = now.equals(NO_FILE) ? old : now;
    return Patch.MARK + verb + " File: " + path.substring(prefixed ? 2 : 0);
  }

  /** A time may follow the path, after a tab. */
  private static String path(String line) {
    return line.substring(4).replaceFirst("\t.*", "").strip();
  }
}
