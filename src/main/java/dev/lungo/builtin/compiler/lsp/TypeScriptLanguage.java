package dev.lungo.builtin.compiler.lsp;

import dev.lungo.platform.process.ProgramPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** TypeScript, through the server in TypeScript 7 or else typescript-language-server. */
final class TypeScriptLanguage implements ServedLanguage {
  /** A module, its types, or the globals of Node.js or a test runner are not installed. */
  private static final String NOT_INSTALLED =
      "2307|2792|2882|2688|2580|2591|2582|2593|2867|2868|2875|7016|7026";

  /** Of those, the ones after which other global names are missing too. */
  private static final String NO_GLOBALS = "2582|2593";

  /**
   * What is an error whatever is installed or configured: syntax, a missing export, and a wrong
   * number of arguments.
   */
  private static final String ALWAYS = "1[01]\\d\\d|2551|2305|2724|2459|2554|2555";

  private static final String UNKNOWN_NAME = "2304|2552";

  /** A stylesheet or an image is a module only through the types of a bundler. */
  private static final String MISSING_FILE =
      "Cannot find module '\\.\\.?/(.*/)?[^./']*(\\.[cm]?[jt]sx?)?'.*";

  @Override
  public String name() {
    return "TypeScript";
  }

  @Override
  public String needs() {
    return "TypeScript 7 or typescript-language-server, and a tsconfig.json";
  }

  @Override
  public String languageId(String extension) {
    return switch (extension) {
      case "ts", "mts", "cts" -> "typescript";
      case "tsx" -> "typescriptreact";
      case "js", "mjs", "cjs" -> "javascript";
      case "jsx" -> "javascriptreact";
      default -> "";
    };
  }

  /** With no configuration, nobody knows which globals and which syntax there are. */
  @Override
  public Optional<Path> root(List<Path> folders) {
    return ServedLanguage.holding(folders, "tsconfig.json", "jsconfig.json").isEmpty()
        ? Optional.empty()
        : ServedLanguage.outermost(
            ServedLanguage.holding(folders, "package.json", "tsconfig.json", "jsconfig.json"));
  }

  /** A project with an older TypeScript of its own is best judged by that. */
  @Override
  public Stream<ServerProgram> servers(Path root, ProgramPath path) {
    ProgramPath own =
        ServedLanguage.startingWith(Stream.of(root.resolve("node_modules/.bin")), path);
    Map<String, Object> options =
        Map.of(
            "disableAutomaticTypingAcquisition",
            true,
            "tsserver",
            Map.of("useSyntaxServer", "never"));
    return Stream.of(
            builtIn(own),
            ServerProgram.of(own.find("typescript-language-server"), options, "--stdio"),
            builtIn(path))
        .flatMap(found -> found)
        .distinct();
  }

  private static Stream<ServerProgram> builtIn(ProgramPath path) {
    Optional<Path> program =
        path.find("tsc").filter(TypeScriptLanguage::hasServer).or(() -> path.find("tsgo"));
    return ServerProgram.of(
        program, Map.of("disableAutomaticTypeAcquisition", true), "--lsp", "--stdio");
  }

  /** Up to version 6, the package has tsserver, which does not speak the protocol. */
  private static boolean hasServer(Path tsc) {
    try {
      return !Files.exists(tsc.toRealPath().resolveSibling("tsserver"));
    } catch (IOException gone) {
      return false;
    }
  }

  /** Any JSON file can be imported. */
  @Override
  public boolean isSetup(String name) {
    return name.matches(".*\\.json|pnpm-lock\\.yaml|yarn\\.lock|node_modules");
  }

  @Override
  public boolean isCertain(ServerDiagnostic error, CheckedFile file) {
    String code = error.code();
    if (code.matches(NOT_INSTALLED)) {
      return file.isInOldCode(error) || error.message().matches(MISSING_FILE);
    } else if (code.matches("8\\d{3}")) {
      return false; // JavaScript with Flow's types.
    }
    boolean installed =
        Files.exists(file.root().resolve("node_modules"))
            || !Files.exists(file.root().resolve("package.json"));
    return code.matches(ALWAYS)
        || (code.matches(UNKNOWN_NAME) && !file.has(NO_GLOBALS))
        || file.isInOldCode(error)
        || (installed && file.earlier().isEmpty() && !file.has(NOT_INSTALLED));
  }
}
