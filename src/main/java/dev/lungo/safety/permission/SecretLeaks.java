package dev.lungo.safety.permission;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Works out how secrets could get away by a command that does not name their file. */
record SecretLeaks(PathClassifier places, GitStatus status, RunConditions conditions) {
  private static final String ANY = "{any}";

  /** Follows the part's own text. {@code trusted} says that a rule allows this very program. */
  Optional<String> of(CommandPart part, boolean trusted) {
    if (!places.secrets().exist()) {
      return Optional.empty();
    }
    boolean socket =
        part.command().redirects().stream()
            .anyMatch(to -> to.file().value().matches("(?s)/dev/(tcp|udp)/.*"));
    if (conditions.online() && (socket || (!trusted && KnownPrograms.uploads(part)))) {
      return Optional.of("sends data away, and the workspace holds secrets");
    }
    return part.program().equals("git") ? staged(part, GitCommand.of(part)) : Optional.empty();
  }

  private Optional<String> staged(CommandPart part, GitCommand git) {
    ProgramArguments arguments = git.arguments();
    if (!git.verb().matches("add|stage") || arguments.has("nu", "--dry-run", "--update")) {
      return Optional.empty();
    }
    Path top = GitRepository.rootOf(places.workspace().root());
    List<String> specs = arguments.operands();
    boolean all = specs.isEmpty() && arguments.has("A", "--all", "--pathspec-from-file");
    return status.untracked(arguments.has("f", "--force")).stream()
        .filter(name -> part.path(top + "/" + name).filter(places.secrets()::areIn).isPresent())
        .filter(
            name -> all || specs.stream().anyMatch(spec -> covers(part, spec, top.resolve(name))))
        .findFirst()
        .map(name -> "would stage " + name + ", which holds secrets");
  }

  /** Whether one of git's path patterns may take in the file. Its stars match slashes too. */
  private boolean covers(CommandPart part, String spec, Path file) {
    Optional<Path> folder = part.path(GitCommand.of(part).folder()).map(places::real);
    if (folder.isEmpty()
        || !ProgramArguments.isKnown(spec)
        || spec.matches("(?s):.*|.*[\\[\\\\].*")) {
      return true;
    }
    // Windows has no paths with stars in them, so a word stands in while the path is resolved.
    String plain = spec.replaceAll("[*?]+", ANY);
    return part.path(plain.startsWith("/") ? plain : folder.get() + "/" + plain)
        .map(path -> Pattern.quote(Workspace.slashed(places.real(path))).replace(ANY, "\\E.*\\Q"))
        .map(pattern -> Workspace.slashed(file).matches("(?s)" + pattern + "(/.*)?"))
        .orElse(true);
  }
}
