package dev.lungo.agent;

import dev.lungo.builtin.files.FileTools;
import dev.lungo.builtin.files.OutputBudget;
import dev.lungo.builtin.files.OutputCap;
import dev.lungo.builtin.files.PathResolver;
import dev.lungo.config.Directories;
import dev.lungo.platform.document.DependencyJars;
import dev.lungo.platform.files.FileTree;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Interceptor;
import java.util.Map;

/** The file tools, and the cap on every tool's output. */
final class FileWiring {
  private FileWiring() {}

  static void plug(Parts parts, ProviderWiring provider) {
    Workspace workspace = parts.workspace;
    Directories directories = parts.settings.directories();
    Map<String, String> environment = parts.settings.environment();
    workspace.saved().keepIn(directories.cache().resolve("output"));
    parts.onClose(workspace.saved()::close);

    DependencyJars dependencies = new DependencyJars(directories.home(), environment);
    dependencies.folders().forEach(workspace::allowReading);
    FileTree tree = new FileTree(workspace.root(), environment);
    PathResolver places = new PathResolver(workspace, tree, directories.home(), dependencies);
    OutputBudget budget = new OutputBudget(() -> provider.model().contextWindow());
    FileTools.all(workspace, places, budget, parts::mask).forEach(parts.toolbox::add);
    parts.intercept(Interceptor.Stage.CAP, new OutputCap(budget, workspace.saved()));
  }
}
