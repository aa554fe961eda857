package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.tests.runner.TestSelection;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.Shell;
import dev.lungo.platform.tree.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The command with which Maven or Gradle would run some tests. It is needed before any of the
 * project's code may run, so it comes from the names of files alone.
 *
 * @param chosen for the folder of each module, the classes in its {@code src/test} that match
 */
record RealBuild(Path root, boolean isMaven, Map<Path, Set<String>> chosen, String command) {
  /** The groups are the module's folder and the class. */
  private static final Pattern TEST_SOURCE =
      Pattern.compile(
          "(.*?)(?:^|/)src/test/(?:java|kotlin|groovy|scala)/(.*)\\.(?:java|kt|groovy|scala)");

  /** Gradle's settings give a project a name that is not its folder's. */
  private static final Pattern RENAMING = Pattern.compile("(?<!rootProject)\\.name\\s*=");

  /** Looks for the tests in {@code within}, which is the build's root or a folder below it. */
  static RealBuild of(
      Path root,
      boolean isMaven,
      Path within,
      String tests,
      FileTree tree,
      Cancellation cancellation)
      throws IOException, InterruptedException {
    TestSelection selection = new TestSelection(tests);
    Map<Path, Set<String>> chosen = new ConcurrentSkipListMap<>();
    tree.walkWithTracked(
        within,
        cancellation,
        entry -> {
          Matcher source = TEST_SOURCE.matcher(entry.relative());
          if (entry.isFile() && source.matches() && selection.mayChooseWithin(source.group(2))) {
            chosen
                .computeIfAbsent(
                    within.resolve(source.group(1)), module -> new ConcurrentSkipListSet<>())
                .add(source.group(2));
          }
          // Other folders of src hold no tests, but may hold whole projects as test data.
          return !entry.ignored()
              && !entry.relative().matches("(.*/)?src/(main|it|test/resources)");
        });
    boolean wholeBuild = selection.isEverything() && within.equals(root);
    Map<Path, Set<String>> named = wholeBuild ? Map.of() : chosen;
    String command = isMaven ? maven(root, tests, named.keySet()) : gradle(root, tests, named);
    return new RealBuild(root, isMaven, chosen, command);
  }

  /** The folder in which the build puts what it makes. */
  String buildFolder() {
    return isMaven ? "target" : "build";
  }

  private static String maven(Path root, String tests, Set<Path> modules) {
    List<String> words = new ArrayList<>(List.of("test", "-B", "-q"));
    if (!tests.isEmpty()) {
      words.add("-Dtest=" + tests);
    }
    if (!modules.isEmpty() && !modules.equals(Set.of(root))) {
      String list =
          modules.stream().map(one -> relative(root, one)).collect(Collectors.joining(","));
      words.addAll(List.of("-pl", list, "-am"));
    }
    if (!tests.isEmpty() && !modules.equals(Set.of(root))) {
      words.add("-Dsurefire.failIfNoSpecifiedTests=false");
    }
    return line(program(root, "mvnw", "mvn"), words);
  }

  /** Gradle's filters have a syntax of their own, so each class is named. */
  private static String gradle(Path root, String tests, Map<Path, Set<String>> modules)
      throws IOException {
    String settings =
        TextFile.read(root.resolve("settings.gradle")).orElse("")
            + TextFile.read(root.resolve("settings.gradle.kts")).orElse("");
    String program = program(root, "gradlew", "gradle");
    TestSelection selection = new TestSelection(tests);
    List<String> commands = new ArrayList<>();
    modules.forEach(
        (module, classes) -> {
          List<String> words = new ArrayList<>(gradleTask(root, module, settings));
          for (String type : tests.isEmpty() ? Set.<String>of() : classes) {
            for (String ending : selection.namesWithin(type)) {
              words.addAll(List.of("--tests", type.replace('/', '.') + ending));
            }
          }
          commands.add(line(program, words));
        });
    if (commands.isEmpty()) {
      List<String> words = new ArrayList<>(List.of("test"));
      for (String pattern : tests.isEmpty() ? new String[0] : tests.split(",")) {
        words.addAll(List.of("--tests", pattern.replace("**/", "").replaceAll("[#/]", ".")));
      }
      commands.add(line(program, words));
    }
    return String.join(" && ", commands);
  }

  /**
   * A module's test task. Its path follows from its folder if the settings include it by that name.
   * Otherwise Gradle is started in the folder, which fails only if that has settings of its own.
   */
  private static List<String> gradleTask(Path root, Path module, String settings) {
    if (module.equals(root)) {
      return List.of(settings.contains("include") ? ":test" : "test");
    }
    String path = relative(root, module).replace('/', ':');
    boolean included =
        Pattern.compile("include\\b[^{}]*?['\"]:?" + Pattern.quote(path) + "['\"]")
            .matcher(settings)
            .find();
    return included && !RENAMING.matcher(settings).find()
        ? List.of(":" + path + ":test")
        : List.of("-p", relative(root, module), "test");
  }

  /** The wrapper comes first. A module's is in a folder above it. */
  private static String program(Path root, String wrapper, String installed) {
    Path top = GitRepository.rootOf(root);
    for (Path up = root; up != null && up.startsWith(top); up = up.getParent()) {
      Path script = up.resolve(wrapper);
      if (Files.isRegularFile(script)) {
        String path = Workspace.slashed(root.relativize(script));
        return !Files.isExecutable(script) ? "sh " + path : up.equals(root) ? "./" + path : path;
      }
    }
    return installed;
  }

  private static String relative(Path root, Path module) {
    return module.equals(root) ? "." : Workspace.slashed(root.relativize(module));
  }

  /** A program and its arguments, quoted only where the shell needs it. */
  static String line(String program, List<String> words) {
    return program + " " + Shell.join(words);
  }
}
