package dev.lungo.history.receipt;

import dev.lungo.platform.files.Glob;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.testreport.ReportFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Knows which tests a runner finds by itself. A runner that is given a file or a class runs it
 * whatever its name, so a later run of "everything" may well leave it out.
 */
final class TestDiscovery {
  private static final List<String> PYTEST_SETTINGS =
      List.of(
          "pytest.ini",
          ".pytest.ini",
          "pytest.toml",
          "pyproject.toml",
          "tox.ini",
          "setup.cfg",
          "conftest.py");

  private TestDiscovery() {}

  /**
   * Whether the wider check, begun then in this folder, found the tests that only the narrower
   * names.
   */
  static boolean finds(CheckScope wider, CheckScope narrower, Path folder, Instant began) {
    boolean isMaven = !wider.program().equals("gradle") && !narrower.program().equals("gradle");
    List<String> tests =
        isMaven && !wider.filters().equals(narrower.filters()) ? narrower.namedTests() : List.of();
    List<String> reported =
        tests.isEmpty() ? List.of() : ReportFiles.classesRunSince(folder, began);
    // run_tests writes no reports, so the build's own choice of classes is not known.
    boolean unknown =
        reported.isEmpty()
            && wider.program().equals(CheckScope.RUN_TESTS)
            && choosesClasses(folder);
    return tests.stream()
            .allMatch(
                test ->
                    (reported.isEmpty() && wider.names(test))
                        || (!unknown && mavenRan(test, reported)))
        && narrower.targets().stream()
            .allMatch(target -> wider.targets().contains(target) || finds(wider, target, folder));
  }

  /** The build may exclude any class, so the reports decide. Without any, the usual names count. */
  private static boolean mavenRan(String test, List<String> reported) {
    String name = test.replaceAll("(\\.java)?(#.*)?$|.*[./](?!java\\b)", "");
    Glob pattern = new Glob(name);
    return reported.isEmpty()
        ? name.matches("Test.*|.*(Tests?|TestCase|\\*)")
        : reported.stream()
            .anyMatch(type -> pattern.matches(type.replaceFirst("\\$.*", "").replace('.', '/')));
  }

  private static boolean choosesClasses(Path folder) {
    try {
      String pom = TextFile.read(folder.resolve("pom.xml")).orElse("");
      int surefire = pom.indexOf("surefire");
      return surefire >= 0 && pom.indexOf("cludes", surefire) >= 0;
    } catch (IOException unreadable) {
      return true;
    }
  }

  private static boolean finds(CheckScope wider, String target, Path folder) {
    String path =
        target.replaceFirst("::.*", "").replace(folder + "/", "").replaceFirst("^\\./", "");
    boolean namesNothing = wider.targets().isEmpty();
    return switch (wider.program()) {
      case "pytest" ->
          wider.targets().contains(path)
              || (!path.startsWith("../")
                  && !(namesNothing && path.startsWith("/"))
                  && (!path.endsWith(".py") || path.matches("(.*/)?(test_[^/]*|[^/]*_test)\\.py"))
                  && PYTEST_SETTINGS.stream()
                      .allMatch(name -> pytestAllows(folder.resolve(name), path, namesNothing)));
      case "unittest" -> !namesNothing || path.equals("discover") || unittestFinds(path, folder);
      case "mocha" -> path.matches((namesNothing ? "test" : ".*") + "(/[^/]*)?");
      default -> true;
    };
  }

  /** Whether a file of settings lets pytest collect a path. */
  private static boolean pytestAllows(Path settings, String path, boolean usesTestPaths) {
    String text;
    try {
      text = TextFile.read(settings).orElse("");
    } catch (IOException unreadable) {
      return false;
    }
    List<String> roots = values("(?m)^testpaths\\s*=(\\s*\\[[^]]*]|.*(?:\\R[ \\t]+.*)*)", text);
    List<String> ignored =
        values("(?:--ignore[= ]|(?:norecursedirs|collect_ignore)\\s*=)(\\s*\\[[^]]*]|.*)", text);
    return ignored.stream().noneMatch(name -> ("/" + path + "/").contains("/" + name + "/"))
        && (!usesTestPaths
            || roots.isEmpty()
            || roots.stream()
                .anyMatch(root -> root.equals(".") || (path + "/").startsWith(root + "/")));
  }

  /** The words in the first group of each match, whether they are written as INI or as TOML. */
  private static List<String> values(String pattern, String text) {
    Matcher settings = Pattern.compile(pattern).matcher(text);
    return settings
        .results()
        .flatMap(setting -> Arrays.stream(setting.group(1).split("[\\s,\"'\\[\\]]+")))
        .map(word -> word.replaceAll("^\\./|/$", ""))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  /** It enters only packages, and loads only the modules whose names begin with "test". */
  private static boolean unittestFinds(String name, Path folder) {
    File at = folder.toFile();
    for (String part : name.split("[./]")) {
      at = new File(at, part);
      if (!at.isDirectory()) {
        return part.startsWith("test");
      } else if (!new File(at, "__init__.py").isFile()) {
        return false;
      }
    }
    return false;
  }
}
