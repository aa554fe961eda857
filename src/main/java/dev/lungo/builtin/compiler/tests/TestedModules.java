package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.build.BuildModule;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.PathFilter;
import dev.lungo.builtin.compiler.build.ResourceSet;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.build.TestRunner;
import dev.lungo.builtin.compiler.tests.runner.TestSelection;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The modules that have chosen tests, and whether those can run without the build.
 *
 * @param sets the sources that the tests need, in any module
 */
record TestedModules(JvmBuild build, List<BuildModule> modules, List<SourceSet> sets) {
  /** The runner is compiled with lungo, for this version of Java. */
  private static final int OLDEST_JAVA = 17;

  /**
   * Finds the modules. If no file's name matches, they are all that have tests, since a file may
   * also hold classes with other names.
   */
  static TestedModules of(JvmBuild build, Path within, TestSelection selection) throws IOException {
    List<BuildModule> withTests = new ArrayList<>();
    List<BuildModule> matching = new ArrayList<>();
    for (BuildModule module : build.modules()) {
      List<String> classes = new ArrayList<>();
      for (Path root : module.test().roots()) {
        for (Path file : root.startsWith(within) ? filesIn(root, PathFilter.ALL) : Set.<Path>of()) {
          classes.add(Workspace.slashed(file).replaceFirst("\\.\\w+$", ""));
        }
      }
      if (!classes.isEmpty()) {
        withTests.add(module);
      }
      if (classes.stream().anyMatch(selection::mayChooseWithin)) {
        matching.add(module);
      }
    }
    List<BuildModule> modules = matching.isEmpty() ? withTests : matching;
    Set<SourceSet> sets = new LinkedHashSet<>();
    for (BuildModule module : modules) {
      sets.addAll(List.of(module.main(), module.test()));
      module.runner().paths().forEach(entry -> build.producerOf(entry).ifPresent(sets::add));
    }
    return new TestedModules(build, modules, List.copyOf(sets));
  }

  /**
   * The files below a folder that pass a filter, as paths from it. Builds follow links, and so does
   * this. Only the places that the includes name are walked, since the folder may be a whole
   * module.
   */
  static Set<Path> filesIn(Path root, PathFilter filter) throws IOException {
    Set<Path> files = new LinkedHashSet<>();
    for (String include : filter.includes().isEmpty() ? List.of("**") : filter.includes()) {
      String rest = include.replaceFirst("^/*([^*?/\\\\]+/)*", "");
      Path start =
          root.resolve(
              include.substring(0, include.length() - rest.length()).replaceFirst("^/+", ""));
      int depth =
          rest.matches("(.*(\\*\\*|\\\\).*|.*/)?") ? Integer.MAX_VALUE : rest.split("/").length;
      if (!start.normalize().startsWith(root.normalize()) || !Files.isDirectory(start)) {
        continue;
      }
      try (Stream<Path> paths = Files.walk(start, depth, FileVisitOption.FOLLOW_LINKS)) {
        paths
            .filter(Files::isRegularFile)
            .map(root::relativize)
            .filter(filter::accepts)
            .forEach(files::add);
      } catch (UncheckedIOException failure) {
        throw failure.getCause();
      }
    }
    return files;
  }

  /** Why the tests might get another verdict without the build, as a clause. */
  Optional<String> obstacle(RealBuild real) {
    List<String> found = new ArrayList<>();
    if (!build.problem().isEmpty()) {
      found.add(build.problem());
    }
    for (Path folder : real.chosen().keySet()) {
      if (modules.stream().noneMatch(module -> module.folder().equals(folder))) {
        found.add("lungo does not know how the tests in " + folder.getFileName() + " are built");
      }
    }
    if (modules.isEmpty()) {
      found.add("lungo found no tests in Java");
    }
    for (SourceSet set : sets) {
      found.addAll(set.obstacles());
      if (!set.complete()) {
        found.add("not all of the class path is known");
      }
      for (ResourceSet resources : set.resources()) {
        if (!resources.root().normalize().startsWith(build.root())) {
          found.add("resources lie outside the project");
        }
      }
    }
    modules.forEach(module -> addObstacles(module, found));
    return found.stream().findFirst();
  }

  private void addObstacles(BuildModule module, List<String> found) {
    TestRunner runner = module.runner();
    found.addAll(runner.obstacles());
    if (!runner.modulePath().isEmpty()
        && (build.kind() != JvmBuild.Kind.MAVEN
            || module.test().roots().stream()
                .anyMatch(root -> Files.exists(root.resolve("module-info.java"))))) {
      found.add("the tests are a Java module of their own");
    }
    if (runner.jdk().equals(module.test().compiler().jdk())
        && module.test().compiler().jdkVersion() < OLDEST_JAVA) {
      found.add("the tests run on Java " + module.test().compiler().jdkVersion());
    }
    String settings = runner.jvmArguments() + " " + runner.properties() + runner.environment();
    for (SourceSet set : sets) {
      if (mention(set.output(), module)
          .matcher(settings)
          .replaceAll("")
          .contains(Workspace.slashed(module.folder().relativize(set.output())))) {
        found.add("the tests' settings name the build's own classes");
      }
    }
    if (runner.framework() == TestRunner.Framework.JUNIT_4) {
      if (has(runner, "junit-(3|4\\.(\\d|1[01])\\b).*")) {
        found.add("JUnit is older than 4.12");
      }
    } else if (!has(runner, "junit-platform-(launcher|console-standalone)-.*")
        || (has(runner, "junit-jupiter-api-.*") && !has(runner, "junit-jupiter-engine-.*"))) {
      found.add("JUnit's launcher or engine is not downloaded yet");
    }
  }

  /** Finds an output folder in a setting: its whole path, or that from the working folder. */
  static Pattern mention(Path output, BuildModule module) {
    Path relative = module.runner().workingFolder().relativize(output);
    return Pattern.compile(
        "(?:%s|(?<![\\w./-])(?:\\./)?%s)(?![\\w.-])"
            .formatted(Pattern.quote(output.toString()), Pattern.quote(relative.toString())));
  }

  private static boolean has(TestRunner runner, String jarName) {
    return runner.paths().stream()
        .anyMatch(jar -> String.valueOf(jar.getFileName()).matches(jarName));
  }
}
