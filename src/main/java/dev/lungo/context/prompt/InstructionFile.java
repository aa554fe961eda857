package dev.lungo.context.prompt;

import java.nio.file.Path;
import java.util.List;

/**
 * A file of instructions for the model.
 *
 * @param text with the files that it imports
 * @param fromUser whether it is the user's own, for all projects
 * @param paths for a rule that is sent only once a matching file is touched, its globs
 * @param base the folder from which those globs start
 * @param imports the files whose text it includes, at any depth
 */
public record InstructionFile(
    Path file, String text, boolean fromUser, List<String> paths, Path base, List<Import> imports) {
  /** A file that {@code parent} names as {@code @path}. */
  public record Import(Path file, Path parent) {}

  InstructionFile withText(String other) {
    return new InstructionFile(file, other, fromUser, paths, base, imports);
  }
}
