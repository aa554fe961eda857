package dev.lungo.builtin.compiler.lsp;

import dev.lungo.platform.process.ProgramPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Go, through gopls. */
final class GoLanguage implements ServedLanguage {
  /** These analyzers give only warnings, and would first analyze every dependency. */
  private static final List<String> SLOW_ANALYZERS =
      List.of("printf", "lostcancel", "nilness", "unusedwrite", "deprecated", "gofix", "inline");

  @Override
  public String name() {
    return "Go";
  }

  @Override
  public String needs() {
    return "gopls and a go.mod";
  }

  @Override
  public String languageId(String extension) {
    return extension.equals("go") ? "go" : "";
  }

  @Override
  public Optional<Path> root(List<Path> folders) {
    return ServedLanguage.outermost(ServedLanguage.holding(folders, "go.work", "go.mod"));
  }

  @Override
  public Stream<ServerProgram> servers(Path root, ProgramPath path) {
    Map<String, Object> options =
        Map.of(
            "pullDiagnostics", true,
            "staticcheck", false,
            "analyses",
                SLOW_ANALYZERS.stream().collect(Collectors.toMap(name -> name, name -> false)));
    return ServerProgram.of(path.find("gopls"), options);
  }

  @Override
  public boolean isSetup(String name) {
    return name.matches("go\\.(mod|sum|work)|.*\\.h");
  }

  /** The type checker itself keeps quiet about whatever depends on a package that it lacks. */
  @Override
  public boolean isCertain(ServerDiagnostic error, CheckedFile file) {
    return error.source().matches("compiler|syntax")
        && (file.isInOldCode(error) || !error.code().equals("BrokenImport"));
  }
}
