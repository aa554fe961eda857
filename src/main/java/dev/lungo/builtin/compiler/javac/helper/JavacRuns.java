package dev.lungo.builtin.compiler.javac.helper;

import com.sun.source.util.JavacTask;
import dev.lungo.builtin.compiler.build.CompilerOptions;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Sets up runs of javac, one at a time. Opening the libraries would take most of a run, so they
 * stay open until one of them changes.
 */
final class JavacRuns {
  private final Map<List<Object>, StandardJavaFileManager> managers = new HashMap<>();
  private final Map<Path, Long> libraryStamps = new HashMap<>();

  /** One run, and what it has reported so far. */
  record Run(JavacTask task, SourceFiles files, DiagnosticCollector<JavaFileObject> diagnostics) {}

  /**
   * The libraries of a unit. {@code withClasses} adds lungo's classes, and says where new ones go.
   */
  StandardJavaFileManager libraries(CompileUnit unit, boolean asModule, boolean withClasses)
      throws IOException {
    long stamp = unit.libraryStamp();
    Long earlier = libraryStamps.put(unit.set.output(), stamp);
    if (earlier != null && earlier != stamp) {
      for (StandardJavaFileManager outdated : managers.values()) {
        outdated.close();
      }
      managers.clear();
    }
    CompilerOptions options = unit.set.compiler();
    List<Object> key = List.of(options.jdk(), options.flags(), asModule);
    StandardJavaFileManager manager = managers.get(key);
    if (manager == null) {
      manager = open(options);
      managers.put(key, manager);
    }
    List<Path> classPath = new ArrayList<>(unit.resolve(unit.set.classPath(), withClasses));
    List<Path> modulePath = unit.resolve(unit.set.modulePath(), withClasses);
    if (asModule) {
      manager.setLocationFromPaths(StandardLocation.MODULE_PATH, modulePath);
    } else {
      classPath.addAll(0, modulePath);
    }
    if (withClasses) {
      classPath.add(0, unit.classes);
      manager.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(unit.classes));
      manager.setLocationFromPaths(StandardLocation.SOURCE_OUTPUT, List.of(unit.generated));
      // Since Java 23, processors run unasked only if they have a path of their own.
      manager.setLocation(
          StandardLocation.ANNOTATION_PROCESSOR_PATH,
          options.processorPath().isEmpty()
              ? null
              : unit.processorPath().stream().map(Path::toFile).toList());
    }
    manager.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
    return manager;
  }

  static Run start(SourceFiles files, List<String> options, Collection<JavaSource> sources)
      throws IOException {
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    List<SourceFiles.Input> inputs = sources.stream().map(SourceFiles.Input::new).toList();
    JavacTask task =
        (JavacTask)
            compiler().getTask(Writer.nullWriter(), files, diagnostics, options, null, inputs);
    return new Run(task, files, diagnostics);
  }

  static JavaCompiler compiler() throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IOException(System.getProperty("java.home") + " has no compiler; install a JDK");
    }
    return compiler;
  }

  /**
   * The helper needs Java 17. For a build with an older JDK, it compiles against that one's API.
   */
  private static StandardJavaFileManager open(CompilerOptions options) throws IOException {
    if (options.release() > Runtime.version().feature()) {
      throw new IOException(
          "the build needs Java " + options.release() + "; set JAVA_HOME to such a JDK");
    }
    StandardJavaFileManager manager =
        compiler().getStandardFileManager(ignored -> {}, null, Charset.forName(options.encoding()));
    if (options.jdkVersion() < Runtime.version().feature()
        && options.flags().stream().noneMatch(flag -> flag.startsWith("--release"))) {
      if (options.jdkVersion() <= 8) {
        try (Stream<Path> files = Files.walk(options.jdk())) {
          manager.setLocationFromPaths(
              StandardLocation.PLATFORM_CLASS_PATH,
              files.filter(it -> it.toString().matches(".*/jre/lib/(ext/)?[^/]*\\.jar")).toList());
        }
      } else if (options.release() > 8) {
        manager.handleOption("--system", List.of(options.jdk().toString()).iterator());
      }
    }
    return manager;
  }
}
