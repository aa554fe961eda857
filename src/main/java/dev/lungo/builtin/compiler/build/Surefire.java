package dev.lungo.builtin.compiler.build;

import static dev.lungo.builtin.compiler.build.BuildReports.path;
import static dev.lungo.builtin.compiler.build.BuildReports.paths;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.builtin.compiler.build.TestRunner.Framework;
import dev.lungo.builtin.compiler.build.TestRunner.Limit;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out from Surefire's parameters how it starts the tests. */
final class Surefire {
  /** The parameters that are mirrored, and then those that cannot change a test's verdict. */
  private static final Set<String> UNDERSTOOD =
      BuildReports.words(
          """
          argLine systemPropertyVariables systemProperties environmentVariables workingDirectory
          includes excludes groups excludedGroups enableAssertions jvm jdkToolchain useModulePath
          properties parallel threadCount threadCountClasses threadCountMethods useUnlimitedThreads

          encoding trimStackTrace useFile printSummary reportFormat reportsDirectory
          reportNameSuffix disableXmlReport redirectTestOutputToFile statelessTestsetReporter
          consoleOutputReporter statelessTestsetInfoReporter enableOutErrElements
          enablePropertiesElement failIfNoTests failIfNoSpecifiedTests testFailureIgnore tempDir
          forkedProcessExitTimeoutInSeconds forkedProcessTimeoutInSeconds shutdown forkNode
          enableProcessChecker useManifestOnlyJar perCoreThreadCount testSourceDirectory
          """);

  private static final Map<String, Limit> LIMITING =
      Map.of(
          "forkCount", Limit.ONE_CLASS,
          "reuseForks", Limit.ONE_CLASS,
          "runOrder", Limit.ONE_CLASS,
          "rerunFailingTestsCount", Limit.NO_FAILURE,
          "skipAfterFailureCount", Limit.NO_FAILURE);

  private static final List<String> DEFAULT_INCLUDES =
      List.of("**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java");

  private final MavenMojo mojo;
  private final JsonNode libraries;
  private final List<String> obstacles = new ArrayList<>();

  private Surefire(MavenMojo mojo) {
    this.mojo = mojo;
    libraries = mojo.report().path("libraries");
  }

  /** {@code runs} are the module's executions of Surefire. */
  static TestRunner runner(List<MavenMojo> runs, JsonNode build, JsonNode project) {
    Surefire surefire = new Surefire(runs.isEmpty() ? new MavenMojo(Json.object()) : runs.get(0));
    if (runs.size() != 1) {
      surefire.obstacles.add("the build runs Surefire " + runs.size() + " times");
    }
    return surefire.describe(build, project);
  }

  /** Whether Surefire has yet to download the launcher, which a real run will do. */
  static boolean lacksLauncher(MavenMojo mojo) {
    JsonNode libraries = mojo.report().path("libraries");
    return mojo.isAtLeast(2, 22)
        && libraries.has("org.junit.platform:junit-platform-commons")
        && !new Surefire(mojo).has("junit-platform-launcher");
  }

  private TestRunner describe(JsonNode build, JsonNode project) {
    JsonNode report = mojo.report();
    Path folder = path(project.path("folder"));
    Set<Limit> limits = EnumSet.noneOf(Limit.class);
    for (String parameter : mojo.changed()) {
      if (LIMITING.containsKey(parameter) && !mojo.text("forkCount").equals("0")) {
        limits.add(LIMITING.get(parameter));
      } else if (!UNDERSTOOD.contains(parameter) && !isAsGoodAsDefault(parameter)) {
        obstacles.add("Surefire is configured with " + parameter);
      }
    }
    if (report.path("pluginDependencies").asInt() > 0) {
      obstacles.add("Surefire has dependencies of its own");
    }
    List<Path> classPath = new ArrayList<>(List.of(path(project.path("testOutput"))));
    classPath.addAll(paths(report.path("path")));
    List<Path> modulePath =
        mojo.isAtLeast(2, 21) && !mojo.isOff("useModulePath")
            ? paths(report.path("modulePath"))
            : List.of();
    classPath.removeAll(modulePath);
    if (!modulePath.isEmpty()
        && report.path("version").asText().matches("2\\..*|3\\.0\\.0-M[1-5]")) {
      obstacles.add("this Surefire starts a Java module in an older way");
    }

    List<String> arguments =
        new ArrayList<>(mojo.isOff("enableAssertions") ? List.of() : List.of("-ea"));
    BuildReports.split(report.path("argLine").asText())
        .forEach(one -> arguments.add(resolved(one)));
    Map<String, String> properties = new TreeMap<>(mojo.map("systemProperties"));
    properties.putAll(mojo.map("systemPropertyVariables"));
    properties.putAll(Json.texts(build.path("userProperties")));
    // Surefire sets its properties in the running JVM, when these have been read already.
    for (String early :
        List.of("file.encoding", "java.library.path", "jdk.map.althashing.threshold")) {
      properties.remove(early);
    }
    if (Stream.of(
            "user.language",
            "user.country",
            "user.region",
            "user.timezone",
            "java.io.tmpdir",
            "line.separator")
        .anyMatch(properties::containsKey)) {
      obstacles.add("Surefire sets a property that the JVM reads when it starts");
    }
    properties.putAll(junitParameters());
    properties.put("basedir", folder.toString());
    properties.put("localRepository", build.path("localRepository").asText());
    properties.replaceAll((name, value) -> resolved(value));
    Map<String, String> environment = mojo.map("environmentVariables");
    environment.replaceAll((name, value) -> resolved(value));

    Framework framework = framework();
    if (framework == Framework.JUNIT_4
        && Stream.of("groups", "excludedGroups")
            .flatMap(name -> mojo.list(name).stream())
            .anyMatch(category -> !category.matches("([a-z]\\w*\\.)+[A-Z][\\w$]*"))) {
      obstacles.add("Surefire chooses JUnit 4's categories by a pattern");
    }
    return new TestRunner(
        framework,
        path(report.path("jdk")),
        classPath,
        modulePath,
        framework == Framework.JUNIT_PLATFORM ? paths(report.path("runnerPath")) : List.of(),
        arguments,
        properties,
        environment,
        folder.resolve(resolved(mojo.text("workingDirectory"))).normalize(),
        new PathFilter(
            patterns("includes", DEFAULT_INCLUDES), patterns("excludes", List.of("**/*$*"))),
        mojo.list("groups"),
        mojo.list("excludedGroups"),
        obstacles.stream().distinct().toList(),
        limits);
  }

