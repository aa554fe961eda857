package dev.lungo.frontend.repl.input;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a paste as the paths of files. A terminal pastes the path of a file that is dropped on it,
 * and each has its own way: bare, in quotes, with backslashes, or as a {@code file://} URL.
 */
record DroppedFiles(Path folder, String home) {
  private static final int MAX_LENGTH = 4000;
  private static final String PART = "'([^']*)'|\"([^\"]*)\"|\\\\(.)|([^\\s'\"\\\\]+)|(\\s+)";

  static boolean isImage(Path file) {
    return file.toString().matches("(?is).*\\.(png|jpe?g|gif|webp)");
  }

  /** The files that the paste names; none if it holds anything else. */
  List<Path> in(String paste) {
    String text = paste.strip();
    if (text.isEmpty() || text.length() > MAX_LENGTH) {
      return List.of();
    }
    // On Windows a backslash is no escape, so each line is first tried as it is.
    List<Path> files = all(text.lines().map(line -> line.replaceAll("^[\"']|[\"']$", "")).toList());
    return files.isEmpty() ? all(shellWords(text)) : files;
  }

  private List<Path> all(List<String> names) {
    List<Path> files = names.stream().flatMap(name -> file(name).stream()).toList();
    return files.size() == names.size() ? files : List.of();
  }

  private Optional<Path> file(String name) {
    try {
      String path = name;
      if (name.startsWith("file:")) {
        path = URI.create(name.replace(" ", "%20")).getPath();
      } else if (name.startsWith("~/")) {
        path = home + name.substring(1);
      } else if (name.matches("[A-Za-z]:\\\\.*")) { // WSL mounts the drives of Windows in /mnt.
        String drive = name.substring(0, 1).toLowerCase(Locale.ROOT);
        path = "/mnt/" + drive + name.substring(2).replace('\\', '/');
      }
      // A mention cannot name a file that has a double quote in its name.
      return Optional.ofNullable(path)
          .filter(known -> !known.contains("\""))
          .map(folder::resolve)
          .filter(Files::isRegularFile);
    } catch (IllegalArgumentException notPath) {
      return Optional.empty();
    }
  }

  private static List<String> shellWords(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    Matcher part = Pattern.compile(PART).matcher(text + " ");
    while (part.find()) {
      for (int group = 1; group < 5; group++) {
        word.append(part.group(group) == null ? "" : part.group(group));
      }
      if (part.group(5) != null) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    return words;
  }
}
