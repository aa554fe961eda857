package dev.lungo.builtin.compiler.javac;

import dev.lungo.builtin.compiler.build.CompilerOptions;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What the helper needs to know of a build.
 *
 * @param root names the project in requests
 * @param sets each after those that it depends on
 */
record JavacProject(Path root, JvmBuild.Kind kind, List<SourceSet> sets) {
  static JavacProject of(JvmBuild build) {
    return new JavacProject(build.root(), build.kind(), build.sourceSets());
  }

  /** The module of a file in {@code src/main/java} or {@code src/test/java}, with no libraries. */
  static JavacProject guessedFrom(Path file) {
    Path sources = Path.of(file.toString().replaceFirst("(.*/src)/(main|test)/java/.*", "$1"));
    Path main = sources.resolve("main/java");
    return new JavacProject(
        sources,
        JvmBuild.Kind.MAVEN,
        List.of(
            guessedSet(main, List.of()), guessedSet(sources.resolve("test/java"), List.of(main))));
  }

  boolean isGuess() {
    return sets.stream().allMatch(set -> set.compiler().release() == 0);
  }

  Optional<SourceSet> setOf(Path file) {
    return sets.stream().filter(set -> set.contains(file)).findFirst();
  }

  /** The build's newest JDK, unless it is too old for the helper or lungo's own will do. */
  Path jdk() {
    return sets.stream()
        .map(SourceSet::compiler)
        .max(Comparator.comparingInt(CompilerOptions::jdkVersion))
        .filter(it -> it.jdkVersion() >= 17)
        .filter(it -> it.jdkVersion() != Runtime.version().feature() || !Javac.isJdk(Javac.OWN_JDK))
        .map(CompilerOptions::jdk)
        .orElse(Javac.OWN_JDK);
  }

  /** Its release is 0, which means unknown. */
  private static SourceSet guessedSet(Path root, List<Path> classPath) {
    var options =
        new CompilerOptions(
            Javac.OWN_JDK, Runtime.version().feature(), 0, "UTF-8", List.of(), List.of());
    return SourceSet.undescribed(List.of(root), root, classPath, options, List.of());
  }
}
