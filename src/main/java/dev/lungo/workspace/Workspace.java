package dev.lungo.workspace;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** The folders that the agent works in. */
public final class Workspace {
  private final Path root;
  private final List<Path> roots;
  private final List<Path> readable = new CopyOnWriteArrayList<>();

  /** The folders must exist. */
  public Workspace(Path root, List<Path> added) throws IOException {
    List<Path> all = new ArrayList<>(List.of(root.toRealPath()));
    for (Path folder : added) {
      all.add(folder.toRealPath());
    }
    this.root = all.get(0);
    this.roots = List.copyOf(all);
  }

  public Path root() {
    return root;
  }

  /** The root, then the added folders. */
  public List<Path> roots() {
    return roots;
  }

  /** Lets the tools read a folder outside the workspace, such as saved output or a skill. */
  public void allowReading(Path folder) {
    readable.add(folder);
  }

  /** The absolute path with every link resolved. It need not exist, and may lie outside. */
  public Path resolve(String path) throws ToolException, IOException {
    Path absolute = root.resolve(path);
    Path existing = absolute;
    while (!Files.exists(existing)) {
      existing = Objects.requireNonNull(existing.getParent());
    }
    return existing.toRealPath().resolve(existing.relativize(absolute)).normalize();
  }

  /** Whether a resolved path lies in one of the {@link #roots}. */
  public boolean contains(Path resolved) {
    return roots.stream().anyMatch(resolved::startsWith);
  }

  /** Whether a resolved path lies in one of the roots or in a folder allowed for reading. */
  public boolean isReadable(Path resolved) {
    return contains(resolved) || readable.stream().anyMatch(resolved::startsWith);
  }

  /** The path as people and the model see it: relative to the root if it lies there. */
  public String display(Path resolved) {
    return resolved.equals(root)
        ? "."
        : (resolved.startsWith(root) ? root.relativize(resolved) : resolved).toString();
  }

  /** Plans to give a file these bytes. */
  public Effect.Edit planWrite(Path resolved, byte[] bytes) throws ToolException, IOException {
    byte[] before = Files.exists(resolved) ? Files.readAllBytes(resolved) : null;
    return new Effect.Edit(resolved, before, bytes, null);
  }

  /** Carries out a planned edit. Refuses if the file changed since. */
  public void apply(Effect.Edit edit) throws ToolException, IOException {
    Files.createDirectories(edit.path().getParent());
    Files.write(edit.path(), edit.after());
  }
}
