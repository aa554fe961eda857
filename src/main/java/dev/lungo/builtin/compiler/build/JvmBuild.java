package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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

  /** The main and then the test sources of each module, in the order in which they compile. */
  public List<SourceSet> sourceSets() {
    List<SourceSet> sets = new ArrayList<>();
    modules.forEach(module -> sets.addAll(List.of(module.main(), module.test())));
    return sets;
  }

  /** The sources that the build compiles a file with. */
  public Optional<SourceSet> sourceSetOf(Path file) {
    return sourceSets().stream().filter(set -> set.contains(file)).findFirst();
  }

  /** The module that compiles a file. */
  public Optional<BuildModule> moduleOf(Path file) {
    return modules.stream()
        .filter(module -> module.main().contains(file) || module.test().contains(file))
        .findFirst();
  }

  /**
   * The sources that an entry of a class path or module path stands for; empty for a library. What
   * the build last wrote at such an entry may be stale or missing, so put their classes in its
   * place.
   */
  public Optional<SourceSet> producerOf(Path entry) {
    return sourceSets().stream().filter(set -> set.output().equals(entry)).findFirst();
  }
}
