package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.document.ClassName;
import dev.lungo.platform.document.LibraryClasses;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** The source of a library's class, which a path names when no file has that path. */
record ClassSource(FileTree.Entry top, LibraryClasses.Source source) implements FileSource {
  private static final Pattern JVM_SOURCE = Pattern.compile(".*\\.(java|kts?|scala|groovy)");
  private static final Pattern BUILD_FILE = Pattern.compile("pom\\.xml|build\\.gradle");

  /** Empty if the project is not for the JVM, or the path names no library's class. */
  static Optional<FileSource> find(
      Path missing, Workspace workspace, FileTree tree, LibraryClasses libraries, Turn turn)
      throws ToolException, IOException, InterruptedException {
    String path = workspace.display(missing);
    ClassName name = ClassName.parse(path).orElse(null);
    // A path into one of the project's folders is a file's, whatever it looks like.
    if (name == null || Files.exists(workspace.root().resolve(path.split("/")[0]))) {
      return Optional.empty();
    }
    AtomicBoolean forJvm = new AtomicBoolean();
    Set<String> own = new ConcurrentSkipListSet<>();
    tree.walkWithTracked(
        workspace.root(),
        turn.cancellation(),
        entry -> {
          boolean shown = !entry.ignored() && !workspace.isHidden(entry.path());
          boolean source = shown && JVM_SOURCE.matcher(entry.name()).matches();
          if (source || BUILD_FILE.matcher(entry.name()).matches()) {
            forJvm.set(true);
          }
          boolean atTop = shown && entry.isFile() && !entry.relative().contains("/"); // README.md
          if ((source || atTop) && name.isDeclaredIn(entry.relative())) {
            own.add(entry.relative());
          }
          return shown;
        });
    if (!own.isEmpty()) {
      throw new ToolException(
          path + " does not exist. Nearest: " + String.join(", ", own.stream().limit(3).toList()));
    }
    FileTree.Entry top =
        new FileTree.Entry(missing, name.simple() + ".java", FileTree.Kind.FILE, 0, 0, 0, 0, false);
    Optional<LibraryClasses.Source> found =
        forJvm.get() ? libraries.find(name, turn) : Optional.empty();
    if (found.isPresent() && path.matches("\\w+\\.(java|kt)")) {
      // The model may only want to know whether it can create this file.
      throw new ToolException(
          path + " does not exist. For the library's class, read " + found.get().name() + ".");
    }
    return found.map(source -> new ClassSource(top, source));
  }

  @Override
  public String name(FileTree.Entry entry) {
    return source.name();
  }

  @Override
  public InputStream open(FileTree.Entry file) {
    return new ByteArrayInputStream(source.text());
  }

  @Override
  public boolean walk(Cancellation cancellation, SkipTracker visitor) throws IOException {
    visitor.visit(top);
    return true;
  }

  @Override
  public String note() {
    return source.note();
  }
}
