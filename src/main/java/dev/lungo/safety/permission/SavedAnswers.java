package dev.lungo.safety.permission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Directories;
import dev.lungo.config.SettingsFile;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Effect.Reach;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.permission.Concern.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the user's answers of "always", and the rules that they add with {@code /permissions}. Each
 * is a small file in lungo's data folder, named by a hash of its contents and never changed. So two
 * lungos need no lock, and each learns of the other's changes by listing two folders.
 */
final class SavedAnswers {
  private static final int VERSION = 1;

  private final Path folder;
  private final PathClassifier paths;
  private final RuleSet rules;
  private final Notices notices;
  private final List<Entry> unsaved = new ArrayList<>();

  /** The files that were last listed. One that cannot be used has no entry. */
  private Map<Path, Optional<Entry>> files = Map.of();

  private volatile List<Entry> entries = List.of();
  private @Nullable Path project;

  /** Where an answer applies. */
  enum Scope {
    SESSION("this session"),
    PROJECT("this project"),
    ALL_PROJECTS("all projects");

    final String label;

    Scope(String label) {
      this.label = label;
    }

    /** Empty for an answer that does not last. */
    static Optional<Scope> of(Approval approval) {
      return switch (approval.kind()) {
        case ALWAYS -> Optional.of(SESSION);
        case ALWAYS_IN_PROJECT -> Optional.of(PROJECT);
        case ALWAYS_EVERYWHERE -> Optional.of(ALL_PROJECTS);
        case ONCE, DENY, UNATTENDED -> Optional.empty();
      };
    }
  }

  /**
   * An answer or a rule.
   *
   * @param file null if it lasts only for the session
   * @param grant {@link Grant#NONE} for a rule
   * @param severity that of the concern which the answer was for
   */
  record Entry(
      Scope scope,
      @Nullable Path file,
      Grant grant,
      Severity severity,
      @Nullable PermissionRule rule) {
    String label() {
      return rule == null
          ? "always " + grant.label()
          : "%-6s %s".formatted(rule.kind().label(), rule);
    }
  }

  /** The saved rules are kept up to date in {@code rules}. */
  SavedAnswers(Directories directories, PathClassifier paths, RuleSet rules, Notices notices) {
    this.folder = directories.data().resolve("permissions");
    this.paths = paths;
    this.rules = rules;
    this.notices = notices;
  }

  /** Everything that applies here, as of the last {@link #refresh}. */
  List<Entry> entries() {
    return entries;
  }

