package dev.lungo.builtin.compiler.lsp;

import dev.lungo.platform.process.ProgramPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Python, through ty or else pyright, which is slower. */
final class PythonLanguage implements ServedLanguage {
  private static final List<String> ENVIRONMENTS = List.of(".venv", "venv");

  /** What fails whenever it runs: syntax, an unknown name, a wrong number or name of arguments. */
  private static final String FAILS =
      "|invalid-syntax|reportUndefinedVariable|unresolved-reference|missing-argument"
          + "|unknown-argument|too-many-positional-arguments|parameter-already-assigned";

  /** A type hint is contradicted. Much code that works is full of these. */
  private static final String MISTYPED =
      "report(Argument|Assignment|Return)Type|invalid-(argument-type|assignment|return-type)";

  /** How both servers word an error that holds for only some members of a union. */
  private static final Pattern ONLY_POSSIBLE =
      Pattern.compile("^(Argument of t|T)ype \"[^\"]* \\| |(found|of type) `[^`]* \\| | in union ");

  /** Attributes are often added at run time, or to a class by its metaclass. */
  private static final Pattern DYNAMIC =
      Pattern.compile("^(Cannot assign to|Unresolved) attribute|^Class `|for class \"type\\[");

  @Override
  public String name() {
    return "Python";
  }

  @Override
  public String needs() {
    return "ty or pyright";
  }

  @Override
  public String languageId(String extension) {
    return extension.equals("py") || extension.equals("pyi") ? "python" : "";
  }

  @Override
  public Optional<Path> root(List<Path> folders) {
    return ServedLanguage.outermost(ServedLanguage.holding(folders, "uv.lock"))
        .or(
            () ->
                ServedLanguage.holding(
                        folders, "pyproject.toml", "pyrightconfig.json", "setup.py", ".venv")
                    .stream()
                    .findFirst())
        .or(() -> ServedLanguage.outermost(folders));
  }

  @Override
  public Stream<ServerProgram> servers(Path root, ProgramPath path) {
    ProgramPath own =
        ServedLanguage.startingWith(
            ENVIRONMENTS.stream().map(name -> root.resolve(name).resolve("bin")), path);
    String python = own.find("python3").map(Path::toString).orElse("");
    Map<String, Object> options = Map.of("pythonPath", python, "autoSearchPaths", true);
    return Stream.concat(
        ServerProgram.of(own.find("ty"), Map.of(), "server"),
        ServerProgram.of(own.find("pyright-langserver"), options, "--stdio"));
  }

  @Override
  public boolean isSetup(String name) {
    return name.matches("pyproject\\.toml|pyrightconfig\\.json|ty\\.toml|site-packages");
  }

  @Override
  public boolean isCertain(ServerDiagnostic error, CheckedFile file) {
    String message = error.message();
    boolean old = file.isInOldCode(error);
    boolean always = !ONLY_POSSIBLE.matcher(message).find();
    return switch (error.code()) {
      case "reportCallIssue" -> !message.startsWith("No overloads");
      // A package that the model imports may be installed somewhere else, unlike a relative one.
      case "reportMissingImports", "unresolved-import" ->
          old
              || message.matches("(?s)[^\"`]*[\"`]\\..*")
              || (file.wasClean() && message.contains(" has no member "));
      case "reportAttributeAccessIssue", "unresolved-attribute", "reportAbstractUsage" ->
          always && (old || (file.wasClean() && !DYNAMIC.matcher(message).find()));
      default -> // Pyright's syntax errors have no code.
          error.code().matches(FAILS)
              || (error.code().matches(MISTYPED) && always && file.wasClean());
    };
  }
}
