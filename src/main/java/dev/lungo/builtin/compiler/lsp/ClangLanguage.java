package dev.lungo.builtin.compiler.lsp;

import dev.lungo.platform.process.ProgramPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** C and C++, through clangd. Without the build's own flags its errors mean nothing. */
final class ClangLanguage implements ServedLanguage {
  @Override
  public String name() {
    return "C and C++";
  }

  @Override
  public String needs() {
    return "clangd and a compile_commands.json";
  }

  @Override
  public String languageId(String extension) {
    return switch (extension) {
      case "c" -> "c";
      case "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp", "def" -> "cpp";
      default -> "";
    };
  }

  /** These are the places where clangd itself looks. */
  @Override
  public Optional<Path> root(List<Path> folders) {
    return ServedLanguage.outermost(
        ServedLanguage.holding(
            folders, "compile_commands.json", "build/compile_commands.json", "compile_flags.txt"));
  }

  /**
   * The index would be written into the project. By default clangd also reads headers only from
   * disk, and first answers from their old text.
   */
  @Override
  public Stream<ServerProgram> servers(Path root, ProgramPath path) {
    return ServerProgram.of(
        path.find("clangd"),
        Map.of(),
        "--background-index=false",
        "--clang-tidy=false",
        "--use-dirty-headers",
        "--async-preamble=false",
        "--log=error");
  }

  @Override
  public boolean isSetup(String name) {
    return name.matches("compile_commands\\.json|compile_flags\\.txt|\\.clangd");
  }

  /**
   * The build may generate a missing header. A file that had errors before may be for another
   * platform, or be a header that needs others before it.
   */
  @Override
  public boolean isCertain(ServerDiagnostic error, CheckedFile file) {
    return !isAboutFlags(error)
        && !file.has("pp_file_not_found")
        && file.earlier().stream().allMatch(ClangLanguage::isAboutFlags);
  }

  @Override
  public String wording(ServerDiagnostic error) {
    return error.message().replaceFirst("(?s)( \\(fix(es)? available\\))?(\n\n.*)?$", "");
  }

  /** Clang may not know a flag of the project's compiler, and -Werror means more to it. */
  private static boolean isAboutFlags(ServerDiagnostic error) {
    return error.code().matches("(drv_|fatal_|-W(?!implicit-function)).*");
  }

  @Override
  public boolean affectsOthers(Path file) {
    return !file.toString().matches(".*\\.c\\w*");
  }
}
