package dev.lungo.platform.document;

import java.util.Optional;
import java.util.function.Predicate;

/**
 * The name of a class as a model writes it: {@code Entry}, {@code Map.Entry}, {@code
 * java.util.Map$Entry} or {@code java/util/Map.java}.
 *
 * @param dotted the name with dots as its only separators
 */
public record ClassName(String dotted) {
  static final String SUFFIX = ".class";

  /** How well a class file fits a name, the best first. */
  enum Fit {
    FULL_NAME,
    TOP_LEVEL,
    NESTED
  }

  /** Empty if the text cannot be a class's name. */
  public static Optional<ClassName> parse(String text) {
    String dotted = dots(text.replaceFirst("\\.(java|kt|class)$", ""));
    return dotted.matches("(?U)(?:\\w++\\.)*+\\p{Lu}\\w*+")
        ? Optional.of(new ClassName(dotted))
        : Optional.empty();
  }

  public String simple() {
    return dotted.substring(dotted.lastIndexOf('.') + 1);
  }

  /**
   * Whether a source file at this path would declare the class, or the one that it is nested in.
   */
  public boolean isDeclaredIn(String sourcePath) {
    String file = "." + dots(sourcePath.replaceFirst("\\.\\w+$", ""));
    return file.endsWith("." + dotted.replaceFirst("(?U)((?:^|\\.)\\p{Lu}\\w*)\\..*", "$1"));
  }

  /** How a class file fits, given its path below a root of the class path. */
  Optional<Fit> fit(String classFile) {
    int end = classFile.length() - SUFFIX.length();
    String simple = simple();
    if (!classFile.endsWith(SUFFIX) || !classFile.startsWith(simple, end - simple.length())) {
      return Optional.empty();
    }
    String full = of(classFile);
    if (full.equals(dotted)) {
      return Optional.of(Fit.FULL_NAME);
    } else if (!full.endsWith("." + dotted)) {
      return Optional.empty();
    }
    return Optional.of(
        classFile.charAt(end - dotted.length() - 1) == '$' ? Fit.NESTED : Fit.TOP_LEVEL);
  }

  /** The full name of the class in a class file. */
  static String of(String classFile) {
    return dots(classFile.substring(0, classFile.length() - SUFFIX.length()));
  }

  /** The file of the outermost class around a class, if that exists, and else the class's own. */
  static String outermost(String classFile, Predicate<String> exists) {
    int at = classFile.indexOf('$', classFile.lastIndexOf('/') + 2);
    for (; at > 0; at = classFile.indexOf('$', at + 1)) {
      if (exists.test(classFile.substring(0, at) + SUFFIX)) {
        return classFile.substring(0, at) + SUFFIX;
      }
    }
    return classFile;
  }

  /** What the paths of the classes that are nested in a class start with. */
  static String nestedPrefix(String classFile) {
    return classFile.substring(0, classFile.length() - SUFFIX.length()) + "$";
  }

  private static String dots(String name) {
    return name.replace('/', '.').replace('$', '.');
  }
}
