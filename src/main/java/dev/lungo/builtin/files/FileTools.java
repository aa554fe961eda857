package dev.lungo.builtin.files;

import dev.lungo.config.Settings;
import dev.lungo.platform.document.DependencyJars;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.provider.Providers;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * The tools that read, edit, write and list files. {@link PathResolver} finds what a path names, on
 * disk, in an archive or in a dependency. An edit is planned in full, as the bytes before and
 * after, so that permissions and undo see exactly what will be written; {@link ReadTracker} refuses
 * it if the model has not seen the file as it is now. {@link FileEncodings} chooses how bytes
 * become text. This feature also caps the size of every tool's result.
 */
public final class FileTools implements Feature {
  private final Workspace workspace;
  private final Secrets secrets;
  private final Path savedOutput;
  private final DependencyJars dependencies;
  private final PathResolver paths;
  private final OutputBudget budget;

  public FileTools(Settings settings, Workspace workspace, Providers providers, Secrets secrets) {
    this.workspace = workspace;
    this.secrets = secrets;
    Path home = settings.directories().home();
    savedOutput = settings.directories().cache().resolve("output");
    dependencies = new DependencyJars(home, settings.environment());
    paths =
        new PathResolver(
            workspace, new FileTree(workspace.root(), settings.environment()), home, dependencies);
    budget = new OutputBudget(() -> providers.model().contextWindow());
  }

  @Override
  public void start(Toolbox toolbox) {
    workspace.saved().keepIn(savedOutput);
    dependencies.folders().forEach(workspace::allowReading);
    // The tools mask a line before they cut it, since half a secret would not be recognised.
    UnaryOperator<String> mask = secrets::mask;
    Placeholders placeholders = new Placeholders(secrets);
    toolbox.add(
        Tool.of(
            "read_file",
            "Read numbered lines of a file. Also images, PDFs (offset is a page), docx, xlsx, notebooks, and"
                + " x.jar!/path or group:artifact:version!/path, which can be listed and searched"
                + " too.",
            ReadFileTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ReadFileTool(paths, budget, mask)));
    toolbox.add(
        Tool.of(
            "edit_file",
            "Replace old_text, which must match exactly one place, with new_text.",
            EditFileTool.Args.class,
            new EditFileTool(workspace, paths, placeholders)));
    toolbox.add(
        Tool.of(
            "write_file",
            "Create a file, or overwrite one that you have read whole.",
            WriteFileTool.Args.class,
            new WriteFileTool(workspace, paths, placeholders)));
    toolbox.add(
        Tool.of(
            "list_files",
            "List a folder, 2 levels deep unless given a glob or depth.",
            ListFilesTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ListFilesTool(paths, budget)));
  }

  public PathResolver paths() {
    return paths;
  }

  public OutputBudget budget() {
    return budget;
  }

  /** Cuts any result that is too long, and saves the whole for the model to read. */
  public Interceptor outputCap() {
    return new OutputCap(budget, workspace.saved());
  }

  @Override
  public void close() {
    workspace.saved().close();
  }
}
