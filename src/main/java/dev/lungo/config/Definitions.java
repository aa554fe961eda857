package dev.lungo.config;

import dev.lungo.conversation.Notices;
import dev.lungo.platform.files.Workspace;
import java.nio.file.Path;
import java.util.List;

/**
 * Finds the Markdown files that define skills, commands and subagents: the project's first, then
 * the user's, those of the folders added with {@code --add-dir}, and those of plugins.
 */
public final class Definitions {
  private final Settings settings;
  private final Workspace workspace;
  private final Notices notices;

  public Definitions(Settings settings, Workspace workspace, Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.notices = notices;
  }

  /**
   * Reads from disk the definitions of one kind: {@code skills}, {@code commands} or {@code
   * agents}.
   */
  public List<MarkdownDefinition> find(String kind) {
    Directories own = settings.directories();
    var search = new DefinitionSearch(kind, notices::once).upFrom(workspace.root(), own.home());
    search.inOwn(own.config());
    search.inOwn(own.home().resolve(".agents"));
    search.inOwn(settings.claude().folder());
    for (SettingValue added : settings.get(GeneralKeys.ADD_DIRS)) {
      Path folder = own.resolve(workspace.root(), added.text()).normalize();
      if (added.source() == SettingValue.Source.FLAG && !folder.equals(own.home())) {
        search.inProject(folder, folder);
      }
    }
    for (Plugin plugin : settings.plugins()) {
      search.inPlugin(plugin);
    }
    return visible(search);
  }

  /** The definitions that one folder below the workspace's root has for itself. */
  public List<MarkdownDefinition> findIn(Path folder, String kind) {
    return visible(new DefinitionSearch(kind, notices::once).inProject(folder, workspace.root()));
  }

  private List<MarkdownDefinition> visible(DefinitionSearch search) {
    List<MarkdownDefinition> found = search.found();
    found.removeIf(definition -> definition.fromProject() && workspace.isHidden(definition.file()));
    return found;
  }
}
