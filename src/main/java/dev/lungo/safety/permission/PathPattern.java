package dev.lungo.safety.permission;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.HostShell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The paths that a rule names, as in a {@code .gitignore}: {@code //} begins an absolute path,
 * {@code ~/} one in the home folder, and the rest are in the workspace. A folder covers its
 * contents.
 */
final class PathPattern {

  /** The folders that the part before the first wildcard may mean. */
  private final List<Path> bases = new ArrayList<>();

  private final @Nullable Glob rest;
  private final boolean exact;

  /**
   * A pattern that {@code restricts}, in a deny or ask rule, matches every path that its author may
   * have meant. A relative one starts at {@code root}.
   */
  PathPattern(String pattern, boolean restricts, PathClassifier paths, Path root) {
    String text = pattern.replaceFirst("(?<=[^/])/$", "");
    int plain = 0;
    while (plain < text.length() && "*?[".indexOf(text.charAt(plain)) < 0) {
      plain += text.charAt(plain) == '\\' ? 2 : 1;
    }
    exact = plain >= text.length();
    if (!text.contains("/") && !List.of("~", ".", "..").contains(text)) {
      rest = new Glob(text);
      bases.addAll(restricts ? fileSystemRoots(paths) : paths.workspace().roots());
      return;
    }
    int cut = exact ? text.length() : text.lastIndexOf('/', plain) + 1;
    String tail = text.substring(cut);
    rest = exact || tail.equals("**") ? null : new Glob("/" + tail);
    String head = text.substring(0, cut).replaceAll("\\\\(.)", "$1");
    if (head.startsWith("//")) {
      boolean drive = HostShell.WINDOWS && head.startsWith(":", 3); // As in //C:/folder.
      add(Path.of(drive ? head.substring(2) : head), true, paths);
    } else if (head.equals("~") || head.startsWith("~/")) {
      add(Path.of(paths.home() + head.substring(1)), true, paths);
    } else {
      add(Path.of(root + "/" + head), restricts, paths);
      if (restricts && (head.length() > 1 ? head.startsWith("/") : text.startsWith("**/"))) {
        add(fileSystemRoots(paths).get(0).resolve(head), true, paths);
      }
    }
  }

  /** On Windows, each drive has its own root. */
  private static List<Path> fileSystemRoots(PathClassifier paths) {
    return paths.workspace().roots().stream()
        .map(root -> Objects.requireNonNull(root.getRoot()))
        .toList();
  }

  /** A link in the workspace, which a command may have made, must not widen what is allowed. */
  private void add(Path base, boolean throughLinks, PathClassifier paths) {
    bases.add(base.normalize());
    if (throughLinks) {
      bases.add(paths.real(base));
    }
  }

  /** Whether it has no wildcard and matches the path itself, not just a folder above it. */
  boolean names(Path path) {
    return exact
        && (rest == null
            ? bases.contains(path)
            : matches(path) && rest.matches(String.valueOf(path.getFileName())));
  }

  boolean matches(Path path) {
    for (Path base : bases) {
      if (path.startsWith(base) && (rest == null || matchesBelow(rest, base, path))) {
        return true;
      }
    }
    return false;
  }

  private static boolean matchesBelow(Glob glob, Path base, Path path) {
    String relative = Workspace.slashed(base.relativize(path));
    for (int end = relative.length(); end > 0; end = relative.lastIndexOf('/', end - 1)) {
      if (glob.matches(relative.substring(0, end))) {
        return true;
      }
    }
    return false;
  }
}
