package dev.lungo.context.repomap;

import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A folder in the directory tree that the repository map shows. */
final class FolderNode {
  private static final int MAX_NAMES = 20;

  private final String path;
  private final Map<String, FolderNode> folders = new TreeMap<>();
  private final List<String> files = new ArrayList<>();
  private int count;

  private FolderNode(String path) {
    this.path = path;
  }

  /**
   * Renders one line per folder within {@code budget} characters. Folders with more files are
   * preferred.
   *
   * @param paths sorted; one that ends in a slash is a folder that was not entered
   * @param display gives the name to show for a folder's path, with a slash at its end
   */
  static String render(
      List<String> paths, int budget, boolean withFiles, UnaryOperator<String> display) {
    FolderNode root = new FolderNode("");
    paths.forEach(root::add);
    Map<String, String> lines = new TreeMap<>();
    Queue<FolderNode> waiting =
        new PriorityQueue<>(Comparator.comparingInt(folder -> -folder.count));
    for (FolderNode next = root; next != null; next = waiting.poll()) {
      String line = next.line(display, withFiles);
      if (line.length() > budget / 2 && !next.folders.isEmpty()) {
        line = next.line(display, false);
      }
      if (next == root || line.length() <= budget) {
        line = PlainText.line(line, Math.max(budget, 80)) + "\n";
        budget -= line.length();
        lines.put(next.path, line);
        next.children()
            .filter(child -> child.count > 0 && (withFiles || !child.folders.isEmpty()))
            .forEach(waiting::add);
      }
    }
    return String.join("", lines.values());
  }

  private void add(String file) {
    List<String> names = List.of(file.split("/", -1));
    String last = names.get(names.size() - 1);
    FolderNode folder = this;
    for (String name : names.subList(0, names.size() - 1)) {
      String inner = folder.path + name + "/";
      folder.count += last.isEmpty() ? 0 : 1;
      folder = folder.folders.computeIfAbsent(name, unused -> new FolderNode(inner));
    }
    if (!last.isEmpty()) {
      folder.count++;
      folder.files.add(last);
    }
  }

  /** A folder that holds only one other is merged with it, as in {@code src/main/java/}. */
  private Stream<FolderNode> children() {
    return folders.values().stream()
        .map(
            child -> {
              while (child.files.isEmpty() && child.folders.size() == 1) {
                child = child.folders.values().iterator().next();
              }
              return child;
            });
  }

  private String line(UnaryOperator<String> display, boolean withFiles) {
    StringJoiner line = new StringJoiner(" ", display.apply(path) + ": ", "");
    children()
        .sorted(Comparator.comparingInt(child -> -child.count))
        .limit(2L * MAX_NAMES)
        .sorted(Comparator.comparing(child -> child.path))
        .forEach(
            child ->
                line.add(
                    child.path.substring(path.length())
                        + (child.count > 0 ? "(" + child.count + ")" : "")));
    if (folders.size() > 2 * MAX_NAMES) {
      line.add("+" + (folders.size() - 2 * MAX_NAMES) + " folders");
    }
    int named = withFiles ? Math.min(files.size(), MAX_NAMES) : 0;
    files.subList(0, named).forEach(line::add);
    if (files.size() > named) {
      line.add("+" + (files.size() - named) + " files");
    }
    return PlainText.reveal(line.toString()).replace('\n', ' ');
  }
}
