package dev.lungo.context.repomap;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.WorkingTree;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Toolbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the model in the first request what it would otherwise spend its first steps on: the
 * toolchains and the test command ({@link BuildTools}), the branch and the uncommitted files
 * ({@link GitSummary}), and the folder tree ({@link FolderNode}). A background thread reads these
 * from files while lungo starts. It runs no program, and its work is bounded however large the
 * project is. The {@code outline} tool gives the declarations of a file or folder on request.
 */
public final class RepoMap implements Feature {
  private static final int DEFAULT_TOKENS = 100;

  /** A project with no more files than this has them named in its tree. */
  private static final int FEW_FILES = 30;

  private static final int MAX_LISTED = 300;

  /** On a slow disk, the request goes with what has been read by then. */
  private static final long MAX_WAIT_MILLIS = 500;

  /** An older survey is made again, since the user may have gone on working before the prompt. */
  private static final long MAX_AGE_MILLIS = 1000;

  /** By default it is on, except in a home directory or a folder above it. */
  private static final Key<Optional<Boolean>> ENABLED =
      Key.optional("repoMap.enabled", SettingValue::isTrue).needsNoTrust();

  private static final Key<Optional<Integer>> TOKENS =
      Key.optional("repoMap.tokens", SettingValue::count).needsNoTrust();
  public static final List<Key<?>> KEYS = List.of(ENABLED, TOKENS);

  private final Workspace workspace;
  private final Map<String, String> environment;
  private final OutlineTool outline;
  private final int treeTokens;
  private @Nullable Survey prepared;

  /** One look at the project, whose text grows as the thread reads. */
  private final class Survey {
    final long begun = System.nanoTime();
    volatile String text = "";
    final Thread thread = BackgroundThreads.run("survey", this::read);

    private void read() {
      Path root = workspace.root();
      Path top = GitRepository.find(root).orElse(null);
      String tools = BuildTools.describe(root, environment);
      String head =
          top == null ? "no repository" : PlainText.line(WorkingTree.describeHead(top), 120);
      text = tools + "Git: " + head + ".\n";
      try {
        WorkingTree tree = top == null ? null : WorkingTree.of(top, root).orElse(null);
        if (top != null) {
          String changes =
              tree == null
                  ? "files not checked"
                  : GitSummary.of(tree, workspace, new FileTree(root, environment));
          text = tools + "Git: " + head + "; " + changes + ".\n";
        }
        if (treeTokens > 0) {
          text =
              text
                  + folders(tree == null || tree.tracked().isEmpty() ? topLevel() : tree.tracked());
        }
      } catch (IOException | RuntimeException unreadable) {
        // The model can do without, and the file tools report the same problem if it matters.
      }
    }
  }

  public RepoMap(Settings settings, Workspace workspace, Parsers parsers) {
    this.workspace = workspace;
    environment = settings.environment();
    outline = new OutlineTool(workspace, parsers, environment);
    boolean enabled =
        settings.get(ENABLED).orElse(!settings.directories().home().startsWith(workspace.root()));
    treeTokens = enabled ? settings.get(TOKENS).orElse(DEFAULT_TOKENS) : 0;
  }

  @Override
  public synchronized void start(Toolbox toolbox) {
    toolbox.defer(outline.tool(), "outline");
    prepared = new Survey();
  }

  @Override
  public synchronized String promptText() {
    Survey survey = prepared;
    prepared = null;
    if (survey == null
        || System.nanoTime() - survey.begun > TimeUnit.MILLISECONDS.toNanos(MAX_AGE_MILLIS)) {
      survey = new Survey();
    }
    try {
      survey.thread.join(MAX_WAIT_MILLIS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return survey.text;
  }

  static List<String> namesIn(File folder) {
    String[] names = folder.list();
    return names == null ? List.of() : List.of(names);
  }

  /** Whether the model may be told of this path, which is given from the workspace's root. */
  static boolean isVisible(String path, Workspace workspace) {
    try {
      return !workspace.isHidden(workspace.root().resolve(path));
    } catch (InvalidPathException notInThisLocale) {
      return false;
    }
  }

  /** Without git's list of files, only the top folder is listed. */
  private Collection<String> topLevel() {
    File root = workspace.root().toFile();
    List<String> names = namesIn(root);
    Collection<String> paths = new TreeSet<>();
    for (String name : names.subList(0, Math.min(names.size(), MAX_LISTED))) {
      paths.add(new File(root, name).isDirectory() ? name + "/" : name);
    }
    return paths;
  }

  private String folders(Collection<String> all) {
    boolean withFiles = all.size() <= FEW_FILES;
    Map<String, Boolean> visible = new HashMap<>();
    List<String> paths = new ArrayList<>();
    for (String path : all) {
      String shown = withFiles ? path : path.substring(0, path.lastIndexOf('/') + 1);
      if (!path.startsWith(".")
          && !path.contains("/.")
          && visible.computeIfAbsent(shown, each -> isVisible(each, workspace))) {
        paths.add(path);
      }
    }
    return paths.isEmpty()
        ? ""
        : "Folders (file counts):\n"
            + FolderNode.render(
                paths,
                TokenEstimate.toLength(treeTokens),
                withFiles,
                path -> path.isEmpty() ? "./" : path);
  }
}
