package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a build has said about itself. Paths are absolute, and are those that sandboxed commands
 * see. The project's own code produced all of it, so use it only for what runs in the sandbox.
 *
 * @param root the folder in which the build is run
 * @param program how to start it there, such as {@code ./mvnw} or {@code gradle}; empty without a
 *     build file
 * @param modules each after those that it depends on
 * @param problem why the build could not be learned, or empty. If there is one, the modules are
 *     missing or their class paths are not {@linkplain SourceSet#complete complete}.
 */
public record JvmBuild(
    Kind kind, Path root, String program, List<BuildModule> modules, String problem) {

  public enum Kind {
    MAVEN,
    GRADLE,
    /** There is no build file, and the source roots follow from the files' packages. */
    NONE
  }

  /** The main and test sources of all modules, each after the sets that it is compiled against. */
  public List<SourceSet> sourceSets() {
    Map<Path, SourceSet> left = new LinkedHashMap<>();
    declaredSets().forEach(set -> left.put(set.output(), set));
    List<SourceSet> ordered = new ArrayList<>();
    List.copyOf(left.keySet()).forEach(output -> move(output, left, ordered));
    return ordered;
  }

  /** The sources that the build compiles a file with. */
  public Optional<SourceSet> sourceSetOf(Path file) {
    return declaredSets().filter(set -> set.contains(file)).findFirst();
  }

  /**
   * The sources that an entry of a class path or module path stands for; empty for a library. What
   * the build last wrote at such an entry may be stale or missing, so put their classes in its
   * place.
   */
  public Optional<SourceSet> producerOf(Path entry) {
    return declaredSets().filter(set -> set.output().equals(entry)).findFirst();
  }

  private Stream<SourceSet> declaredSets() {
    return modules.stream().flatMap(module -> Stream.of(module.main(), module.test()));
  }

  private static void move(Path output, Map<Path, SourceSet> left, List<SourceSet> ordered) {
    SourceSet set = left.remove(output);
    if (set != null) {
      set.classPath().forEach(entry -> move(entry, left, ordered));
      set.modulePath().forEach(entry -> move(entry, left, ordered));
      ordered.add(set);
    }
  }
}
