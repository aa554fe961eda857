package dev.lungo.builtin.compiler.lsp;

import dev.lungo.platform.process.ProgramPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What differs from one language to the next: its projects, its servers, and what to believe. */
interface ServedLanguage {
  /** As people call it. */
  String name();

  /** What a user must have for it to be checked. */
  String needs();

  /** The protocol's id for a file's language; empty if the file is in another language. */
  String languageId(String extension);

  default String idOf(Path file) {
    String name = file.toString();
    return languageId(name.substring(name.lastIndexOf('.') + 1));
  }

  /**
   * The root of a file's project; empty if the file cannot be checked.
   *
   * @param folders those that hold the file, from the nearest up to the workspace
   */
  Optional<Path> root(List<Path> folders);

  /** The servers that are installed for a project, the preferred one first. */
  Stream<ServerProgram> servers(Path root, ProgramPath path);

  /** Whether a file or folder of this name sets up a project. A server restarts if one changes. */
  boolean isSetup(String name);

  /** Whether a new error is real, and does not come from a gap in what the server knows. */
  boolean isCertain(ServerDiagnostic error, CheckedFile file);

  /** An error's text for the model. */
  default String wording(ServerDiagnostic error) {
    return error.message();
  }

  /** Whether a change to this file can cause errors in others. */
  default boolean affectsOthers(Path file) {
    return true;
  }

  /** Those of the folders that hold a file of one of these names, in the same order. */
  static List<Path> holding(List<Path> folders, String... names) {
    return folders.stream()
        .filter(folder -> Stream.of(names).anyMatch(name -> Files.exists(folder.resolve(name))))
        .toList();
  }

  static Optional<Path> outermost(List<Path> folders) {
    return folders.stream().reduce((inner, outer) -> outer);
  }

  /** A path that has some folders of the project before those of {@code path}. */
  static ProgramPath startingWith(Stream<Path> own, ProgramPath path) {
    return new ProgramPath(
        Stream.concat(own.map(Path::toString), path.folders().stream()).toList());
  }
}
