package dev.lungo.safety.permission;

import dev.lungo.conversation.Mode;
import dev.lungo.safety.permission.PermissionRule.Subject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the concerns about reading or writing one path, whether a tool or a command does it. */
record PathJudge(RuleSet rules, PathClassifier paths) {
  /**
   * {@code allowed} says that a rule allows the tool itself. Nobody is asked about a path that does
   * not exist: the tool's own error helps the model more than a refusal.
   */
  Optional<Concern> read(Path path, boolean allowed) {
    return restriction(Subject.READING, path)
        .or(() -> credential(Subject.READING, path))
        .or(() -> allowed || Files.notExists(path) ? Optional.empty() : outside(path));
  }

  Optional<Concern> edit(Path path, Mode mode, boolean allowed) {
    Optional<Concern> restricted = restriction(Subject.EDITING, path);
    if (mode == Mode.PLAN && !paths.workspace().temporary().isScratch(path)) {
      return Optional.of(Concern.READ_ONLY);
    } else if (restricted.isPresent()) {
      return restricted;
    }
    return protectedFile(path, paths.isConfiguration())
        .or(() -> allowed ? Optional.empty() : editNotAllowed(path, mode));
  }

  /**
   * The concern from a deny or ask rule. An edit reveals a file's contents, so a rule that denies
   * reading also denies editing.
   */
  Optional<Concern> restriction(Subject access, Path path) {
    List<Path> names = List.of(path, paths.workspace().temporary().nameOf(path));
    String verb = access == Subject.READING ? "reading " : "editing ";
    return rules
        .restriction(
            rule ->
                names.stream()
                    .anyMatch(
                        name ->
                            rule.matchesPath(access, name)
                                || (rule.kind() == PermissionRule.Kind.DENY
                                    && rule.matchesPath(Subject.READING, name))))
        .map(rule -> Concern.fromRule(rule, verb + display(path)));
  }

  Optional<Concern> credential(Subject access, Path path) {
    return (access == Subject.READING ? paths.isCredential(path) : paths.isAmongCredentials(path))
        ? dangerous(access, path, "holds credentials or lungo's own files")
        : Optional.empty();
  }

  /** A concern if the path is outside the folders that the model may read. */
  Optional<Concern> outside(Path path) {
    return paths.workspace().isReadable(path)
        ? Optional.empty()
        : ordinary(Subject.READING, path, display(path) + " is outside the workspace");
  }

  /** A concern if the file is protected, so that no mode or wildcard rule allows writing it. */
  Optional<Concern> protectedFile(Path path, Predicate<Path> isConfiguration) {
    if (paths.holdsSecrets(path)) {
      return dangerous(Subject.EDITING, path, "holds secrets");
    } else if (isConfiguration.test(path)) {
      return dangerous(Subject.EDITING, path, "configures git, lungo, a hook or the user's shell");
    }
    return credential(Subject.EDITING, path);
  }

  /** A concern unless the mode or a rule lets the file be written. */
  private Optional<Concern> editNotAllowed(Path path, Mode mode) {
    if (paths.workspace().temporary().isScratch(path)) {
      return Optional.empty();
    } else if (!paths.workspace().contains(path)) {
      return ordinary(Subject.EDITING, path, display(path) + " is outside the workspace");
    }
    return mode.compareTo(Mode.ACCEPT_EDITS) >= 0
        ? Optional.empty()
        : ordinary(Subject.EDITING, path, "the mode is " + mode.label());
  }

  /** A dangerous concern, unless an allow rule names exactly this path. */
  Optional<Concern> dangerous(Subject access, Path path, String predicate) {
    return rules.allow(rule -> rule.namesPath(access, path))
        ? Optional.empty()
        : Optional.of(
            Concern.dangerous(
                display(path) + " " + predicate,
                rule(access, path),
                Grant.file(access, path, paths)));
  }

  Optional<Concern> ordinary(Subject access, Path path, String reason) {
    return rules.allow(rule -> rule.matchesPath(access, path))
        ? Optional.empty()
        : Optional.of(
            Concern.ordinary(reason, rule(access, path), Grant.folder(access, path, paths)));
  }

  private String rule(Subject access, Path path) {
    String shown = display(path).replaceAll("[*?\\[\\\\]", "\\\\$0");
    return (access == Subject.READING ? "Read(" : "Edit(")
        + (path.startsWith(paths.workspace().root()) ? "./" : shown.startsWith("/") ? "/" : "//")
        + shown
        + ")";
  }

  private String display(Path path) {
    return paths.workspace().display(path);
  }
}
