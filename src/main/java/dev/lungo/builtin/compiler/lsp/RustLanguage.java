package dev.lungo.builtin.compiler.lsp;

import dev.lungo.platform.process.ProgramPath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rust, through rust-analyzer's own analysis. It does not run {@code cargo check} after an edit,
 * which is slow and cannot see a file's earlier text.
 */
final class RustLanguage implements ServedLanguage {
  /** Unknown names are among its experimental diagnostics. */
  private static final Map<String, Object> OPTIONS =
      Map.of(
          "checkOnSave", false,
          "cachePriming", Map.of("enable", false),
          "diagnostics", Map.of("experimental", Map.of("enable", true)));

  /** A type or a trait could not be worked out. */
  private static final String NOT_INFERRED = "E0282|E0277";

  @Override
  public String name() {
    return "Rust";
  }

  @Override
  public String needs() {
    return "rust-analyzer and a Cargo.lock";
  }

  @Override
  public String languageId(String extension) {
    return extension.equals("rs") ? "rust" : "";
  }

  /** Where there is no lock file, Cargo would have to write one. */
  @Override
  public Optional<Path> root(List<Path> folders) {
    return ServedLanguage.holding(folders, "Cargo.lock").stream().findFirst();
  }

  @Override
  public Stream<ServerProgram> servers(Path root, ProgramPath path) {
    return ServerProgram.of(path.find("rust-analyzer"), OPTIONS);
  }

  @Override
  public boolean isSetup(String name) {
    return name.matches("Cargo\\.(toml|lock)|rust-toolchain(\\.toml)?|build\\.rs");
  }

  /**
   * Its analysis is not rustc's, and one thing that it misses leads to many errors. A macro that
   * was not expanded may define what seems to be missing.
   */
  @Override
  public boolean isCertain(ServerDiagnostic error, CheckedFile file) {
    return error.code().matches("syntax-error|E\\d+")
        && !error.code().matches(NOT_INFERRED)
        && !error.message().contains("{unknown}")
        && !file.has(".*macro.*")
        && file.earlier().stream().allMatch(old -> old.code().matches(NOT_INFERRED));
  }
}
