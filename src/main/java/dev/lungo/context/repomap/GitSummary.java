package dev.lungo.context.repomap;

import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.WorkingTree;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.tree.FileTree;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Says in a few words which files are not committed, so that the model keeps the user's work. */
final class GitSummary {
  private static final int MAX_NAMES = 4;

  /** The most untracked files and folders to test against the ignore rules. */
  private static final int MAX_TESTED = 200;

  private final Workspace workspace;
  private final StringJoiner parts = new StringJoiner("; ");
  private boolean complete;

  private GitSummary(Workspace workspace) {
    this.workspace = workspace;
  }

  static String of(WorkingTree tree, Workspace workspace, FileTree ignoreRules) {
    GitSummary summary = new GitSummary(workspace);
    summary.complete = tree.isComplete();
    summary.add("conflicts", tree.conflicted());
    summary.add("modified", tree.modified());
    summary.add("deleted", tree.deleted());
    summary.add("untracked", summary.untracked(tree.tracked(), ignoreRules));
    if (tree.mayHaveStaged()) {
      summary.parts.add("probably staged changes");
    }
    if (!summary.complete) {
      summary.parts.add("not all files checked");
    }
    return summary.parts.setEmptyValue("no changes seen").toString();
  }

  private void add(String label, Collection<String> paths) {
    StringJoiner names = new StringJoiner(", ", label + ": ", "");
    int shown = 0;
    for (String path : paths) {
      if (shown < MAX_NAMES && RepoMap.isVisible(path, workspace)) {
        names.add(PlainText.line(path, 100));
        shown++;
      }
    }
    if (shown < paths.size()) {
      names.add(paths.size() - shown + " more");
    }
    if (!paths.isEmpty()) {
      parts.add(names.toString());
    }
  }

  /** As in git's own status, a folder with no tracked file is named and not entered. */
  private Set<String> untracked(Set<String> tracked, FileTree ignoreRules) {
    Set<String> folders = new HashSet<>(List.of(""));
    for (String path : tracked) {
      int end = path.lastIndexOf('/');
      while (end > 0 && folders.add(path.substring(0, end + 1))) {
        end = path.lastIndexOf('/', end - 1);
      }
    }
    List<String> unknown = new ArrayList<>();
    for (String folder : folders) {
      for (String name : RepoMap.namesIn(new File(workspace.root().toFile(), folder))) {
        String path = folder + name;
        if (!name.equals(".git") && !tracked.contains(path) && !folders.contains(path + "/")) {
          unknown.add(path);
        }
      }
    }
    complete &= unknown.size() <= MAX_TESTED;
    Set<String> untracked = new TreeSet<>();
    for (String path : unknown.subList(0, Math.min(unknown.size(), MAX_TESTED))) {
      try {
        Path file = workspace.root().resolve(path);
        boolean isFolder = file.toFile().isDirectory();
        if (!ignoreRules.ignores(isFolder ? file.resolve("any") : file)
            && (!isFolder || !RepoMap.namesIn(file.toFile()).isEmpty())) {
          untracked.add(isFolder ? path + "/" : path);
        }
      } catch (InvalidPathException notInThisLocale) {
        complete = false;
      }
    }
    return untracked;
  }
}
