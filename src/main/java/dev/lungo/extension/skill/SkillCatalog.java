package dev.lungo.extension.skill;

import dev.lungo.config.Definitions;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Plugin;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Transcript;
import dev.lungo.platform.files.PathGlobs;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The skills and custom commands that exist, and who may use each. */
final class SkillCatalog {
  /** The values of {@code skillOverrides}, from the most visible to the least. */
  private static final List<String> OVERRIDES =
      List.of("on", "name-only", "user-invocable-only", "off");

  private static final int MAX_DESCRIPTION = 1536;

  private final Settings settings;
  private final Workspace workspace;
  private final Definitions definitions;
  private final Map<String, MarkdownDefinition> skills = new ConcurrentSkipListMap<>();
  private final Set<Path> searched = ConcurrentHashMap.newKeySet();

  /** The skills of subfolders, each with its folder. */
  private final Map<String, Path> nested = new ConcurrentHashMap<>();

  /** The skills that one conversation has been told of when it touched a file. */
  private static final class Suggested {
    final Set<String> names = ConcurrentHashMap.newKeySet();
  }

  SkillCatalog(Settings settings, Workspace workspace, Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.definitions = new Definitions(settings, workspace, notices);
  }

  void load() {
    skills.keySet().retainAll(nested.keySet());
    for (MarkdownDefinition skill : definitions.find("skills")) {
      skills.put(skill.name(), skill);
      workspace.allowReading(skill.file().resolveSibling(""));
    }
    for (Plugin plugin : settings.plugins()) {
      workspace.allowReading(plugin.root());
    }
  }

  List<MarkdownDefinition> skills() {
    return List.copyOf(skills.values());
  }

  /** The skills, and then the commands, which are read from disk each time. */
  List<MarkdownDefinition> all() {
    List<MarkdownDefinition> all = new ArrayList<>(skills.values());
    all.addAll(definitions.find("commands"));
    return all;
  }

  /** By its whole name or, for a plugin's, also without the prefix. */
  Optional<MarkdownDefinition> find(String name) {
    List<MarkdownDefinition> all = skills.containsKey(name) ? skills() : all();
    return all.stream()
        .filter(one -> one.name().equals(name))
        .findFirst()
        .or(() -> all.stream().filter(one -> shortName(one).equals(name)).findFirst());
  }

  static String shortName(MarkdownDefinition definition) {
    return definition
        .name()
        .substring(definition.plugin() == null ? 0 : definition.name().indexOf(':') + 1);
  }

  boolean isSkill(MarkdownDefinition definition) {
    return definition.equals(skills.get(definition.name()));
  }

  /** Whether it is in a subfolder, where the model can write it and trust does not reach. */
  boolean isNested(MarkdownDefinition definition) {
    return nested.containsKey(definition.name());
  }

  boolean isForUser(MarkdownDefinition definition) {
    return definition.content().flag("user-invocable", true) && !override(definition).equals("off");
  }

  boolean isForModel(MarkdownDefinition definition) {
    return !definition.content().flag("disable-model-invocation", false)
        && OVERRIDES.indexOf(override(definition)) < 2;
  }

  /** Whether every request names it. A skill for certain files is named when one is touched. */
  boolean isListed(MarkdownDefinition skill) {
    return isForModel(skill) && skill.content().text("paths").isEmpty() && !isNested(skill);
  }

  /** Its name and what the model is told of it, in at most about {@code max} characters. */
  String line(MarkdownDefinition skill, int max) {
    String about = skill.description() + " " + skill.content().text("when-to-use");
    return override(skill).equals("name-only")
        ? skill.name()
        : skill.name() + ": " + PlainText.line(about, Math.min(max, MAX_DESCRIPTION));
  }

  /**
   * The skills that fit a file of the workspace, and that this conversation has not been told of.
   */
  List<MarkdownDefinition> newlyFitting(Path file, Transcript conversation) {
    Path folder = workspace.root();
    for (Path name : workspace.root().relativize(file)) {
      folder = folder.resolve(name);
      if (name.toString().equals("node_modules") || !folder.toFile().isDirectory()) {
        break;
      } else if (!folder.equals(workspace.root()) && searched.add(folder)) {
        addNested(folder);
      }
    }
    List<MarkdownDefinition> fitting = new ArrayList<>();
    for (MarkdownDefinition skill : skills.values()) {
      if (isForModel(skill)
          && !isListed(skill)
          && fits(skill, file)
          && conversation.state(Suggested.class, Suggested::new).names.add(skill.name())) {
        fitting.add(skill);
      }
    }
    return fitting;
  }

  private boolean fits(MarkdownDefinition skill, Path file) {
    Path base = nested.getOrDefault(skill.name(), workspace.root());
    List<String> paths = skill.content().list("paths");
    return paths.isEmpty() ? file.startsWith(base) : new PathGlobs(base, paths).matches(file);
  }

  /** If the name is taken, the folder goes before it, as in {@code apps/web:deploy}. */
  private void addNested(Path folder) {
    for (MarkdownDefinition skill : definitions.findIn(folder, "skills")) {
      String name =
          (find(skill.name()).isPresent() ? workspace.display(folder) + ":" : "") + skill.name();
      nested.put(name, folder);
      skills.put(name, new MarkdownDefinition(name, skill.file(), skill.content(), true, null));
    }
  }

  /** The strictest that any source gives, so that a project cannot bring a skill back. */
  private String override(MarkdownDefinition definition) {
    int strictest = 0;
    for (SettingValue table : settings.get(Skills.OVERRIDES)) {
      strictest =
          Math.max(strictest, OVERRIDES.indexOf(table.json().path(definition.name()).asText()));
    }
    return OVERRIDES.get(strictest);
  }
}
