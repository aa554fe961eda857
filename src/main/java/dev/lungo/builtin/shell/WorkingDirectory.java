package dev.lungo.builtin.shell;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a conversation's next command starts. It never leaves the workspace. */
final class WorkingDirectory {
  private static final String FIRST_CD =
      "(?:\\s*(?:set|export) [^;&\n]*+(?:;|&&|\n)){0,5}"
          + "\\s*\\(?\\s*(?:cd|pushd) +(?:\"([^\"$`\\\\]+)\"|'([^']+)'|([^\\s\"'$`\\\\;&|)]+))(?=[\\s;&|)]|$)";

  private final Workspace workspace;
  private volatile Path current;

  /** The command that moved to the current folder. */
  private volatile Effect.@Nullable Run lastMove;

  WorkingDirectory(Workspace workspace) {
    this.workspace = workspace;
    this.current = workspace.root();
  }

  /**
   * Where a command starts. Many models expect each command to start in the root, and repeat their
   * {@code cd web}. So if a command begins with a {@code cd} that would fail here and works from a
   * folder above, it starts there. If it repeats the {@code cd web && …} that led here, it starts
   * where that did, even if there is a {@code web/web}.
   */
  Path startOf(String command) throws ToolException, IOException {
    Path here = get();
    String target = here.equals(workspace.root()) ? "" : firstTarget(command);
    Effect.Run move = lastMove;
    if (target.isEmpty() || target.matches("[-/~].*|\\.\\..*")) {
      return here;
    } else if (move != null
        && hasSeveralParts(command)
        && hasSeveralParts(move.command())
        && target.equals(firstTarget(move.command()))
        && move.directory().resolve(target).normalize().equals(here)) {
      return move.directory();
    }
    for (Path from = here; from != null && workspace.contains(from); from = from.getParent()) {
      if (new File(from.toFile(), target).isDirectory()) {
        return from;
      }
    }
    return here;
  }

  private static boolean hasSeveralParts(String command) {
    return command.strip().split("[;&\n]", 2).length > 1;
  }

  /** The folder of the {@code cd} with which a command begins; empty if there is none. */
  private static String firstTarget(String command) {
    Matcher cd = Pattern.compile(FIRST_CD).matcher(command);
    return cd.lookingAt() ? cd.group(cd.group(1) != null ? 1 : cd.group(2) != null ? 2 : 3) : "";
  }

  /**
   * Throws once if the folder was deleted, since a command meant for it must not run in another.
   */
  Path get() throws ToolException, IOException {
    if (Files.isDirectory(current)) {
      return current.toRealPath();
    } else if (!Files.isDirectory(workspace.root())) {
      throw new ToolException("Not run: the workspace " + workspace.root() + " no longer exists.");
    }
    String gone = name();
    current = workspace.root();
    throw new ToolException(
        "Not run: the working directory " + gone + " is gone. Now in " + name() + ".");
  }

  /**
   * Moves to the folder in which a command's shell ended. A note names it, unless it was and still
   * is the root.
   */
  ToolOutput follow(Effect.Run run, String reported, ToolOutput output) throws IOException {
    Path before = current;
    if (!reported.isEmpty()) {
      Path end = new File(reported).isDirectory() ? Path.of(reported).toRealPath() : null;
      if (end == null || !workspace.contains(end)) {
        return output.withNote("[cd lasts only within the workspace: still in " + name() + ".]");
      }
      lastMove = end.equals(run.directory()) ? lastMove : run;
      current = end;
    }
    boolean atRoot = current.equals(workspace.root());
    if (current.equals(before)) {
      return atRoot ? output : output.withNote("[In " + name() + ".]");
    }
    return output.withNote(
        "[In " + name() + (atRoot ? ".]" : "; file tools still start at the root.]"));
  }

  private String name() {
    return current.equals(workspace.root()) ? "the workspace's root" : workspace.display(current);
  }
}
