package dev.lungo.builtin.files;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.files.GlobArgument;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files that a listing or a search is about: a path, and globs to include and to exclude.
 *
 * @param included none means every file
 * @param excluded negated globs
 */
public record FileSelection(
    PathResolver.ResolvedPath top, List<GlobArgument> included, List<GlobArgument> excluded) {

  /** Models also write a glob as the path, several globs in one, and "undefined" for no path. */
  static FileSelection of(
      PathResolver paths,
      @Nullable String path,
      @Nullable String glob,
      @Nullable List<String> exclude)
      throws ToolException, IOException {
    PathResolver.ResolvedPath top = paths.resolve(path);
    String globs = Objects.requireNonNullElse(glob, "");
    if (path != null && top.inside() == null && !Files.exists(top.file())) {
      int star = path.indexOf('*');
      if (path.matches("null|undefined|None")) {
        top = paths.resolve(".");
      } else if (star >= 0 && globs.isBlank()) {
        int slash = path.lastIndexOf('/', Math.min(star, (path + "{").indexOf('{')));
        top = paths.resolve(path.substring(0, slash + 1));
        globs = "./" + path.substring(slash + 1);
      }
    }

    List<String> patterns = new ArrayList<>(globs.lines().toList());
    if (patterns.size() == 1 && globs.contains(" ") && !globs.contains(", ")) {
      List<String> words = List.of(globs.strip().split(" +"));
      if (words.stream().allMatch(word -> word.contains("*") || word.startsWith("!"))) {
        patterns = new ArrayList<>(words);
      }
    }
    for (String pattern : Objects.requireNonNullElse(exclude, List.<String>of())) {
      patterns.add("!" + pattern);
    }
    List<GlobArgument> included = new ArrayList<>();
    List<GlobArgument> excluded = new ArrayList<>();
    for (String pattern : patterns) {
      if (!pattern.isBlank() && !pattern.equals("!")) {
        (pattern.startsWith("!") ? excluded : included)
            .add(GlobArgument.of(pattern, top.file(), top.name()));
      }
    }
    return new FileSelection(top, included, excluded);
  }

  static FileSelection all(PathResolver.ResolvedPath top) {
    return new FileSelection(top, List.of(), List.of());
  }

  public boolean hasGlobs() {
    return !included.isEmpty() || !excluded.isEmpty();
  }

  public boolean matches(String relative) {
    for (GlobArgument glob : included) {
      if (glob.matches(relative)) {
        return !excludes(relative);
      }
    }
    return included.isEmpty() && !excludes(relative);
  }

  /** Whether a folder and everything in it can be skipped. */
  public boolean excludes(String relative) {
    for (GlobArgument glob : excluded) {
      if (glob.excludes(relative)) {
        return true;
      }
    }
    return false;
  }
}
