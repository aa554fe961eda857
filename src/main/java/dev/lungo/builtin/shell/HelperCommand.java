package dev.lungo.builtin.shell;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A program that {@link HelperProcesses} can start.
 *
 * @param words the program and its arguments
 * @param variables what to add to the environment that commands get
 * @param folders the private folders that it may use
 * @param installed files of lungo's own that it must read, such as a jar or lungo's JDK. They are
 *     shown even where the sandbox hides them, so never pass a path that the project names.
 * @param discardsWrites whether it may write in the project, to a layer that is thrown away. Such a
 *     process may not see later edits. Otherwise, and where there are no overlays, the project is
 *     read-only. It shares the commands' loopback, since Gradle asks a daemon over that to release
 *     a lock.
 * @param approved whether it serves a call that has been allowed to run the project's code
 */
public record HelperCommand(
    List<String> words,
    Path directory,
    Map<String, String> variables,
    List<HelperFolder> folders,
    List<Path> installed,
    boolean discardsWrites,
    boolean approved) {

  /** A program for which the project is read-only, and which no call has asked for. */
  public HelperCommand(
      List<String> words,
      Path directory,
      Map<String, String> variables,
      List<HelperFolder> folders,
      List<Path> installed) {
    this(words, directory, variables, folders, installed, false, false);
  }
}
