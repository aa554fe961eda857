package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.tests.runner.RunPlan;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What lungo adds to the class path of a project's tests. */
final class RunnerFiles {
  /** A class of each jar that runs JUnit 4's tests on the JUnit Platform. */
  private static final List<String> FOR_JUNIT_4 =
      List.of(
          "org/junit/platform/launcher/Launcher",
          "org/junit/platform/engine/TestEngine",
          "org/junit/platform/commons/JUnitException",
          "org/junit/vintage/engine/VintageTestEngine",
          "org/opentest4j/AssertionFailedError");

  private RunnerFiles() {}

  /** Copies the runner's classes, since lungo's own jar would bring all its libraries along. */
  static void copyRunner(Path folder) throws IOException {
    String inside = RunPlan.class.getPackageName().replace('.', '/');
    Path origin = originOf(RunPlan.class.getName().replace('.', '/'));
    Path target = Files.createDirectories(folder.resolve(inside));
    try (FileSystem jar = Files.isDirectory(origin) ? null : FileSystems.newFileSystem(origin);
        Stream<Path> files =
            Files.list(jar == null ? origin.resolve(inside) : jar.getPath(inside))) {
      for (Path file : files.toList()) {
        Files.write(target.resolve(file.getFileName().toString()), Files.readAllBytes(file));
      }
    }
  }

  /** The jars that lungo ships for projects that have only JUnit 4. */
  static List<Path> forJUnit4() throws IOException {
    List<Path> jars = new ArrayList<>();
    for (String type : FOR_JUNIT_4) {
      jars.add(originOf(type));
    }
    return jars;
  }

  /** The jar or folder on lungo's class path that has a class, which is not loaded. */
  private static Path originOf(String type) throws IOException {
    URL found = RunnerFiles.class.getResource("/" + type + ".class");
    String url = found == null ? "" : found.toString();
    if (!url.matches("(jar:)?file:.*")) {
      throw new IOException("lungo's class path has no file with " + type);
    }
    String origin =
        url.startsWith("jar:")
            ? url.substring("jar:".length(), url.indexOf("!/"))
            : url.substring(0, url.lastIndexOf(type));
    return Path.of(URI.create(origin));
  }
}
