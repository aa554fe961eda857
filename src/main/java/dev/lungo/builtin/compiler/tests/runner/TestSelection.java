package dev.lungo.builtin.compiler.tests.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A choice of tests, in the syntax of Maven's {@code -Dtest}. A class is given as its path without
 * an extension, such as {@code shop/CartTest$Empty}. A pattern that begins with a slash must match
 * from the start of that path, and any other from the start of a package or of the class's name.
 */
public final class TestSelection {
  private static final Pattern REGEX = Pattern.compile("%regex\\[([^#]*)(?:#(.*))?]");
  private static final Pattern WILDCARD = Pattern.compile("\\*\\*/|\\*\\*|[*?]|[^*?]+");

  private final List<Choice> included = new ArrayList<>();
  private final List<Choice> excluded = new ArrayList<>();

  /**
   * One pattern.
   *
   * @param methodText the pattern for methods as it was written; empty if there is none
   */
  private record Choice(Pattern type, @Nullable Pattern method, String methodText, String text) {
    boolean matches(String path) {
      return type.matcher(path + ".class").matches();
    }

    /** A class stands for the classes that are nested in it too, unless a method is named. */
    boolean matches(String path, List<String> names) {
      if (method != null) {
        return matches(path) && names.stream().anyMatch(method.asMatchPredicate());
      }
      int nested = path.lastIndexOf('$');
      return matches(path) || (nested > 0 && matches(path.substring(0, nested), names));
    }
  }

  /**
   * Reads patterns that are separated by commas. No pattern means every test.
   *
   * @throws IllegalArgumentException if a regular expression is malformed
   */
  public TestSelection(String patterns) {
    for (String written : patterns.split(",")) {
      boolean excludes = written.strip().startsWith("!");
      String text = written.strip().substring(excludes ? 1 : 0).strip();
      if (!text.isEmpty()) {
        add(text, excludes ? excluded : included);
      }
    }
  }

  /**
   * Rewrites what models often send into Maven's own syntax: a file's path, a package, {@code
   * CartTest.total}, {@code CartTest::total()}, {@code CartTest.Empty}, and names between spaces.
   */
  public static String normalised(String written) {
    List<String> patterns = new ArrayList<>();
    String joined = written.strip().replaceAll("\\s*([#+])\\s*", "$1").replaceAll("!\\s+", "!");
    for (String each : joined.split("\\s*,\\s*|\\s+(?![^\\[]*])")) {
      String pattern = each.replaceFirst("^-Dtest=", "").replaceAll("^['\"]|['\"]$", "");
      if (!pattern.contains("%regex[")) {
        pattern =
            pattern
                .replaceFirst("^(!?)(?:.*/)?src/test/\\w+/", "$1")
                .replaceFirst("\\.(java|kt|groovy|scala|class)(?=$|#|::)", "")
                .replace("::", "#")
                .replaceAll("\\([^)]*\\)", "")
                .replaceFirst("(\\b\\p{Lu}[\\w$]*)\\.(\\p{Ll}[^.#/]*)$", "$1#$2")
                .replaceAll("(?<=\\b\\p{Lu}\\w{0,200})\\.(?=\\p{Lu})", "\\$");
        if (pattern.matches("!?(\\p{Ll}\\w*[./])+(\\p{Ll}[\\p{Ll}\\d_]*)?")) {
          pattern = pattern.replace('.', '/').replaceFirst("/?$", "/**/*");
        } else if (pattern.matches("!?(\\p{Ll}\\w*\\.)+\\*")) {
          pattern = pattern.replace('.', '/');
        }
      }
      if (!pattern.isEmpty()) {
        patterns.add(pattern);
      }
    }
    return String.join(",", patterns);
  }

  public boolean isEverything() {
    return included.isEmpty() && excluded.isEmpty();
  }

  /** Whether some test of the class may be chosen. */
  public boolean mayChoose(String path) {
    return (included.isEmpty() || included.stream().anyMatch(choice -> choice.matches(path)))
        && excluded.stream().noneMatch(choice -> choice.method == null && choice.matches(path));
  }

  /** Whether some test of a top-level class, or of a class that is nested in it, may be chosen. */
  public boolean mayChooseWithin(String path) {
    return !namesWithin(path).isEmpty();
  }

  /**
   * What is chosen of a top-level class, as the endings that Gradle's {@code --tests} needs after
   * the class's name: an empty one, {@code .total} or {@code $Empty}. Gradle can neither exclude a
   * method nor match one by a regular expression, so these may choose more.
   */
  public List<String> namesWithin(String path) {
    List<String> endings = new ArrayList<>(included.isEmpty() ? List.of("") : List.of());
    for (Choice choice : included) {
      String method = choice.methodText.isEmpty() ? "" : "." + choice.methodText.replace('?', '*');
      int nested = choice.text.indexOf('$');
      if (choice.matches(path)) {
        endings.add(method);
      } else if (nested > 0
          && classPattern(choice.text.substring(0, nested)).matcher(path + ".class").matches()) {
        endings.add(choice.text.substring(nested).replace('?', '*') + method);
      }
    }
    boolean isExcluded =
        excluded.stream().anyMatch(choice -> choice.method == null && choice.matches(path));
    return isExcluded ? List.of() : endings;
  }

  /** Whether it may leave out a part of a chosen class. */
  boolean looksInside() {
    return included.stream().anyMatch(one -> one.method != null)
        || excluded.stream().anyMatch(one -> one.method != null || one.text.contains("$"));
  }

  /** Whether a test is chosen. A run of a parameterised test has two names: "a" and "a[0]". */
  boolean chooses(String path, List<String> names) {
    return (included.isEmpty() || included.stream().anyMatch(one -> one.matches(path, names)))
        && excluded.stream().noneMatch(one -> one.matches(path, names));
  }

  private static void add(String text, List<Choice> choices) {
    Matcher regex = REGEX.matcher(text);
    if (regex.matches()) {
      Pattern type = Pattern.compile(regex.group(1).isEmpty() ? ".*" : regex.group(1));
      Pattern method = regex.group(2) == null ? null : Pattern.compile(regex.group(2));
      choices.add(new Choice(type, method, "", ""));
      return;
    }
    String[] parts = text.split("#", 2);
    for (String method : parts.length == 1 ? new String[] {""} : parts[1].split("\\+")) {
      Pattern methods = method.isEmpty() ? null : Pattern.compile(wildcards(method));
      choices.add(new Choice(classPattern(parts[0]), methods, method, parts[0]));
    }
  }

  private static Pattern classPattern(String text) {
    String name = text.replaceFirst("\\.(java|class|\\*)$", "");
    String path = name.isEmpty() ? "*" : name.contains("/") ? name : name.replace('.', '/');
    String whole = path.startsWith("/") ? path.substring(1) : "**/" + path;
    return Pattern.compile(wildcards(whole.endsWith("/") ? whole + "**" : whole) + "\\.class");
  }

  private static String wildcards(String text) {
    return WILDCARD
        .matcher(text)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    switch (part.group()) {
                      case "**/" -> "(?:.*/)?";
                      case "**" -> ".*";
                      case "*" -> "[^/]*";
                      case "?" -> "[^/]";
                      default -> Pattern.quote(part.group());
                    }));
  }
}
