package dev.lungo.platform.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The user's own git, with hooks switched off: making a worktree must run none of the project's.
 */
public record Git(Map<String, String> environment) {

  /** What git printed, on both streams, and whether it succeeded. */
  public record Result(boolean ok, String text) {}

  public Result run(Path folder, String... arguments) {
    List<String> words =
        new ArrayList<>(
            List.of("env", "git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"));
    words.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    builder.environment().keySet().removeAll(Set.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
    try {
      Process git = builder.redirectErrorStream(true).start();
      git.getOutputStream().close();
      String text = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
      int status = git.onExit().join().exitValue();
      return new Result(status == 0, status == 127 ? "git is not installed" : text);
    } catch (IOException failure) {
      return new Result(false, ErrorMessages.describe(failure));
    }
  }
}
