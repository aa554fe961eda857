package dev.lungo.safety.permission;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Detects a command that could leak secrets without naming their file, such as an upload or {@code
 * git add .}.
 */
record SecretLeaks(PathClassifier paths, GitFacts gitFacts, RunConditions conditions) {
  private static final String ANY = "{any}";

  /**
   * Describes the leak, in words that follow the part's text in a message. {@code programAllowed}
   * says that an allow rule names this program.
   */
  Optional<String> of(CommandPart part, boolean programAllowed) {
    if (!paths.secrets().exist()) {
      return Optional.empty();
    }
    boolean socket =
        part.command().redirects().stream()
            .anyMatch(to -> to.file().value().matches("(?s)/dev/(tcp|udp)/.*"));
    if (conditions.online() && (socket || (!programAllowed && KnownPrograms.uploads(part)))) {
      return Optional.of("sends data away, and the workspace holds secrets");
    }
    return part.program().equals("git") ? staged(part, GitCommand.of(part)) : Optional.empty();
  }

  private Optional<String> staged(CommandPart part, GitCommand git) {
    ProgramArguments arguments = git.arguments();
    if (!git.subcommand().matches("add|stage") || arguments.has("nu", "--dry-run", "--update")) {
      return Optional.empty();
    }
    Path top = GitRepository.rootOf(paths.workspace().root());
    List<String> specs = arguments.operands();
    boolean all = specs.isEmpty() && arguments.has("A", "--all", "--pathspec-from-file");
    return gitFacts.untracked(arguments.has("f", "--force")).stream()
        .filter(name -> part.path(top + "/" + name).filter(paths.secrets()::areIn).isPresent())
        .filter(
            name ->
                all
                    || specs.stream()
                        .anyMatch(spec -> pathspecMatches(part, spec, top.resolve(name))))
        .findFirst()
        .map(name -> "would stage " + name + ", which holds secrets");
  }

  /** Whether a git pathspec may match the file. In a pathspec, a star also matches slashes. */
  private boolean pathspecMatches(CommandPart part, String spec, Path file) {
    Optional<Path> folder = part.path(GitCommand.of(part).folder()).map(paths::real);
    if (folder.isEmpty()
        || !ProgramArguments.isKnown(spec)
        || spec.matches("(?s):.*|.*[\\[\\\\].*")) {
      return true;
    }
    // Windows paths cannot contain stars, so a placeholder is used while the path is resolved.
    String plain = spec.replaceAll("[*?]+", ANY);
    return part.path(plain.startsWith("/") ? plain : folder.get() + "/" + plain)
        .map(path -> Pattern.quote(Workspace.slashed(paths.real(path))).replace(ANY, "\\E.*\\Q"))
        .map(pattern -> Workspace.slashed(file).matches("(?s)" + pattern + "(/.*)?"))
        .orElse(true);
  }
}
