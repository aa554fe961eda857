package dev.lungo.platform.files;

import dev.lungo.conversation.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files that a list of globs names below a folder, as in the {@code paths} of a rule. */
public final class PathGlobs {
  private final Path base;
  private final List<Glob> included = new ArrayList<>();
  private final List<Glob> excluded = new ArrayList<>();

  /** A pattern may have {@code {a,b}} choices, and a leading {@code !} to leave files out. */
  public PathGlobs(Path base, List<String> patterns) {
    this.base = base;
    for (String pattern : patterns) {
      boolean negated = pattern.startsWith("!");
      for (String choice : choices(pattern.substring(negated ? 1 : 0))) {
        String plain = choice.startsWith("./") ? choice.substring(1) : choice;
        (negated ? excluded : included)
            .add(Glob.orRealPath(plain.endsWith("/") ? plain + "**" : plain));
      }
    }
  }

  /** A pattern that matches a folder also matches everything in it. */
  public boolean matches(Path file) {
    if (included.isEmpty() || !file.startsWith(base)) {
      return false;
    }
    String relative = Workspace.slashed(base.relativize(file));
    return anyMatches(included, relative) && !anyMatches(excluded, relative);
  }

  private static boolean anyMatches(List<Glob> globs, String relative) {
    for (int end = relative.length(); end > 0; end = relative.lastIndexOf('/', end - 1)) {
      for (Glob glob : globs) {
        if (glob.matches(relative.substring(0, end))) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<String> choices(String pattern) {
    try {
      return GlobArgument.expand(List.of(pattern));
    } catch (ToolException tooMany) {
      return List.of(pattern);
    }
  }
}
