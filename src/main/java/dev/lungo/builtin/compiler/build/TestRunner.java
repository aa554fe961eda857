package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How Surefire or Gradle's {@code test} task starts a module's tests.
 *
 * @param jdk the home of the JDK that runs them
 * @param classPath in the runner's order, with the outputs of source sets as in {@link
 *     SourceSet#classPath}
 * @param modulePath empty unless the tests run as a Java module
 * @param runnerPath what the runner adds after the class path, as far as it is downloaded: the
 *     JUnit Platform's launcher, and an engine that the project does not declare
 * @param jvmArguments with {@code -ea} if assertions are on, and without the {@code properties}
 * @param environment the variables that it adds
 * @param filter the classes that run if none is named, matched against {@code a/b/CartTest.class}
 * @param includedTags JUnit's tag expressions, or the class names of JUnit 4's categories
 * @param obstacles why another runner may give another verdict. Those of the source sets on the
 *     paths count too.
 * @param limits what must hold besides for another runner to give the same verdict
 */
public record TestRunner(
    Framework framework,
    Path jdk,
    List<Path> classPath,
    List<Path> modulePath,
    List<Path> runnerPath,
    List<String> jvmArguments,
    Map<String, String> properties,
    Map<String, String> environment,
    Path workingFolder,
    PathFilter filter,
    List<String> includedTags,
    List<String> excludedTags,
    List<String> obstacles,
    Set<Limit> limits) {

  /** Every jar and output folder that the tests' JVM loads classes from. */
  public List<Path> paths() {
    return Stream.of(modulePath, classPath, runnerPath).flatMap(List::stream).toList();
  }

  /** A condition that only the run itself can check. */
  public enum Limit {
    /** The build spreads classes over several JVMs, or orders them. */
    ONE_CLASS,
    /** The build runs a failed test again. */
    NO_FAILURE
  }

  /** What the build's runner drives. Tests that are written for another one do not run. */
  public enum Framework {
    JUNIT_PLATFORM,
    JUNIT_4,
    /** TestNG, JUnit 3 or none, which is also an obstacle. */
    OTHER
  }
}
