package dev.lungo.builtin.compiler.javac.helper;

import static java.util.Objects.requireNonNull;

import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.errors.CompileError;
import dev.lungo.builtin.compiler.errors.SourceChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;

/**
 * One build in the helper. It checks edits with a {@link SourceCheck} where that is enough. Where
 * annotation processors add members, or Java modules use each other, the sources alone do not say
 * what javac would see, and {@link IncrementalClasses} does the check.
 */
final class HelperBuild {
  final List<SourceSet> sets;

  private final JvmBuild.Kind kind;
  private final Map<CompileUnit, IncrementalClasses> units = new LinkedHashMap<>();
  private final SourceCheck sourceCheck = new SourceCheck();
  private final JavacRuns runs = new JavacRuns();

  /** Held while classes are written, and while lungo uses them. */
  private final Semaphore classesLock;

  HelperBuild(JvmBuild.Kind kind, List<SourceSet> sets, Path folder, Semaphore classesLock) {
    this.kind = kind;
    this.sets = sets;
    this.classesLock = classesLock;
    for (SourceSet set : sets) {
      var unit =
          new CompileUnit(set, List.copyOf(units.keySet()), folder.resolve("" + units.size()));
      units.put(unit, new IncrementalClasses(unit));
    }
  }

  /** The errors in the changed files and their callers. */
  List<CompileError> errorsAfter(List<SourceChange> changes) throws IOException {
    Set<Path> files = new HashSet<>();
    changes.forEach(change -> files.add(change.file()));
    List<CompileUnit> changed = containing(files);
    boolean processed = false;
    for (CompileUnit unit : changed) {
      processed |= unit.processors.exist();
    }
    Callers callers = new Callers(changes, processed);
    if (!callers.isEmpty()) {
      List<JavaSource> sources = new ArrayList<>();
      for (CompileUnit unit : units.keySet()) {
        if (changed.contains(unit) || !Collections.disjoint(unit.upstream, changed)) {
          sources.addAll(unit.index.sources(List.of()).values());
        }
      }
      callers.among(sources).forEach(caller -> files.add(caller.path));
    }
    return errors(files, List.of());
  }

  /** The errors in some files, and perhaps in others, with some changes taken back. */
  List<CompileError> errors(Set<Path> files, List<SourceChange> undone) throws IOException {
    List<CompileError> errors = new ArrayList<>();
    List<CompileUnit> compiled = new ArrayList<>();
    for (CompileUnit unit : containing(files)) {
      if (needsClasses(unit)) {
        compiled.add(unit);
      } else {
        errors.addAll(sourceCheck.errors(unit, files, undone, kind));
      }
    }
    if (!compiled.isEmpty()) {
      classesLock.acquireUninterruptibly();
      try {
        errors.addAll(update(compiled, undone));
      } finally {
        classesLock.release();
      }
    }
    return errors;
  }

  /** Brings some sets' classes up to date, and adds their folders. The caller holds the lock. */
  List<CompileError> compile(Set<Path> outputs, Map<Path, Path> folders) throws IOException {
    List<CompileUnit> wanted =
        units.keySet().stream().filter(unit -> outputs.contains(unit.set.output())).toList();
    for (CompileUnit unit : withUpstream(wanted)) {
      Collection<JavaSource> sources = unit.index.sources(List.of()).values();
      if (!unit.isModule(sources) && sources.stream().anyMatch(JavaSource::isModuleInfo)) {
        throw new IOException("a module-info.java is compiled in a way of the build's own");
      }
      for (JavaSource source : sources) {
        if (source.isMisread) {
          throw new IOException(
              source.name() + ".java is not plain " + unit.set.compiler().encoding());
        }
      }
      folders.put(unit.set.output(), unit.classes);
    }
    return update(wanted, List.of());
  }

  long stamp() throws IOException {
    long stamp = 0;
    for (CompileUnit unit : units.keySet()) {
      stamp = 31 * stamp + unit.index.stamp();
    }
    return stamp;
  }

  /** A set is left out if one that it depends on has errors, as in the real build. */
  private List<CompileError> update(List<CompileUnit> wanted, List<SourceChange> undone)
      throws IOException {
    List<CompileError> errors = new ArrayList<>();
    Map<CompileUnit, Map<Path, JavaSource>> done = new HashMap<>();
    for (CompileUnit unit : withUpstream(wanted)) {
      if (!done.keySet().containsAll(unit.upstream)) {
        continue;
      }
      Map<Path, JavaSource> upstream = new HashMap<>();
      boolean generates = false;
      for (CompileUnit other : withUpstream(unit.upstream)) {
        upstream.putAll(requireNonNull(done.get(other)));
        generates |= requireNonNull(units.get(other)).generates();
      }
      Map<Path, JavaSource> own = unit.index.sources(undone);
      List<CompileError> found =
          requireNonNull(units.get(unit)).update(own, upstream, generates, runs);
      errors.addAll(found);
      if (found.isEmpty()) {
        done.put(unit, own);
      }
    }
    return errors;
  }

  private boolean needsClasses(CompileUnit unit) throws IOException {
    boolean needed =
        !unit.upstream.isEmpty() && unit.isModule(unit.index.sources(List.of()).values());
    for (CompileUnit other : withUpstream(List.of(unit))) {
      needed |= other.processors.exist();
    }
    return needed && unit.set.complete();
  }

  /** An error about no source file is put on the first root. */
  private List<CompileUnit> containing(Set<Path> files) {
    return units.keySet().stream()
        .filter(
            unit ->
                files.stream()
                    .anyMatch(it -> unit.set.contains(it) || unit.set.roots().contains(it)))
        .toList();
  }

  private List<CompileUnit> withUpstream(List<CompileUnit> wanted) {
    Set<CompileUnit> all = new HashSet<>(wanted);
    List<CompileUnit> ordered = new ArrayList<>(units.keySet());
    for (int at = ordered.size() - 1; at >= 0; at--) {
      if (all.contains(ordered.get(at))) {
        all.addAll(ordered.get(at).upstream);
      }
    }
    ordered.retainAll(all);
    return ordered;
  }
}
