package dev.lungo.context.repomap;

import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.git.WorkingTree;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.tree.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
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

  private static final Duration GIT_LIMIT = Duration.ofMillis(500);
  private static final String NO_REPOSITORY = "no repository";
  private static final int MAX_LISTED = 300;
  private static final int MAX_NAMES = 4;

  /** The most untracked files and folders to test against the ignore rules. */
  private static final int MAX_TESTED = 100;

  private final Path root;
  private final Map<String, String> environment;
  private volatile @Nullable BuildTools buildTools;
  private volatile String head = "";
  private volatile @Nullable FolderNode folders;

  /** The lines of {@code git status --porcelain}, or null if they are not known. */
  private volatile @Nullable List<String> changes;

  ProjectSurvey(Path root, Map<String, String> environment) {
    this.root = root;
    this.environment = environment;
  }

  @Override
  public void run() {
    try {
      Path top = GitRepository.find(root).orElse(null);
      WorkingTree tree = top == null ? null : new WorkingTree(top, root);
      head = tree == null ? NO_REPOSITORY : PlainText.line(tree.describeHead(), 120);
      buildTools = new BuildTools(root, top, environment);
      List<String> seen = tree == null ? null : tree.compareWithIndex().orElse(null);
      List<String> paths = new ArrayList<>();
      for (String path : tree == null || tree.tracked().isEmpty() ? topLevel() : tree.tracked()) {
        if (!path.startsWith(".") && !path.contains("/.")) {
          paths.add(path);
        }
      }
      folders = paths.isEmpty() ? null : FolderNode.of(paths);
      if (tree != null) {
        changes =
            seen != null && addUntracked(tree.tracked(), seen)
                ? seen
                : tree.askGit(new Git(root, environment), GIT_LIMIT).orElse(null);
      }
    } catch (IOException | RuntimeException unreadable) {
      // The model can do without, and the file tools report the same problem if it matters.
    }
  }

  /**
   * @param treeLength the most characters for the folder tree, or 0 for no tree
   * @param shown whether the model may be told of a path
   */
  String describe(int treeLength, Predicate<String> shown) {
    BuildTools tools = buildTools;
    StringBuilder text = new StringBuilder(tools == null ? "" : tools.describe(shown));
    if (!head.isEmpty()) {
      text.append(
          "Git: "
              + head
              + (head.equals(NO_REPOSITORY) ? "" : "; " + describeChanges(shown))
              + ".\n");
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
    List<String> lines = changes;
    if (lines == null) {
      return "files not checked";
    }
    Map<String, Set<String>> byKind = new TreeMap<>();
    for (String line : lines) {
      for (String kind : kinds(line.charAt(0), line.charAt(1))) {
        byKind.computeIfAbsent(kind, unused -> new TreeSet<>()).add(line.substring(3));
      }
    }
    StringJoiner parts = new StringJoiner("; ").setEmptyValue("clean");
    for (Map.Entry<String, Set<String>> kind : byKind.entrySet()) {
      parts.add(kind.getKey() + ": " + someOf(kind.getValue(), shown));
    }
    return parts.toString();
  }

  /** What git's two status letters mean. */
  private static List<String> kinds(char staged, char unstaged) {
    if (staged == '?') {
      return List.of("untracked");
    } else if (staged == 'U' || unstaged == 'U' || (staged == unstaged && staged != 'M')) {
      return List.of("conflicts");
    }
    String kind = unstaged == 'D' ? "deleted" : "modified";
    return staged == ' '
        ? List.of(kind)
        : unstaged == ' ' ? List.of("staged") : List.of("staged", kind);
  }

  private static String someOf(Set<String> paths, Predicate<String> shown) {
    List<String> names = new ArrayList<>();
    for (String path : paths) {
      if (names.size() < MAX_NAMES && shown.test(path)) {
        names.add(PlainText.line(path, 80));
      }
    }
    if (names.size() < paths.size()) {
      names.add(paths.size() - names.size() + " more");
    }
    return String.join(", ", names);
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

  /**
   * As in git's own status, a folder with no tracked file is named and not entered. Returns false
   * if there are too many files to test.
   */
  private boolean addUntracked(Set<String> tracked, List<String> changes) {
    Set<String> entered = new HashSet<>(List.of(""));
    for (String path : tracked) {
      int end = path.lastIndexOf('/');
      while (end > 0 && entered.add(path.substring(0, end + 1))) {
        end = path.lastIndexOf('/', end - 1);
      }
    }
    FileTree ignoreRules = new FileTree(root, environment);
    int tested = 0;
    for (String folder : entered) {
      for (String name : namesIn(new File(root.toFile(), folder))) {
        String path = folder + name;
        if (tracked.contains(path) || entered.contains(path + "/") || name.equals(".git")) {
          continue;
        } else if (++tested > MAX_TESTED) {
          return false;
        }
        Path file = root.resolve(path);
        boolean isFolder = file.toFile().isDirectory();
        if (!ignoreRules.ignores(isFolder ? file.resolve("any") : file)
            && (!isFolder || !namesIn(file.toFile()).isEmpty())) {
          changes.add("?? " + path + (isFolder ? "/" : ""));
        }
      }
    }
    return true;
  }
}
