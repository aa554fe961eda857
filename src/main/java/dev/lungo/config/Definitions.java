package dev.lungo.config;

import dev.lungo.conversation.Notices;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** Finds the Markdown files that define skills, commands and subagents, the project's first. */
public final class Definitions {
  private static final List<String> PROJECT_FOLDERS = List.of(".lungo", ".agents", ".claude");

  private final Directories directories;
  private final Workspace workspace;
  private final Notices notices;

  public Definitions(Directories directories, Workspace workspace, Notices notices) {
    this.directories = directories;
    this.workspace = workspace;
    this.notices = notices;
  }

  /**
   * Reads from disk the definitions of one kind: {@code skills}, {@code commands} or {@code
   * agents}.
   */
  public List<MarkdownDefinition> find(String kind) {
    List<MarkdownDefinition.Location> locations = new ArrayList<>();
    Path home = directories.home();
    Path top = GitRepository.rootOf(workspace.root());
    for (Path folder : new LinkedHashSet<>(List.of(workspace.root(), top))) {
      if (!folder.equals(home)) {
        PROJECT_FOLDERS.forEach(
            name -> locations.add(new MarkdownDefinition.Location(folder.resolve(name), top)));
      }
    }
    for (Path folder :
        List.of(directories.config(), home.resolve(".agents"), home.resolve(".claude"))) {
      locations.add(new MarkdownDefinition.Location(folder, null));
    }
    List<MarkdownDefinition> found =
        new ArrayList<>(MarkdownDefinition.findAll(locations, kind, notices::once));
    found.removeIf(definition -> definition.fromProject() && workspace.isHidden(definition.file()));
    return found;
  }
}
