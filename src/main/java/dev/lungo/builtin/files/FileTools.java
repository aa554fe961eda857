package dev.lungo.builtin.files;

import dev.lungo.config.Settings;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.document.DependencyJars;
import dev.lungo.platform.document.LibraryClasses;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.provider.Providers;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The tools that read, edit, write and list files. {@link PathResolver} finds what a path names, on
 * disk, in an archive or in a dependency. An edit is planned in full, as the bytes before and
 * after, so that permissions and undo see exactly what will be written; {@link ReadTracker} refuses
 * it if the model has not seen the file as it is now. {@link FileEncodings} chooses how bytes
 * become text. {@link ApplyPatchTool} and {@link ReadManyFilesTool} serve models that were trained
 * with other agents, by calling the other tools. This feature also caps the size of every result.
 */
public final class FileTools implements Feature {
  private final Workspace workspace;
  private final Secrets secrets;
  private final Providers providers;
  private final Path savedOutput;
  private final DependencyJars dependencies;
  private final PathResolver paths;
  private final OutputBudget budget;
  private volatile LibraryClasses.BuildJars buildJars =
      turn -> new LibraryClasses.ClassPath(List.of(), "");

  public FileTools(Settings settings, Workspace workspace, Providers providers, Secrets secrets) {
    this.workspace = workspace;
    this.secrets = secrets;
    this.providers = providers;
    Path home = settings.directories().home();
    savedOutput = settings.directories().cache().resolve("output");
    dependencies = new DependencyJars(home, settings.environment());
    paths =
        new PathResolver(
            workspace,
            new FileTree(workspace, settings.environment()),
            dependencies,
            new LibraryClasses(workspace, turn -> buildJars.get(turn)));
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
            "Read a file: text, image, PDF (offset is a page), docx, xlsx, notebook or x.jar!/path.",
            ReadFileTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ReadFileTool(paths, budget, mask)));
    toolbox.add(
        Tool.of(
            "edit_file",
            "Replace old_text, which must occur once, with new_text.",
            EditFileTool.Args.class,
            new EditFileTool(workspace, paths, placeholders)));
    toolbox.add(
        Tool.of(
            "write_file",
            "Create a file, or overwrite one you have read whole.",
            WriteFileTool.Args.class,
            new WriteFileTool(workspace, paths, placeholders)));
    toolbox.add(
        Tool.of(
            "list_files",
            "List a folder, 2 levels deep unless given a glob or depth.",
            ListFilesTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ListFilesTool(paths, budget)));
    toolbox.addUnlisted(
        Tool.of(
            "read_many_files",
            "Read several files.",
            ReadManyFilesTool.Args.class,
            new ReadManyFilesTool(budget)));
    Tool patch =
        Tool.of(
            "apply_patch",
            "Add, update, move or delete files with a patch from *** Begin Patch to *** End Patch.",
            ApplyPatchTool.Args.class,
            new ApplyPatchTool(workspace));
    toolbox.addUnlisted(patch, () -> ApplyPatchTool.isKnownTo(providers.model().name()));
  }

  /** Says where to look for a library's class that is asked for by name, besides the JDK. */
  public void findClassesIn(LibraryClasses.BuildJars jars) {
    buildJars = jars;
  }

  public PathResolver paths() {
    return paths;
  }

  /** The files that a call's {@code path} and globs stand for. */
  public FileSelection select(
      @Nullable String path, @Nullable String glob, @Nullable List<String> exclude)
      throws ToolException, IOException {
    return FileSelection.of(paths, path, glob, exclude);
  }

  public OutputBudget budget() {
    return budget;
  }

  /** Cuts any result that is too long, and then notes which files it shows whole. */
  public Interceptor outputCap() {
    return new PrintedFiles(new OutputCap(budget, workspace.saved()));
  }
}
