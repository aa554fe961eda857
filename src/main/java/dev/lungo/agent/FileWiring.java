package dev.lungo.agent;

import dev.lungo.config.Directories;
import dev.lungo.document.Dependencies;
import dev.lungo.tool.Interceptor;
import dev.lungo.tools.Budget;
import dev.lungo.tools.FileTools;
import dev.lungo.tools.OutputCap;
import dev.lungo.tools.Places;
import dev.lungo.workspace.FileTree;
import dev.lungo.workspace.Workspace;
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

    Dependencies dependencies = new Dependencies(directories.home(), environment);
    dependencies.folders().forEach(workspace::allowReading);
    FileTree tree = new FileTree(workspace.root(), environment);
    Places places = new Places(workspace, tree, directories.home(), dependencies);
    Budget budget = new Budget(() -> provider.model().contextWindow());
    FileTools.all(workspace, places, budget, parts::mask).forEach(parts.toolbox::add);
    parts.intercept(Interceptor.Stage.CAP, new OutputCap(budget, workspace.saved()));
  }
}