  /** Whether an answer covers the concern. One for a milder concern does not. */
  boolean settle(Concern concern) {
    for (Entry entry : entries) {
      if (concern.severity().compareTo(entry.severity()) <= 0
          && entry.grant().covers(concern.grant())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the file is among those of any project's answers. */
  boolean areIn(Path file) {
    return paths.isCredential(file) && file.startsWith(paths.real(folder));
  }

  void add(Scope scope, Grant grant, Severity severity) {
    ObjectNode values =
        Json.object()
            .put("version", VERSION)
            .put("kind", stored(grant.kind()))
            .put("subject", grant.subject())
            .put("reach", stored(grant.reach()))
            .put("severity", stored(severity));
    save(new Entry(scope, null, grant, severity, null), values);
  }

  /**
   * Adds a rule. A project's rule means the same paths in each of its subfolders.
   *
   * @throws UsageException if the text is not a rule
   */
  void addRule(Scope scope, PermissionRule.Kind kind, String text) {
    Path top = ProjectRoot.checkout(paths);
    ObjectNode values =
        Json.object()
            .put("version", VERSION)
            .put("kind", stored(kind))
            .put("rule", text.strip())
            .put("folder", Workspace.slashed(top.relativize(paths.workspace().root())));
    if (scope != Scope.PROJECT) {
      values.remove("folder");
    }
    save(entry(scope, null, values), values);
  }

  synchronized void remove(Entry entry) throws IOException {
    unsaved.remove(entry);
    if (entry.file() != null) {
      Files.deleteIfExists(entry.file());
    }
    publish(listFiles());
  }

  /** Takes in what this or another lungo has saved or removed. */
  synchronized void refresh() {
    Map<Path, Optional<Entry>> listed = listFiles();
    if (!listed.keySet().equals(files.keySet())) {
      publish(listed);
    }
  }

  private synchronized void save(Entry entry, ObjectNode values) {
    try {
      if (entry.scope() == Scope.SESSION) {
        unsaved.add(entry);
      } else {
        String text = Json.write(values) + "\n";
        String name = HexFormat.of().formatHex(Sha256.of(text.getBytes(UTF_8)), 0, 12) + ".json";
        PrivateFiles.write(folderOf(entry.scope()).resolve(name), text);
      }
    } catch (IOException failure) {
      notices.accept(
          "It lasts only for this session, because it could not be saved: "
              + ErrorMessages.describe(failure));
      unsaved.add(new Entry(Scope.SESSION, null, entry.grant(), entry.severity(), entry.rule()));
    }
    publish(listFiles());
  }

  private Map<Path, Optional<Entry>> listFiles() {
    if (!folder.toFile().exists()) {
      return Map.of();
    }
    Map<Path, Optional<Entry>> listed = new HashMap<>();
    for (Scope scope : List.of(Scope.PROJECT, Scope.ALL_PROJECTS)) {
      Path own = folderOf(scope);
      for (String name : Objects.requireNonNullElse(own.toFile().list(), new String[0])) {
        if (name.endsWith(".json")) {
          Path file = own.resolve(name);
          Optional<Entry> known = files.getOrDefault(file, Optional.empty());
          listed.put(file, known.isPresent() ? known : read(scope, file));
        }
      }
    }
    return listed;
  }

  private void publish(Map<Path, Optional<Entry>> listed) {
    files = listed;
    List<Entry> all = new ArrayList<>(unsaved);
    List<PermissionRule> saved = new ArrayList<>();
    for (Optional<Entry> entry : listed.values()) {
      if (entry.isPresent()) {
        all.add(entry.get());
      }
    }
    for (Entry entry : all) {
      if (entry.rule() != null) {
        saved.add(entry.rule());
      }
    }
    entries = List.copyOf(all);
    rules.setSaved(saved);
  }

  private Optional<Entry> read(Scope scope, Path file) {
    try {
      ObjectNode values = SettingsFile.read(file);
      // Another lungo may have removed it since it was listed.
      return values.isEmpty() ? Optional.empty() : Optional.of(entry(scope, file, values));
    } catch (UsageException | IllegalArgumentException unusable) {
      String cause =
          unusable instanceof UsageException
              ? String.valueOf(unusable.getMessage())
              : file + " is damaged. Delete it.";
      notices.once("A saved permission is not used: " + cause);
      return Optional.empty();
    }
  }

  private Entry entry(Scope scope, @Nullable Path file, ObjectNode values) {
    if (values.has("rule")) {
      Path base =
          values.has("folder")
              ? ProjectRoot.checkout(paths).resolve(values.path("folder").asText())
              : paths.workspace().root();
      PermissionRule rule =
          new PermissionRule(
              PermissionRule.Kind.valueOf(constant(values, "kind")),
              values.path("rule").asText(),
              scope.label,
              paths,
              base);
      return new Entry(scope, file, Grant.NONE, Severity.ORDINARY, rule);
    }
    Grant grant =
        new Grant(
            Grant.Kind.valueOf(constant(values, "kind")),
            values.path("subject").asText(),
            Reach.valueOf(constant(values, "reach")));
    return new Entry(scope, file, grant, Severity.valueOf(constant(values, "severity")), null);
  }

  private Path folderOf(Scope scope) {
    if (project == null) {
      project = folder.resolve(Directories.nameFor(ProjectRoot.of(paths)));
    }
    return scope == Scope.PROJECT ? project : folder.resolve("all");
  }

  private static String stored(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String constant(ObjectNode values, String field) {
    return values.path(field).asText().toUpperCase(Locale.ROOT);
  }
}
