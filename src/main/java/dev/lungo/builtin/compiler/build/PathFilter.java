package dev.lungo.builtin.compiler.build;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.util.List;

/** Includes and excludes in Ant's patterns. Without includes, every path is included. */
public record PathFilter(List<String> includes, List<String> excludes) {
  public static final PathFilter ALL = new PathFilter(List.of(), List.of());

  /** Whether a path below the root passes. */
  public boolean accepts(Path relative) {
    String path = Workspace.slashed(relative);
    return (includes.isEmpty() || anyMatches(includes, path)) && !anyMatches(excludes, path);
  }

  private static boolean anyMatches(List<String> patterns, String path) {
    for (String pattern : patterns) {
      String slashed = pattern.strip().replace('\\', '/').replace("[", "\\[");
      String whole = slashed.endsWith("/") ? slashed + "**" : slashed;
      if (new Glob(whole.startsWith("/") ? whole : "/" + whole).matches(path)) {
        return true;
      }
    }
    return false;
  }
}
