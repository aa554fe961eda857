package dev.lungo.builtin.compiler.javac.helper;

import dev.lungo.builtin.compiler.build.SourceSet;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One source set in the helper: its files, the sets that it depends on, and javac's options. */
final class CompileUnit {
  /** Options whose value names a module of the project or a library. */
  private static final Set<String> MODULE_OPTIONS =
      Set.of("--add-reads", "--patch-module", "--module-version", "--limit-modules");

  final SourceSet set;
  final SourceIndex index;

  /** The sets on its paths, each after those that it depends on. */
  final List<CompileUnit> upstream;

  final AnnotationProcessors processors;
  final Path classes;
  final Path generated;

  CompileUnit(SourceSet set, List<CompileUnit> earlier, Path folder) {
    this.set = set;
    index = new SourceIndex(set);
    Set<Path> entries = new HashSet<>(paths());
    upstream = earlier.stream().filter(unit -> entries.contains(unit.set.output())).toList();
    classes = folder.resolve("classes");
    generated = folder.resolve("generated");
    boolean fromSibling =
        set.compiler().processorPath().stream().anyMatch(it -> producerOf(it).isPresent());
    processors = new AnnotationProcessors(processorPath(), set.compiler().flags(), fromSibling);
  }

  /** Whether it is compiled as a named module. Tests that are patched into one are not. */
  boolean isModule(Collection<JavaSource> sources) {
    return set.compiler().release() > 8
        && sources.stream().anyMatch(JavaSource::isModuleInfo)
        && upstream.stream().noneMatch(this::isPatchedInto);
  }

  private boolean isPatchedInto(CompileUnit other) {
    return !set.moduleName().isEmpty() && set.moduleName().equals(other.set.moduleName());
  }

  /** Where javac looks for processors. One that the build itself makes needs its resources. */
  List<Path> processorPath() {
    List<Path> given = set.compiler().processorPath();
    List<Path> path = new ArrayList<>();
    for (Path entry : given.isEmpty() ? set.classPath() : given) {
      Optional<CompileUnit> producer = producerOf(entry);
      path.add(producer.map(unit -> unit.classes).orElse(entry));
      producer.ifPresent(unit -> unit.set.resources().forEach(it -> path.add(it.root())));
    }
    return path;
  }

  /**
   * The entries of a path that exist, with lungo's own classes or nothing for other source sets.
   */
  List<Path> resolve(List<Path> path, boolean withClasses) {
    List<Path> entries = new ArrayList<>();
    for (Path entry : path) {
      Optional<CompileUnit> producer = producerOf(entry);
      if (producer.isPresent() ? withClasses : !entry.equals(set.output())) {
        entries.add(producer.map(unit -> unit.classes).orElse(entry));
      }
    }
    entries.removeIf(entry -> !Files.exists(entry));
    return entries;
  }

  /** A number that differs once a library has changed, or a setting of Lombok's. */
  long libraryStamp() throws IOException {
    Set<Path> entries = new LinkedHashSet<>(resolve(paths(), false));
    for (Path root : set.roots()) {
      for (Path folder = root; folder != null; folder = folder.getParent()) {
        entries.add(folder.resolve("lombok.config"));
      }
    }
    long stamp = 0;
    for (Path entry : entries) {
      if (Files.exists(entry)) {
        try (Stream<Path> files = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
          for (Path file : files.sorted().toList()) {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            stamp = JavaSource.hash(stamp, file + " " + attributes.lastModifiedTime());
          }
        }
      }
    }
    return stamp;
  }

  /** The build's options, as they apply to a named module or else to the class path. */
  List<String> options(boolean asModule) {
    List<String> options = new ArrayList<>();
    for (Iterator<String> flags = set.compiler().flags().iterator(); flags.hasNext(); ) {
      String flag = flags.next();
      String name = flag.split("=", 2)[0];
      boolean isExport = name.equals("--add-exports");
      if (asModule || set.moduleName().isEmpty() || !(isExport || MODULE_OPTIONS.contains(name))) {
        options.add(flag);
        continue;
      }
      String value = flag.equals(name) ? flags.next() : flag.substring(name.length() + 1);
      if (isExport && value.matches("(java|jdk)\\..*")) {
        options.add("--add-exports=" + value.replaceFirst("=.*", "=ALL-UNNAMED"));
      }
    }
    // With javac's own limit, an old error could push a new one out, or seem to be new itself.
    options.addAll(List.of("-Xmaxerrs", "5000"));
    return options;
  }

  private List<Path> paths() {
    List<Path> all = new ArrayList<>(set.classPath());
    all.addAll(set.modulePath());
    all.addAll(set.compiler().processorPath());
    return all;
  }

  private Optional<CompileUnit> producerOf(Path entry) {
    return upstream.stream().filter(unit -> unit.set.output().equals(entry)).findFirst();
  }
}
