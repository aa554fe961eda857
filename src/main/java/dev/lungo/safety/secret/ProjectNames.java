package dev.lungo.safety.secret;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Says whether the project uses a value as a name, in its paths or its code. A development password
 * is often the project's name, and hiding it would make paths and code unreadable. The search runs
 * only when such a password appears away from its own name, and once for each value.
 */
final class ProjectNames {
  private static final int MAX_FILES = 2000;
  private static final int MAX_BYTES = 256 << 10;
  private static final Set<String> MANIFESTS =
      SensitiveNames.setOf("package.json pom.xml pyproject.toml Cargo.toml go.mod composer.json");

  private final Supplier<List<File>> folders;
  private final Map<String, Boolean> answers = new ConcurrentHashMap<>();

  /** {@code folders} gives the folders of the workspace, the shallow ones first. */
  ProjectNames(Supplier<List<File>> folders) {
    this.folders = folders;
  }

  boolean contains(String value) {
    Boolean answer = answers.get(value);
    if (answer == null) {
      answer = search(value);
      answers.put(value, answer);
    }
    return answer;
  }

  private boolean search(String value) {
    int read = 0;
    for (File folder : folders.get()) {
      File[] files = folder.listFiles();
      for (File file : files == null ? new File[0] : files) {
        String name = file.getName();
        boolean code = SecretFiles.isSourceCode(name) || MANIFESTS.contains(name);
        if (indexOfWord(file.getPath(), value) >= 0
            || (code && read++ < MAX_FILES && isNameIn(file, value))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A password that is written into the code is not a name, so it stays hidden. */
  private static boolean isNameIn(File file, String value) {
    try {
      String text =
          file.isFile() && file.length() <= MAX_BYTES
              ? TextFile.decode(Files.readAllBytes(file.toPath()))
              : "";
      return text.contains(value) && text.lines().anyMatch(line -> isNameIn(line, value));
    } catch (IOException | InvalidPathException unreadable) {
      return false;
    }
  }

  private static boolean isNameIn(String line, String value) {
    int at = indexOfWord(line, value);
    if (at < 0 || line.startsWith("@", at + value.length())) {
      return false;
    }
    List<String> before = SensitiveNames.wordsOf(line.substring(0, at));
    boolean wholeString =
        at > 0
            && "\"'`".indexOf(line.charAt(at - 1)) >= 0
            && line.startsWith(line.substring(at - 1, at), at + value.length());
    return before.stream().allMatch(word -> SensitiveNames.of(word) == SensitiveNames.Kind.NONE)
        && (!wholeString
            || before.contains("name")
            || before.contains("import")
            || before.contains("require"));
  }

  private static int indexOfWord(String text, String word) {
    int at = text.indexOf(word);
    while (at >= 0 && FragmentMatcher.isInsideWord(text, at, at + word.length())) {
      at = text.indexOf(word, at + 1);
    }
    return at;
  }
}
