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
 * lungos need no lock, and each learns of the other's changes by listing its folders.
 */
final class SavedAnswers {
  private static final int VERSION = 1;
  private static final String ANSWERS = "answers";
  private static final String RULES = "rules";

  private final Path folder;
  private final PathClassifier paths;
  private final RuleSet rules;
  private final Notices notices;
  private final List<Entry> unsaved = new ArrayList<>();

  private Map<Path, Entry> files = Map.of();
  private volatile List<Entry> entries = List.of();
  private @Nullable String project;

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

  /**
   * Reads the files now if any rule is saved, since a rule can hide a file from the first request.
   * Answers can wait for the first call.
   */
  void loadRules() {
    if (folder.resolve(RULES).toFile().exists()) {
      refresh();
    }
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
    ObjectNode values = Json.object().put("kind", stored(kind)).put("rule", text.strip());
    if (scope == Scope.PROJECT) {
      Path subfolder = ProjectRoot.checkout(paths).relativize(paths.workspace().root());
      values.put("folder", Workspace.slashed(subfolder));
    }
    save(entry(scope, null, values), values);
  }

  /** Keeps the answers that last for the session. */
  synchronized void continueFrom(SavedAnswers earlier) {
    unsaved.addAll(earlier.unsaved);
    refresh();
  }

  synchronized void remove(Entry entry) throws IOException {
    unsaved.remove(entry);
    if (entry.file() != null) {
      Files.deleteIfExists(entry.file());
    }
    refresh();
  }

  /** Takes in what this or another lungo has saved or removed. */
  synchronized void refresh() {
    files = readFiles();
    List<Entry> all = new ArrayList<>(unsaved);
    all.addAll(files.values());
    if (!all.equals(entries)) {
      entries = List.copyOf(all);
      rules.setSaved(all.stream().map(Entry::rule).filter(Objects::nonNull).toList());
    }
  }

  private synchronized void save(Entry entry, ObjectNode values) {
    try {
      if (entry.scope() == Scope.SESSION) {
        unsaved.add(entry);
      } else {
        boolean allows = entry.rule() == null || entry.rule().kind() == PermissionRule.Kind.ALLOW;
        if (allows && entry.scope() == Scope.PROJECT) {
          values.put("origin", ProjectRoot.origin(paths));
        }
        String text = Json.write(values.put("version", VERSION)) + "\n";
        String name = HexFormat.of().formatHex(Sha256.of(text.getBytes(UTF_8)), 0, 12) + ".json";
        Path own = folderOf(entry.rule() == null ? ANSWERS : RULES, entry.scope());
        PrivateFiles.write(own.resolve(name), text);
      }
    } catch (IOException failure) {
      notices.accept(
          "It lasts only for this session, because it could not be saved: "
              + ErrorMessages.describe(failure));
      unsaved.add(new Entry(Scope.SESSION, null, entry.grant(), entry.severity(), entry.rule()));
    }
    refresh();
  }

  /** A file never changes, so one that is already in use is not read again. */
  private Map<Path, Entry> readFiles() {
    Map<Path, Entry> found = new HashMap<>();
    for (String kind : folder.toFile().exists() ? List.of(ANSWERS, RULES) : List.<String>of()) {
      for (Scope scope : List.of(Scope.PROJECT, Scope.ALL_PROJECTS)) {
        Path own = folderOf(kind, scope);
        for (String name : Objects.requireNonNullElse(own.toFile().list(), new String[0])) {
          Path file = own.resolve(name);
          Entry entry = files.containsKey(file) ? files.get(file) : read(scope, file);
          if (entry != null) {
            found.put(file, entry);
          }
        }
      }
    }
    return found;
  }

  /** Null if the file is not in use. It is then left as it is. */
  private @Nullable Entry read(Scope scope, Path file) {
    if (!file.toString().endsWith(".json")) {
      return null;
    }
    try {
      ObjectNode values = SettingsFile.read(file);
      String origin = values.path("origin").asText();
      return origin.isEmpty() || origin.equals(ProjectRoot.origin(paths))
          ? entry(scope, file, values)
          : null;
    } catch (UsageException | IllegalArgumentException unusable) {
      String cause = String.valueOf(unusable.getMessage());
      if (file.toFile().exists()) { // Another lungo may have removed it since it was listed.
        notices.once(
            "A saved permission is not used: "
                + (cause.contains(file.toString()) ? cause : file + " is damaged. Delete it."));
      }
      return null;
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

  private Path folderOf(String kind, Scope scope) {
    if (project == null) {
      project = Directories.nameFor(ProjectRoot.of(paths));
    }
    return folder.resolve(kind).resolve(scope == Scope.PROJECT ? project : "all");
  }

  private static String stored(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String constant(ObjectNode values, String field) {
    return values.path(field).asText().toUpperCase(Locale.ROOT);
  }
}
