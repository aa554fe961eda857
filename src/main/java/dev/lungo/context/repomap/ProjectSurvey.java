package dev.lungo.context.repomap;

import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.WorkingTree;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.tree.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One look at a project. One thread reads, and another may at any time describe what has been read
 * so far.
 */
final class ProjectSurvey implements Runnable {
  /** A project with no more files than this has them named in its tree. */
  private static final int FEW_FILES = 20;

  private static final int MAX_LISTED = 300;
  private static final int MAX_NAMES = 4;

  /** The most untracked files and folders to test against the ignore rules. */
  private static final int MAX_TESTED = 100;

  private final Path root;
  private final Map<String, String> environment;
  private volatile String buildTools = "";
  private volatile String head = "";
  private volatile boolean inRepository;
  private volatile @Nullable FolderNode folders;
  private volatile @Nullable Changes changes;

  private record Changes(WorkingTree tree, Set<String> untracked, boolean complete) {}

  ProjectSurvey(Path root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
  }

  @Override
  public void run() {
    try {
      Path top = GitRepository.find(root).orElse(null);
      inRepository = top != null;
      head = top == null ? "no repository" : PlainText.line(WorkingTree.describeHead(top), 120);
      buildTools = BuildTools.describe(root, environment);
      WorkingTree tree = top == null ? null : WorkingTree.of(top, root).orElse(null);
      List<String> paths = new ArrayList<>();
      for (String path : tree == null || tree.tracked().isEmpty() ? topLevel() : tree.tracked()) {
        if (!path.startsWith(".") && !path.contains("/.")) {
          paths.add(path);
        }
      }
      folders = paths.isEmpty() ? null : FolderNode.of(paths);
      changes = tree == null ? null : withUntracked(tree);
    } catch (IOException | RuntimeException unreadable) {
      // The model can do without, and the file tools report the same problem if it matters.
    }
  }

  /**
   * @param treeLength the most characters for the folder tree, or 0 for no tree
   * @param shown whether the model may be told of a path
   */
  String describe(int treeLength, Predicate<String> shown) {
    StringBuilder text = new StringBuilder(buildTools);
    if (!head.isEmpty()) {
      text.append("Git: " + head + (inRepository ? "; " + describeChanges(shown) : "") + ".\n");
    }
    FolderNode tree = folders;
    if (tree != null && treeLength > 0) {
      text.append("Folders (file counts):\n")
          .append(tree.render("./", treeLength, tree.count() <= FEW_FILES, shown));
    }
    return text.toString();
  }

  static List<String> namesIn(File folder) {
    String[] names = folder.list();
    return names == null ? List.of() : List.of(names);
  }

  private String describeChanges(Predicate<String> shown) {
    Changes seen = changes;
    if (seen == null) {
      return "files not checked";
    }
    StringJoiner parts = new StringJoiner("; ").setEmptyValue("no changes seen");
    add(parts, "conflicts", seen.tree().conflicted(), shown);
    add(parts, "modified", seen.tree().modified(), shown);
    add(parts, "deleted", seen.tree().deleted(), shown);
    add(parts, "untracked", seen.untracked(), shown);
    if (seen.tree().mayHaveStaged()) {
      parts.add("probably staged changes");
    }
    return (seen.complete() ? parts : parts.add("not all files checked")).toString();
  }

  private static void add(
      StringJoiner parts, String label, Collection<String> paths, Predicate<String> shown) {
    List<String> names = new ArrayList<>();
    for (String path : paths) {
      if (names.size() < MAX_NAMES && shown.test(path)) {
        names.add(PlainText.line(path, 80));
      }
    }
    if (names.size() < paths.size()) {
      names.add(paths.size() - names.size() + " more");
    }
    if (!paths.isEmpty()) {
      parts.add(label + ": " + String.join(", ", names));
    }
  }

  /** Without git's list of files, only the top folder is listed. */
  private Collection<String> topLevel() {
    List<String> names = namesIn(root.toFile());
    Collection<String> paths = new TreeSet<>();
    for (String name : names.subList(0, Math.min(names.size(), MAX_LISTED))) {
      paths.add(new File(root.toFile(), name).isDirectory() ? name + "/" : name);
    }
    return paths;
  }

  /** As in git's own status, a folder with no tracked file is named and not entered. */
  private Changes withUntracked(WorkingTree tree) {
    Set<String> entered = new HashSet<>(List.of(""));
    for (String path : tree.tracked()) {
      int end = path.lastIndexOf('/');
      while (end > 0 && entered.add(path.substring(0, end + 1))) {
        end = path.lastIndexOf('/', end - 1);
      }
    }
    FileTree ignoreRules = new FileTree(root, environment);
    Set<String> untracked = new TreeSet<>();
    int tested = 0;
    for (String folder : entered) {
      for (String name : namesIn(new File(root.toFile(), folder))) {
        String path = folder + name;
        if (tree.tracked().contains(path) || entered.contains(path + "/") || name.equals(".git")) {
          continue;
        } else if (++tested > MAX_TESTED) {
          return new Changes(tree, untracked, false);
        }
        Path file = root.resolve(path);
        boolean isFolder = file.toFile().isDirectory();
        if (!ignoreRules.ignores(isFolder ? file.resolve("any") : file)
            && (!isFolder || !namesIn(file.toFile()).isEmpty())) {
          untracked.add(isFolder ? path + "/" : path);
        }
      }
    }
    return new Changes(tree, untracked, tree.isComplete());
  }
}
