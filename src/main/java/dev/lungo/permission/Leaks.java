package dev.lungo.permission;

import dev.lungo.workspace.Repository;
import java.nio.file.Path;
import java.util.Optional;

/** Works out how secrets could get away by a command that does not name their file. */
record Leaks(Places places, GitStatus status, Conditions conditions) {
  /** Follows the part's own text. {@code trusted} says that a rule allows this very program. */
  Optional<String> of(Part part, boolean trusted) {
    if (!places.secrets().exist()) {
      return Optional.empty();
    }
    boolean socket =
        part.command().redirects().stream()
            .anyMatch(to -> to.file().value().matches("(?s)/dev/(tcp|udp)/.*"));
    if (conditions.online() && (socket || (!trusted && Programs.uploads(part)))) {
      return Optional.of("sends data away, and the workspace holds secrets");
    }
    return part.program().equals("git") ? staged(GitCommand.of(part)) : Optional.empty();
  }

  private Optional<String> staged(GitCommand git) {
    boolean all = git.arguments().has("A", "--all") || git.arguments().all().contains(".");
    if (!git.verb().equals("add") || !all) {
      return Optional.empty();
    }
    Path top = Repository.rootOf(places.workspace().root());
    return status.lines().stream()
        .filter(line -> line.startsWith("?? "))
        .map(line -> line.substring(3))
        .filter(name -> places.secrets().areIn(top.resolve(name)))
        .findFirst()
        .map(name -> "would stage " + name + ", which holds secrets");
  }
}