  /** Older versions have other defaults, and some builds spell a default out. */
  private boolean isAsGoodAsDefault(String parameter) {
    String value = mojo.text(parameter);
    return switch (parameter) {
      case "skip", "skipTests", "skipExec" -> value.equals("false");
      case "forkMode" -> value.equals("once");
      default -> false;
    };
  }

  private Framework framework() {
    boolean junit4 = libraries.path("junit:junit").asText().startsWith("4");
    boolean platform =
        mojo.isAtLeast(2, 22) && libraries.has("org.junit.platform:junit-platform-commons");
    if (libraries.has("org.testng:testng") || (!platform && !junit4)) {
      obstacles.add("Surefire does not run these tests with JUnit 4 or the JUnit Platform");
      return Framework.OTHER;
    } else if (!platform) {
      return Framework.JUNIT_4;
    }
    boolean declaresEngine = libraries.has("org.junit.platform:junit-platform-engine");
    if (!has("junit-platform-engine")
        || (libraries.has("org.junit.jupiter:junit-jupiter-api") && !has("junit-jupiter-engine"))) {
      obstacles.add("JUnit's engine is not downloaded");
    } else if ((!declaresEngine && !mojo.isAtLeast(3, 0))
        || (junit4 && !has("junit-vintage-engine") && (!declaresEngine || mojo.isAtLeast(3, 6)))) {
      obstacles.add("Surefire chooses JUnit's engines itself");
    }
    return Framework.JUNIT_PLATFORM;
  }

  private boolean has(String artifact) {
    return Stream.of("path", "runnerPath")
        .flatMap(name -> paths(mojo.report().path(name)).stream())
        .anyMatch(jar -> String.valueOf(jar.getFileName()).startsWith(artifact + "-"));
  }

  /** The JUnit Platform also reads these from system properties. */
  private Map<String, String> junitParameters() {
    Map<String, String> given = mojo.map("properties");
    Properties parsed = new Properties();
    try {
      parsed.load(new StringReader(given.getOrDefault("configurationParameters", "")));
    } catch (IOException | IllegalArgumentException malformed) {
      obstacles.add("Surefire's configurationParameters cannot be read");
    }
    given.remove("configurationParameters");
    given.keySet().forEach(name -> obstacles.add("Surefire is configured with " + name));
    Map<String, String> parameters = new TreeMap<>();
    parsed.stringPropertyNames().forEach(name -> parameters.put(name, parsed.getProperty(name)));
    return parameters;
  }

  /** Surefire's patterns, for the paths of class files. */
  private List<String> patterns(String parameter, List<String> defaults) {
    List<String> patterns = new ArrayList<>();
    for (String entry : mojo.list(parameter).isEmpty() ? defaults : mojo.list(parameter)) {
      if (entry.matches(".*([%#!]|\\$\\{).*")) {
        obstacles.add("Surefire's " + parameter + " have the pattern " + entry);
      }
      for (String pattern : entry.split("\\s*,\\s*")) {
        String name = pattern.replaceFirst("\\.(java|class|\\*)$", "").replace('.', '/');
        patterns.add(
            (name.startsWith("**/") ? "" : "**/") + name + (name.endsWith("**") ? "" : ".class"));
      }
    }
    return patterns;
  }

  private String resolved(String value) {
    String text = value.replace("${surefire.forkNumber}", "1");
    if (text.contains("${") || text.contains("@{")) {
      obstacles.add("a plugin may set " + text + " while the build runs");
    }
    return text;
  }
}
