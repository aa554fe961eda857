package dev.lungo.safety.permission;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.syntax.ShellWord;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Expands a glob as the shell would at this moment. */
final class GlobExpansion {
  private static final int MAX_NAMES = 20_000;

  private GlobExpansion() {}

  /** The arguments that a word becomes. They are unknown if there are too many files to look at. */
  static List<String> of(ShellWord word, @Nullable Path directory) {
    List<String> unknown = List.of(String.valueOf(ShellWord.UNKNOWN));
    if (!word.isGlob() || !word.isKnown()) {
      return List.of(word.value());
    } else if (word.pattern().contains("[:")
        || (directory == null && !word.value().startsWith("/"))) {
      return unknown;
    }
    File base =
        word.value().startsWith("/") || directory == null ? new File("/") : directory.toFile();
    List<String> found = List.of("");
    int seen = 0;
    for (String segment : word.pattern().split("/", -1)) {
      ShellWord step = new ShellWord("", segment);
      Glob glob = new Glob(segment);
      List<String> deeper = new ArrayList<>();
      for (String folder : found) {
        if (!step.isGlob()) {
          deeper.add(folder + step.value() + "/");
          continue;
        }
        for (String name :
            Objects.requireNonNullElse(new File(base, folder).list(), new String[0])) {
          if (++seen > MAX_NAMES) {
            return unknown;
          } else if ((segment.startsWith(".") || !name.startsWith(".")) && glob.matches(name)) {
            deeper.add(folder + name + "/");
          }
        }
      }
      found = deeper;
    }
    List<String> matches =
        found.stream()
            .map(path -> path.substring(0, path.length() - 1))
            .filter(path -> new File(base, path).exists())
            .sorted()
            .toList();
    return matches.isEmpty() ? List.of(word.value()) : matches;
  }
}
