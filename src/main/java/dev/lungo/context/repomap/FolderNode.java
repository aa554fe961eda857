package dev.lungo.context.repomap;

import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A folder in a directory tree, with the number of files below it. */
final class FolderNode {
  private static final int MAX_FOLDERS = 40;
  private static final int MAX_FILES = 20;
  private static final int MIN_LINE = 40;
  private static final int MIN_FILES_EACH = 3;
  private static final Comparator<FolderNode> FULLEST_FIRST =
      (one, other) ->
          one.count == other.count ? one.path.compareTo(other.path) : other.count - one.count;

  private final String path;
  private final Map<String, FolderNode> folders = new TreeMap<>();
  private final List<String> files = new ArrayList<>();
  private int count;

  private FolderNode(String path) {
    this.path = path;
  }

  /** A path that ends in a slash is a folder that was not entered. */
  static FolderNode of(Collection<String> paths) {
    FolderNode root = new FolderNode("");
    FolderNode folder = root;
    for (String path : paths) {
      int name = path.lastIndexOf('/') + 1;
      if (name != folder.path.length() || !path.startsWith(folder.path)) {
        folder = root.below(path, name);
      }
      if (name < path.length()) {
        folder.files.add(path.substring(name));
      }
    }
    root.countFiles();
    return root;
  }

  int count() {
    return count;
  }

  /**
   * Renders one line per folder in about {@code budget} characters. Folders with more files are
   * preferred.
   *
   * @param name how to show this folder
   * @param shown whether a path may be named; it is asked only about those that would be
   */
  String render(String name, int budget, boolean withFiles, Predicate<String> shown) {
    Map<String, String> lines = new TreeMap<>();
    Queue<FolderNode> waiting = new PriorityQueue<>(FULLEST_FIRST);
    for (FolderNode next = this; next != null; next = budget < MIN_LINE ? null : waiting.poll()) {
      List<FolderNode> children = next.fullestChildren(budget, shown);
      String label = next.path.isEmpty() || !name.equals("./") ? name + next.path : next.path;
      String line = PlainText.reveal(label + ":" + next.line(children, withFiles, shown));
      budget -= line.length();
      lines.put(next.path, line.replace('\n', ' ') + "\n");
      for (FolderNode child : children) {
        if (withFiles ? child.count > 0 : child.isWorthOpening()) {
          waiting.add(child);
        }
      }
    }
    return String.join("", lines.values());
  }

  /** Folders of translations or fixtures have many small ones inside, whose names tell nothing. */
  private boolean isWorthOpening() {
    return !folders.isEmpty() && count - files.size() >= MIN_FILES_EACH * folders.size();
  }

  private FolderNode below(String file, int end) {
    FolderNode folder = this;
    while (folder.path.length() < end) {
      String inner = file.substring(0, file.indexOf('/', folder.path.length()) + 1);
      FolderNode child = folder.folders.get(inner);
      if (child == null) {
        child = new FolderNode(inner);
        folder.folders.put(inner, child);
      }
      folder = child;
    }
    return folder;
  }

  private int countFiles() {
    count = files.size();
    for (FolderNode folder : folders.values()) {
      count += folder.countFiles();
    }
    return count;
  }

  /** A folder that holds only one other is merged with it, as in {@code src/main/java/}. */
  private List<FolderNode> fullestChildren(int budget, Predicate<String> shown) {
    List<FolderNode> all = new ArrayList<>(folders.values());
    all.sort(FULLEST_FIRST);
    List<FolderNode> children = new ArrayList<>();
    for (FolderNode child : all) {
      while (child.files.isEmpty() && child.folders.size() == 1) {
        child = child.folders.values().iterator().next();
      }
      if (budget > 0 && children.size() < MAX_FOLDERS && shown.test(child.path)) {
        children.add(child);
        budget -= child.path.length() - path.length() + 5;
      }
    }
    return children;
  }

  private String line(List<FolderNode> children, boolean withFiles, Predicate<String> shown) {
    List<String> names = new ArrayList<>();
    for (FolderNode child : children) {
      String count = child.count > 0 ? "(" + child.count + ")" : "";
      names.add(" " + child.path.substring(path.length()) + count);
    }
    Collections.sort(names);
    if (folders.size() > children.size()) {
      names.add(" +" + (folders.size() - children.size()) + " folders");
    }
    int named = 0;
    for (int at = 0; withFiles && at < files.size() && named < MAX_FILES; at++) {
      if (shown.test(path + files.get(at))) {
        names.add(" " + files.get(at));
        named++;
      }
    }
    if (files.size() > named) {
      names.add(" +" + (files.size() - named) + " files");
    }
    return String.join("", names);
  }
}
