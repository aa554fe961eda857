package dev.lungo.builtin.compiler.javac.helper;

import dev.lungo.builtin.compiler.errors.CompileError;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the classes of one source set up to date, in lungo's own folder.
 *
 * <p>A file whose text changed is compiled again. If its {@link Declaration}s changed, so is every
 * file that names one of its types, and every file that names one of theirs, and so on. Java gives
 * no other way to depend on a class, so this covers inlined constants, supertypes and deleted
 * files. What annotation processors generate may depend on any declaration, so there such a change
 * compiles the whole set.
 */
final class IncrementalClasses {
  private final CompileUnit unit;
  private final AnnotationProcessors processors;

  /** The sources whose classes are up to date. */
  private final Map<Path, Compiled> compiled = new HashMap<>();

  /** This set's sources and those that it can see, as of the last update. */
  private Map<Path, JavaSource> seen = Map.of();

  /** What processors wrote among the classes; null if it must be made again. */
  private @Nullable Set<Path> generated;

  private boolean generates;
  private long toolStamp;

  private record Compiled(long content, List<Path> classFiles) {}

  IncrementalClasses(CompileUnit unit) {
    this.unit = unit;
    processors = unit.processors;
  }

  /** Whether processors have written files for this set. */
  boolean generates() {
    return generates;
  }

  /**
   * Compiles what is out of date. The sets upstream must be up to date.
   *
   * @param upstream their sources
   */
  List<CompileError> update(
      Map<Path, JavaSource> own,
      Map<Path, JavaSource> upstream,
      boolean upstreamGenerates,
      JavacRuns runs)
      throws IOException {
    Map<Path, JavaSource> visible = new HashMap<>(upstream);
    visible.putAll(own);
    List<JavaSource> redeclared = redeclared(visible);
    if (toolsChanged(upstream.values())
        || redeclared.stream().anyMatch(JavaSource::isModuleInfo)
        || (!redeclared.isEmpty() && (generates || upstreamGenerates))
        || generated == null) {
      forgetAll();
    }
    compiled.keySet().retainAll(own.keySet());
    compiled.keySet().removeAll(dependents(redeclared, visible.values()));
    own.forEach(
        (path, source) ->
            compiled.computeIfPresent(
                path, (key, old) -> old.content() == source.content ? old : null));
    seen = visible;
    return compileRest(own.values(), runs);
  }

  private List<CompileError> compileRest(Collection<JavaSource> own, JavacRuns runs)
      throws IOException {
    Files.createDirectories(unit.classes);
    Files.createDirectories(unit.generated);
    for (Path leftOver : unowned()) {
      Files.delete(leftOver);
    }
    boolean asModule = unit.isModule(own);
    List<JavaSource> outdated =
        own.stream()
            .filter(file -> !compiled.containsKey(file.path) && (asModule || !file.isModuleInfo()))
            .toList();
    if (outdated.isEmpty()) {
      return List.of();
    }
    boolean whole = generated == null;
    boolean onlyLombok = !whole && generates; // No declaration has changed.
    JavacRuns.Run run;
    boolean succeeded;
    try (URLClassLoader loader = processors.loader(onlyLombok)) {
      List<String> options = unit.options(asModule);
      var files = new SourceFiles(runs.libraries(unit, asModule, true), List.of(), loader);
      run =
          JavacRuns.start(
              files, onlyLombok ? processors.withOnlyLombok(options) : options, outdated);
      succeeded = run.task().call();
    }
    List<CompileError> errors = new ArrayList<>();
    for (Diagnostic<? extends JavaFileObject> found : JavacMessages.failures(run, unit)) {
      errors.add(JavacMessages.error(found, unit.set.roots().get(0)));
    }
    if (!succeeded && errors.isEmpty()) {
      throw new IOException("javac failed without an error in the sources");
    }
    if (succeeded) {
      for (JavaSource source : outdated) {
        List<Path> classFiles = run.files().written.getOrDefault(source.path, List.of());
        compiled.put(source.path, new Compiled(source.content, classFiles));
      }
    }
    if (whole && succeeded) {
      generated = unowned();
      generates = !generated.isEmpty();
    } else if (!whole && (succeeded ? !unowned().isEmpty() : !generates && hasGeneratedSources())) {
      forgetAll(); // A processor has begun to write files, and must see all the sources.
      return compileRest(own, runs);
    }
    return errors;
  }

  private void forgetAll() {
    compiled.clear();
    generated = null;
  }

  /** Whether a library has changed, or a processor that the build itself makes. */
  private boolean toolsChanged(Collection<JavaSource> upstream) throws IOException {
    long stamp = unit.libraryStamp();
    if (processors.areBuiltHere()) {
      stamp += upstream.stream().mapToLong(source -> source.content).sum();
    }
    boolean changed = stamp != toolStamp;
    toolStamp = stamp;
    if (changed) {
      processors.unload();
    }
    return changed;
  }

  /** The old and the new version of each file that is new, gone, or has other declarations. */
  private List<JavaSource> redeclared(Map<Path, JavaSource> visible) {
    List<JavaSource> changed = new ArrayList<>();
    for (JavaSource source :
        Stream.concat(seen.values().stream(), visible.values().stream()).toList()) {
      JavaSource old = seen.get(source.path);
      JavaSource now = visible.get(source.path);
      if (old == null || now == null || old.outline != now.outline) {
        changed.add(source);
      }
    }
    return changed;
  }

  private Set<Path> dependents(List<JavaSource> changed, Collection<JavaSource> visible) {
    Set<Path> found = new HashSet<>();
    Set<String> packages = visible.stream().map(it -> it.packageName).collect(Collectors.toSet());
    Set<String> names = new HashSet<>();
    for (JavaSource source : compiled.isEmpty() ? List.<JavaSource>of() : changed) {
      names.addAll(source.types);
      if (!packages.contains(source.packageName)) {
        // An import of a whole package is an error once the package is empty.
        names.add(source.packageName.substring(source.packageName.lastIndexOf('.') + 1));
      }
    }
    while (!names.isEmpty()) {
      Set<String> next = new HashSet<>();
      for (JavaSource source : visible) {
        if (!found.contains(source.path) && source.mentionsAny(names)) {
          found.add(source.path);
          next.addAll(source.types);
        }
      }
      names = next;
    }
    return found;
  }

  private boolean hasGeneratedSources() throws IOException {
    return unowned().stream().anyMatch(file -> file.startsWith(unit.generated));
  }

  /** The files in this set's folders that nothing up to date accounts for. */
  private Set<Path> unowned() throws IOException {
    Set<Path> files = new HashSet<>();
    for (Path folder : List.of(unit.classes, unit.generated)) {
      try (Stream<Path> all = Files.walk(folder)) {
        all.filter(file -> !Files.isDirectory(file)).forEach(files::add);
      }
    }
    compiled.values().forEach(source -> source.classFiles().forEach(files::remove));
    files.removeAll(generated == null ? Set.of() : generated);
    return files;
  }
}
