package dev.lungo.safety.permission;

import dev.lungo.conversation.Effect.Reach;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.Checkouts;
import dev.lungo.safety.permission.PermissionRule.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * What an answer of "always" allows. It is narrower than a rule: a command that was allowed in the
 * sandbox is not allowed outside it. The names of the kinds and the subjects are a stored format.
 *
 * @param reach how much access a command may have; {@code SANDBOX} for everything else
 */
record Grant(Kind kind, String subject, Reach reach) {
  /** "Always" is not offered. */
  static final Grant NONE = of(Kind.OTHER, "");

  static final Grant NO_SANDBOX =
      of(Kind.OTHER, "running commands without a sandbox (undo still covers the workspace)");

  /** What the subject is. */
  enum Kind {
    /** One command line. */
    COMMAND,
    /** A program and its subcommand, with any arguments: {@code git commit}. */
    SUBCOMMAND,
    /** A build tool and its goals, with any options and in any order: {@code mvn clean test}. */
    GOALS,
    /** A path, which begins with {@code ./} in the project, and ends with a slash for a folder. */
    READ,
    EDIT,
    /** What would stand in a {@code Network} rule. */
    HOST,
    /** A tool's name, a space and the target of its effect. */
    TOOL,
    /** Anything else, in the words that the user is shown. */
    OTHER
  }

  static Grant of(Kind kind, String subject) {
    return new Grant(kind, subject, Reach.SANDBOX);
  }

  /** This path and no other. */
  static Grant file(Subject access, Path path, PathClassifier paths) {
    return of(access == Subject.READING ? Kind.READ : Kind.EDIT, name(path, paths));
  }

  /**
   * The path's folder, or its whole repository if it is outside the workspace. The home folder and
   * those above it are too much, so there it is only the path itself.
   */
  static Grant folder(Subject access, Path path, PathClassifier paths) {
    Path own = Files.isDirectory(path) ? path : Objects.requireNonNullElse(path.getParent(), path);
    Path folder =
        paths.workspace().contains(path)
            ? own
            : Checkouts.topOf(own).filter(top -> !paths.home().startsWith(top)).orElse(own);
    Grant file = file(access, path, paths);
    return paths.home().startsWith(folder) || folder.getParent() == null
        ? file
        : of(file.kind(), name(folder, paths).replaceFirst("/?$", "/"));
  }

  /** A path in the project is relative, so that it means the same in each of its worktrees. */
  private static String name(Path path, PathClassifier paths) {
    Path top = ProjectRoot.checkout(paths);
    return path.startsWith(top)
        ? "./" + Workspace.slashed(top.relativize(path))
        : Workspace.slashed(path);
  }

  /** Whether it is about the machine and not the project, so that one answer should do for all. */
  boolean suitsAllProjects() {
    return equals(NO_SANDBOX) || equals(of(Kind.HOST, HostPattern.REGISTRIES));
  }

  boolean covers(Grant needed) {
    boolean sameKind = kind == needed.kind || (kind == Kind.EDIT && needed.kind == Kind.READ);
    return sameKind
        && !subject.isEmpty()
        && reach.compareTo(needed.reach) >= 0
        && switch (kind) {
          case READ, EDIT ->
              isFolder() ? needed.subject.startsWith(subject) : needed.subject.equals(subject);
          case GOALS ->
              words().get(0).equals(needed.words().get(0)) && words().containsAll(needed.words());
          default -> subject.equals(needed.subject);
        };
  }

  /** Completes "always allow …". It is empty for {@link #NONE}. */
  String label() {
    String where =
        switch (reach) {
          case SANDBOX -> "";
          case NETWORK -> ", with the network";
          case HOST -> ", outside the sandbox";
        };
    return switch (kind) {
      case COMMAND -> "`" + subject + "`" + where;
      case SUBCOMMAND -> "`" + subject + "` with any arguments" + where;
      case GOALS -> "`" + subject + "` with any options" + where;
      case READ -> "reading " + pathLabel();
      case EDIT -> (subject.startsWith("./") ? "editing " : "reading and editing ") + pathLabel();
      case HOST ->
          "connecting to "
              + (subject.equals(HostPattern.REGISTRIES) ? "package registries" : subject);
      case TOOL -> toolLabel(words().get(0), subject.substring(subject.indexOf(' ') + 1));
      case OTHER -> subject;
    };
  }

  private boolean isFolder() {
    return subject.endsWith("/") && subject.length() > 1;
  }

  private String pathLabel() {
    String path = subject.replaceFirst("^\\./", "");
    if (path.isEmpty()) {
      return "the project's files";
    }
    return isFolder() ? "files in " + path : path;
  }

  private static String toolLabel(String tool, String target) {
    if (tool.startsWith("mcp__")) {
      return "the MCP tool " + tool.substring("mcp__".length()).replaceFirst("__", "/");
    } else if (target.startsWith("domain:")) {
      return "fetching pages from " + target.substring("domain:".length());
    } else if (tool.equals("job") && target.startsWith("share:")) {
      return "your browser to reach a job's port " + target.substring("share:".length());
    } else if (tool.equals("remember")) {
      return "remembering facts for all projects";
    } else if (tool.equals("undo")) {
      return "changes that undo has no room for";
    }
    return target.isEmpty() ? tool : tool + " (" + target.replaceFirst(":", " ") + ")";
  }

  private List<String> words() {
    return List.of(subject.split(" "));
  }
}
