package dev.lungo.builtin.compiler.javac;

import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.shell.HelperFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The outcome of bringing classes up to date. Until it is closed, nothing rewrites them.
 *
 * @param errors if there are any, the classes are incomplete and must not be run
 * @param folders for the {@code output} of each source set that was compiled, lungo's own folder
 *     with its classes and what annotation processors wrote beside them. It has no resources.
 * @param home its output holds those folders. The project's code could have left links there.
 */
public record CompiledClasses(
    List<CompileError> errors, Map<Path, Path> folders, HelperFolder home, Runnable release)
    implements AutoCloseable {
  @Override
  public void close() {
    release.run();
  }
}
