package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.testreport.LineSplitter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The files of a unified diff with the line at which each begins, so that a cut hides none. */
final class DiffIndex implements LineSplitter.Listener {
  private static final int MAX_FILES = 100_000;

  private final List<FileStart> files = new ArrayList<>();
  private String oldName = "";
  private long oldNameLine = -1;

  /** Whether the latest file was named by git's header, which its other headers repeat. */
  private boolean namedByGit;

  private record FileStart(String path, long line) {}

  @Override
  public void line(byte[] bytes, int from, int to, long number) {
    boolean isSigns = to - from > 4 && bytes[from + 1] == bytes[from] && bytes[from + 3] == ' ';
    if ((!isSigns && "dBO".indexOf(bytes[from]) < 0) || files.size() == MAX_FILES) {
      return;
    }
    String line = new String(bytes, from, to - from, UTF_8);
    if (line.startsWith("diff --git ") || line.startsWith("diff --cc ")) {
      files.add(new FileStart(gitName(line), number));
      namedByGit = true;
    } else if (line.startsWith("--- ")) {
      oldName = line.substring(4).split("\t", -1)[0];
      oldNameLine = number;
    } else if (namedByGit) {
      return;
    } else if (line.startsWith("+++ ") && oldNameLine == number - 1) {
      String name = line.substring(4).split("\t", -1)[0];
      files.add(new FileStart(name.equals("/dev/null") ? oldName : name, oldNameLine));
    } else if (line.startsWith("Only in ")) {
      files.add(new FileStart(line.substring("Only in ".length()).replace(": ", "/"), number));
    } else if (line.startsWith("Binary files ")) {
      files.add(new FileStart(line.replaceAll("^.* and | differ$", ""), number));
    }
  }

  /** How many characters the list of all files has. */
  int length() {
    return between(0, Long.MAX_VALUE, Integer.MAX_VALUE).length();
  }

  /** Lists the files that begin in a range of lines, a folder to a line. Empty if there is none. */
  String between(long first, long last, int room) {
    String list = list(first, last, true, Integer.MAX_VALUE);
    return list.length() <= room ? list : list(first, last, false, room);
  }

  private String list(long first, long last, boolean withLines, int room) {
    StringBuilder list = new StringBuilder();
    Set<String> listed = new HashSet<>();
    String folder = null;
    int more = 0;
    for (FileStart file : files) {
      if (file.line < first || file.line > last || !listed.add(file.path)) {
        continue;
      } else if (list.length() > room) {
        more++;
        continue;
      }
      String own = file.path.substring(0, file.path.lastIndexOf('/') + 1);
      list.append(own.equals(folder) ? ", " : own.isEmpty() ? "\n" : "\n" + own + ": ");
      list.append(file.path.substring(own.length())).append(withLines ? " @" + file.line : "");
      folder = own;
    }
    if (list.isEmpty()) {
      return "";
    }
    return (withLines ? "[Files, each with its offset:]" : "[Files:]")
        + list
        + (more > 0 ? "\n[and " + more + " more]\n" : "\n");
  }

  /** The new name in "diff --git a/old b/new". Without prefixes, it is the second half. */
  private static String gitName(String header) {
    String names = header.substring(header.indexOf(' ', "diff --".length()) + 1).replace("\"", "");
    int second = names.lastIndexOf(" b/");
    if (second >= 0) {
      return names.substring(second + " b/".length());
    }
    return header.startsWith("diff --cc") ? names : names.substring(names.indexOf(' ') + 1);
  }
}
