package dev.lungo.builtin.files;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.document.ClassDecompiler;
import dev.lungo.platform.document.ZipArchive;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.platform.tree.SkipTracker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A file or folder in an archive, whose class files read as decompiled source. Its entries have the
 * archive's path, and a size of zero.
 */
final class ArchiveSource implements FileSource {
  private final ZipArchive archive;
  private final ClassDecompiler decompiler;
  private final Path file;
  private final String name;

  /** What the paths of the entries start with: empty, or a folder and a slash. */
  private final String base;

  private final FileTree.Entry top;
  private boolean decompiled;

  private ArchiveSource(
      ZipArchive archive,
      Path file,
      String name,
      String base,
      String fileName,
      Cancellation cancellation) {
    decompiler = new ClassDecompiler(List.of(file), cancellation);
    this.archive = archive;
    this.file = file;
    this.name = name;
    this.base = base;
    top = entry(fileName, fileName.isEmpty() ? FileTree.Kind.FOLDER : FileTree.Kind.FILE);
  }

  static FileSource open(Path file, String name, String inside, Cancellation cancellation)
      throws ToolException, IOException {
    ZipArchive archive = ZipArchive.open(file);
    String found = archive.find(inside).orElse(null);
    if (found != null) {
      int slash = found.lastIndexOf('/') + 1;
      return new ArchiveSource(
          archive, file, name, found.substring(0, slash), found.substring(slash), cancellation);
    }
    String base = inside.isEmpty() ? "" : inside + "/";
    Set<String> names = archive.names();
    if (inside.isEmpty() || names.stream().anyMatch(each -> each.startsWith(base))) {
      return new ArchiveSource(archive, file, name, base, "", cancellation);
    }
    archive.close();
    NearestNames nearest = new NearestNames(inside);
    names.forEach(nearest::consider);
    throw new ToolException(name + " holds no " + inside + "." + nearest.suggestion());
  }

  @Override
  public FileTree.Entry top() {
    return top;
  }

  @Override
  public String name(FileTree.Entry entry) {
    return name + "!/" + base + entry.relative();
  }

  /** Archives are not scanned for secrets, so the values in a secrets file are removed here. */
  @Override
  public InputStream open(FileTree.Entry entry) throws IOException {
    String path = base + entry.relative();
    if (path.endsWith(".class")) {
      byte[] source = decompiler.decompile(path, archive.withNested(archive.outermost(path)));
      decompiled = true;
      return new ByteArrayInputStream(source);
    }
    byte[] bytes = archive.read(path);
    if (SecretFiles.kind(entry.name()).isPresent()) {
      bytes =
          TextFile.decode(bytes)
              .lines()
              .map(SecretFiles::nameOnly)
              .collect(Collectors.joining("\n"))
              .getBytes(StandardCharsets.UTF_8);
    }
    return new ByteArrayInputStream(bytes);
  }

  /** A search through many classes finds a nested one in the source of its outer class. */
  @Override
  public Optional<String> vocabulary(FileTree.Entry entry) throws IOException {
    String path = base + entry.relative();
    if (top.isFile() || !path.endsWith(".class")) {
      return Optional.empty();
    }
    boolean nested = !archive.outermost(path).equals(path);
    return Optional.of(nested ? "" : ClassDecompiler.vocabulary(archive.withNested(path)));
  }

  @Override
  public String note() {
    return decompiled ? ClassDecompiler.NOTE : "";
  }

  @Override
  public boolean walk(Cancellation cancellation, SkipTracker visitor)
      throws IOException, InterruptedException {
    if (top.isFile()) {
      visitor.visit(top);
      return true;
    }
    Map<String, Boolean> entered = new HashMap<>();
    for (String path : archive.names()) {
      cancellation.check();
      if (path.startsWith(base)) {
        try {
          visit(path.substring(base.length()), entered, visitor);
        } catch (IOException failure) {
          visitor.failed(file, failure);
        }
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    decompiler.close();
    archive.close();
  }

  /** An archive need not list its folders, so each is visited before its first file. */
  private void visit(String relative, Map<String, Boolean> entered, FileTree.Visitor visitor)
      throws IOException {
    for (int end = relative.indexOf('/'); end > 0; end = relative.indexOf('/', end + 1)) {
      String folder = relative.substring(0, end);
      if (!entered.containsKey(folder)) {
        entered.put(folder, visitor.visit(entry(folder, FileTree.Kind.FOLDER)));
      }
      if (!entered.getOrDefault(folder, false)) {
        return;
      }
    }
    visitor.visit(entry(relative, FileTree.Kind.FILE));
  }

  private FileTree.Entry entry(String relative, FileTree.Kind kind) {
    return new FileTree.Entry(file, relative, kind, 0, 0, 0, 0, false);
  }
}
