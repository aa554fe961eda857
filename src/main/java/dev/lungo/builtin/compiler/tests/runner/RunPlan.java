package dev.lungo.builtin.compiler.tests.runner;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What lungo tells the JVM that runs one module's tests. lungo only writes it, and the sandbox only
 * reads it.
 *
 * @param copies in order, since a later one may replace a file of an earlier one
 * @param stage the folder that takes the place of the build's root for all copies
 * @param classFolders the copies of the project's classes, with that of the module's tests first
 * @param builtTests where the real build puts the module's test classes
 * @param buildFolder the name of the folder that the real build writes, such as "target"
 * @param tests the model's {@link TestSelection}
 * @param filter the build's own choice of classes, in the same syntax
 * @param onlyOneClass whether several classes need the real build
 * @param onlyPassing whether a failure needs the real build
 * @param isLast whether no module follows
 * @param properties the system properties to set once the JVM has started, as Surefire does
 */
public record RunPlan(
    List<Copy> copies,
    String stage,
    List<String> classFolders,
    String builtTests,
    String buildFolder,
    String tests,
    String filter,
    List<String> includedTags,
    List<String> excludedTags,
    boolean onlyJUnit4,
    boolean onlyOneClass,
    boolean onlyPassing,
    boolean isLast,
    Map<String, String> properties)
    implements Serializable {

  /**
   * A file or a whole folder to copy.
   *
   * @param placeholders what begins a placeholder, if the build filters the file
   * @param values what is known to take the place of each placeholder
   */
  public record Copy(String from, String to, List<String> placeholders, Map<String, String> values)
      implements Serializable {}

  public void write(Path file) throws IOException {
    try (var out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(this);
    }
  }

  static RunPlan read(Path file) throws IOException, ClassNotFoundException {
    try (var in = new ObjectInputStream(Files.newInputStream(file))) {
      return (RunPlan) in.readObject();
    }
  }
}
