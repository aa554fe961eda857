package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.List;

/**
 * Sources that one run of javac compiles: a module's main code, or its tests.
 *
 * @param roots the source roots, which need not exist. The {@code generated} ones are among them.
 * @param filter which files of the roots are compiled
 * @param generated the roots that a plugin writes. They may be stale or missing. What annotation
 *     processors write is not among them.
 * @param output where the build puts the classes. It names this set on other sets' paths; see
 *     {@link JvmBuild#producerOf}.
 * @param classPath for tests, this or the module path holds the main set's output
 * @param moduleName the Java module that the sources belong to, or empty. Tests without a {@code
 *     module-info.java} that have a name here are patched into the main module, and read the class
 *     path.
 * @param complete whether the paths and sources are all that the compiler needs. If not, as beside
 *     Kotlin sources or with a library that is not downloaded, a missing symbol proves nothing.
 * @param obstacles why compiling these sources and copying the resources may not give what the
 *     build gives. Each is a clause such as "the build runs the compiler more than once".
 */
public record SourceSet(
    List<Path> roots,
    PathFilter filter,
    List<Path> generated,
    Path output,
    List<Path> classPath,
    List<Path> modulePath,
    String moduleName,
    CompilerOptions compiler,
    List<ResourceSet> resources,
    boolean complete,
    List<String> obstacles) {

  /** Sources whose libraries are not known, because no build has described them. */
  public static SourceSet undescribed(
      List<Path> roots,
      Path output,
      List<Path> classPath,
      CompilerOptions options,
      List<String> obstacles) {
    return new SourceSet(
        roots,
        PathFilter.ALL,
        List.of(),
        output,
        classPath,
        List.of(),
        "",
        options,
        List.of(),
        false,
        obstacles);
  }

  /** Whether the build compiles this Java file here. It need not exist. */
  public boolean contains(Path file) {
    return roots.stream()
        .anyMatch(root -> file.startsWith(root) && filter.accepts(root.relativize(file)));
  }
}
