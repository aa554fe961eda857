package dev.lungo.builtin.compiler.javac.helper;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Gives javac its sources from a {@link SourceIndex} in place of the disk, and notes which class
 * files come from which source.
 */
final class SourceFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
  /** The class files that were written, by their source file. */
  final Map<Path, List<Path>> written = new HashMap<>();

  private final Map<String, Map<String, JavaSource>> packages = new HashMap<>();
  private final ClassLoader processors;

  /** A source as javac takes it. */
  static final class Input extends SimpleJavaFileObject {
    final JavaSource source;
    private @Nullable String text;

    Input(JavaSource source) {
      super(source.path.toUri(), Kind.SOURCE);
      this.source = source;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
      if (text == null) {
        text = source.text();
      }
      return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Input input && input.uri.equals(uri);
    }

    @Override
    public int hashCode() {
      return uri.hashCode();
    }
  }

  /** javac reads a file of {@code onDemand} if it needs the class. The first of a name wins. */
  SourceFiles(
      StandardJavaFileManager libraries, Collection<JavaSource> onDemand, ClassLoader processors) {
    super(libraries);
    this.processors = processors;
    for (JavaSource source : onDemand) {
      if (source.types.contains(source.name())) {
        packages
            .computeIfAbsent(source.packageName, unused -> new HashMap<>())
            .putIfAbsent(source.name(), source);
      }
    }
  }

  /** Without a source path, javac would look for sources on the class path. */
  @Override
  public boolean hasLocation(Location location) {
    return location == StandardLocation.SOURCE_PATH || super.hasLocation(location);
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    if (location != StandardLocation.SOURCE_PATH) {
      return super.list(location, packageName, kinds, recurse);
    }
    List<JavaFileObject> files = new ArrayList<>();
    if (kinds.contains(JavaFileObject.Kind.SOURCE)) {
      packages.getOrDefault(packageName, Map.of()).values().forEach(it -> files.add(new Input(it)));
    }
    return files;
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    if (file instanceof Input input) {
      String packageName = input.source.packageName;
      return (packageName.isEmpty() ? "" : packageName + ".") + input.source.name();
    }
    return super.inferBinaryName(location, file);
  }

  @Override
  public boolean contains(Location location, FileObject file) throws IOException {
    return file instanceof Input
        ? location == StandardLocation.SOURCE_PATH
        : super.contains(location, file);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String className, JavaFileObject.Kind kind, @Nullable FileObject sibling)
      throws IOException {
    JavaFileObject file = super.getJavaFileForOutput(location, className, kind, null);
    if (kind == JavaFileObject.Kind.CLASS && sibling instanceof Input input) {
      written
          .computeIfAbsent(input.source.path, unused -> new ArrayList<>())
          .add(fileManager.asPath(file));
    }
    return file;
  }

  @Override
  public ClassLoader getClassLoader(Location location) {
    return processors;
  }
}
