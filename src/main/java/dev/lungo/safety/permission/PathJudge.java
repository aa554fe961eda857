package dev.lungo.safety.permission;

import dev.lungo.conversation.Mode;
import dev.lungo.safety.permission.PermissionRule.Subject;
import java.nio.file.Path;
import java.util.Optional;

/** Weighs the reading and writing of files, by a tool or by a command. */
final class PathJudge {
  private final RuleSet rules;
  private final PathClassifier places;

  PathJudge(RuleSet rules, PathClassifier places) {
    this.rules = rules;
    this.places = places;
  }

  /** {@code allowed} says that a rule allows the tool itself. */
  Optional<Concern> read(Path path, boolean allowed) {
    return restriction(Subject.READING, path)
        .or(() -> credential(Subject.READING, path))
        .or(() -> allowed ? Optional.empty() : outside(path));
  }

  Optional<Concern> edit(Path path, Mode mode, boolean allowed) {
    Optional<Concern> ruled = restriction(Subject.EDITING, path);
    if (mode == Mode.PLAN) {
      return Optional.of(Concern.READ_ONLY);
    } else if (ruled.isPresent()) {
      return ruled;
    }
    return guarded(path).or(() -> allowed ? Optional.empty() : unlicensed(path, mode));
  }

  /** What a deny or ask rule says. An edit shows what a file holds, so rules on reading count. */
  Optional<Concern> restriction(Subject access, Path path) {
    return rules
        .restriction(
            rule ->
                rule.matchesPath(access, path)
                    || (rule.kind() == PermissionRule.Kind.DENY
                        && rule.matchesPath(Subject.READING, path)))
        .map(rule -> Concern.of(rule, verb(access) + "ing " + display(path)));
  }

  Optional<Concern> credential(Subject access, Path path) {
    return places.isCredential(path)
        ? grave(access, path, "holds credentials or lungo's own files")
        : Optional.empty();
  }

  /** A concern unless the file may be read where it lies. */
  Optional<Concern> outside(Path path) {
    return places.workspace().isReadable(path)
        ? Optional.empty()
        : ordinary(Subject.READING, path, display(path) + " is outside the workspace");
  }

  /** A concern if no broad rule or mode is leave to write the file. */
  Optional<Concern> guarded(Path path) {
    if (places.secrets().areIn(path)) {
      return grave(Subject.EDITING, path, "holds secrets");
    } else if (places.isConfiguration(path)) {
      return grave(Subject.EDITING, path, "configures git, lungo, a hook or the user's shell");
    }
    return credential(Subject.EDITING, path);
  }

  /** A concern unless the mode or a rule lets the file be written. */
  Optional<Concern> unlicensed(Path path, Mode mode) {
    if (!places.workspace().contains(path)) {
      return ordinary(Subject.EDITING, path, display(path) + " is outside the workspace");
    }
    return mode.compareTo(Mode.ACCEPT_EDITS) >= 0
        ? Optional.empty()
        : ordinary(
            Subject.EDITING, path, "it changes " + display(path) + " in " + mode.label() + " mode");
  }

  /** A concern that only a rule naming this very path settles. */
  Optional<Concern> grave(Subject access, Path path, String predicate) {
    return rules.allow(rule -> rule.namesPath(access, path))
        ? Optional.empty()
        : Optional.of(
            Concern.grave(
                display(path) + " " + predicate, rule(access, path), always(access, path)));
  }

  Optional<Concern> ordinary(Subject access, Path path, String reason) {
    return rules.allow(rule -> rule.matchesPath(access, path))
        ? Optional.empty()
        : Optional.of(Concern.ordinary(reason, rule(access, path), always(access, path)));
  }

  private String always(Subject access, Path path) {
    return verb(access) + "ing " + display(path);
  }

  private String rule(Subject access, Path path) {
    String shown = display(path).replaceAll("[*?\\[\\\\]", "\\\\$0");
    return (access == Subject.READING ? "Read(" : "Edit(")
        + (path.startsWith(places.workspace().root()) ? "./" : shown.startsWith("/") ? "/" : "//")
        + shown
        + ")";
  }

  private static String verb(Subject access) {
    return access == Subject.READING ? "read" : "edit";
  }

  private String display(Path path) {
    return places.workspace().display(path);
  }
}
