package dev.lungo.builtin.compiler.tests;

import dev.lungo.builtin.compiler.build.BuildModule;
import dev.lungo.builtin.compiler.build.PathFilter;
import dev.lungo.builtin.compiler.build.ResourceSet;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.build.TestRunner;
import dev.lungo.builtin.compiler.tests.runner.RunPlan;
import dev.lungo.builtin.compiler.tests.runner.Staging;
import dev.lungo.builtin.compiler.tests.runner.TestJvm;
import dev.lungo.builtin.compiler.tests.runner.TestSelection;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.Shell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/**
 * Writes the shell code that runs the tests without the build: one {@link TestJvm} for each module.
 * If one of them ends without a verdict, the code goes on to the real build.
 */
final class DirectRun {
  private static final String SCRIPT =
      """
      (
      stage=%s status=
      trap 'rm -rf "$stage"' EXIT
      verdict() {
        case $1 in
        %d) status=0; return;;
        %d) status=1; return;;
        %d) exit 1;;
        %d) return;;
        %d) ;;
        *) echo "%sthe tests' JVM ended with status $1.]";;
        esac
        %s
        exit
      }
      %s
      [ "$status" ] || { echo %s; echo 'Tests run: 0, Failures: 0, Errors: 0, Skipped: 0'; exit 1; }
      exit "$status"
      )""";

  private final TestedModules tested;
  private final RealBuild real;
  private final String tests;
  private final Path runner;
  private final Path plans;
  private final Path stage;
  private final List<RunPlan.Copy> copies = new ArrayList<>();
  private final List<Path> installed = new ArrayList<>();

  /** For each of the build's output folders, the copies: classes, and then Gradle's resources. */
  private final Map<Path, List<Path>> staged = new LinkedHashMap<>();

  /** {@code home} has the runner's classes in {@code runner}. */
  DirectRun(TestedModules tested, RealBuild real, String tests, HelperFolder home, Path runner)
      throws IOException {
    this.tested = tested;
    this.real = real;
    this.tests = tests;
    this.runner = runner;
    plans = Files.createTempDirectory(home.input(), "run");
    stage = home.output().resolve(plans.getFileName());
  }

  /** The files of lungo's own that the {@link #script} reads. */
  List<Path> installed() {
    return installed;
  }

  /** {@code classes} gives lungo's compiled classes for each of the build's output folders. */
  String script(Map<Path, Path> classes) throws IOException {
    List<String> folders = new ArrayList<>();
    for (SourceSet set : tested.sets()) {
      Path compiled = classes.get(set.output());
      if (compiled == null) {
        throw new IOException("lungo's compiler gave no classes for " + set.output());
      }
      stage(set, compiled).forEach(folder -> folders.add(folder.toString()));
    }
    // The JVM takes an entry of its class path for a folder only if that exists when it starts.
    List<String> lines = new ArrayList<>(List.of(RealBuild.line("mkdir -p", folders)));
    for (BuildModule module : tested.modules()) {
      start(module, lines);
    }
    return SCRIPT.formatted(
        Shell.quote(stage.toString()),
        TestJvm.PASSED,
        TestJvm.FAILED,
        TestJvm.STOPPED,
        TestJvm.NO_MATCH,
        TestJvm.UNSURE,
        TestJvm.REAL_BUILD,
        real.command(),
        String.join("\n", lines),
        Shell.quote(noMatch()));
  }

  private String noMatch() {
    TestRunner first = tested.modules().get(0).runner();
    boolean hasTags = !first.includedTags().isEmpty() || !first.excludedTags().isEmpty();
    return (tests.isEmpty() ? "No test was found" : "No test matches " + tests)
        + (hasTags ? " among those whose tags the build allows." : ".");
  }

  /** Plans the copies of a source set. They keep the names that the build gives its folders. */
  private List<Path> stage(SourceSet set, Path classes) throws IOException {
    Path output = set.output();
    Path own = stage.resolve(String.valueOf(staged.size())).resolve(real.buildFolder());
    String name = String.valueOf(output.getFileName());
    Path classFolder = own.resolve(real.isMaven() ? name : "classes/java/" + name);
    Path resourceFolder = real.isMaven() ? classFolder : own.resolve("resources/" + name);
    for (ResourceSet resources : set.resources()) {
      List<String> placeholders = List.copyOf(resources.placeholders());
      Map<String, String> values = Map.copyOf(resources.values());
      for (Path file : TestedModules.filesIn(resources.root(), resources.filter())) {
        copies.add(
            new RunPlan.Copy(
                resources.root().resolve(file).toString(),
                resourceFolder.resolve(resources.target()).resolve(file).toString(),
                placeholders,
                values));
      }
    }
    copies.add(new RunPlan.Copy(classes.toString(), classFolder.toString(), List.of(), Map.of()));
    List<Path> folders =
        real.isMaven() ? List.of(classFolder) : List.of(classFolder, resourceFolder);
    staged.put(output, folders);
    return folders;
  }

  /** Writes the files for a module's JVM, and adds the lines that start it. */
  private void start(BuildModule module, List<String> lines) throws IOException {
    TestRunner settings = module.runner();
    boolean junit4 = settings.framework() == TestRunner.Framework.JUNIT_4;
    String java = settings.jdk().resolve("bin/java").toString();
    List<String> arguments = new ArrayList<>(settings.jvmArguments());
    if (!real.isMaven()) {
      settings.properties().forEach((name, value) -> arguments.add("-D" + name + "=" + value));
    }
    arguments.replaceAll(argument -> restaged(argument, module));
    if (!settings.modulePath().isEmpty()) {
      arguments.addAll(moduleArguments(module));
    }
    if (!copies.isEmpty()
        && arguments.stream()
            .anyMatch(one -> one.contains(stage.toString()) || one.startsWith("-javaagent"))) {
      List<String> words =
          List.of(
              java,
              "-cp",
              runner.toString(),
              Staging.class.getName(),
              write(plan(module, junit4), lines.size()));
      lines.add(RealBuild.line("env", words) + "; verdict $?");
    }

    List<Path> added = junit4 ? RunnerFiles.forJUnit4() : settings.runnerPath();
    installed.addAll(junit4 ? added : List.of());
    List<Path> classPath = new ArrayList<>(settings.classPath());
    classPath.addAll(added);
    classPath.add(runner);
    arguments.addAll(
        List.of(
            "-cp",
            joined(classPath),
            TestJvm.class.getName(),
            write(plan(module, junit4), lines.size())));
    Path argumentFile = plans.resolve(lines.size() + ".args");
    Files.write(argumentFile, arguments.stream().map(DirectRun::forArgumentFile).toList());

    List<String> words = new ArrayList<>();
    settings
        .environment()
        .forEach((name, value) -> words.add(name + "=" + restaged(value, module)));
    words.addAll(List.of(java, "@" + argumentFile));
    String folder = Shell.quote(settings.workingFolder().toString());
    lines.add(
        "(mkdir -p %s && cd %<s && %s); verdict $?"
            .formatted(folder, RealBuild.line("exec env", words)));
  }

  /** The first JVM that gets a plan makes all the copies. */
  private String write(RunPlan plan, int number) throws IOException {
    Path file = plans.resolve(number + ".plan");
    plan.write(file);
    copies.clear();
    return file.toString();
  }

  /** As Surefire does, this patches the tests into the module and opens their packages. */
  private List<String> moduleArguments(BuildModule module) throws IOException {
    String name = module.main().moduleName();
    Set<String> arguments = new LinkedHashSet<>();
    arguments.add("--module-path=" + joined(module.runner().modulePath()));
    arguments.add("--patch-module=" + name + "=" + joined(List.of(module.test().output())));
    arguments.add("--add-reads=" + name + "=ALL-UNNAMED");
    arguments.add("--add-modules=ALL-MODULE-PATH");
    TestSelection selection = new TestSelection(tests);
    TestSelection filter = new TestSelection(filter(module));
    for (Path root : module.test().roots()) {
      for (Path file : TestedModules.filesIn(root, PathFilter.ALL)) {
        String path = Workspace.slashed(file).replaceFirst("\\.java$", "");
        if (file.getParent() != null
            && selection.mayChooseWithin(path)
            && filter.mayChooseWithin(path)) {
          String opened = Workspace.slashed(file.getParent()).replace('/', '.');
          arguments.add("--add-opens=" + name + "/" + opened + "=ALL-UNNAMED");
        }
      }
    }
    return List.copyOf(arguments);
  }

  /** A class path, with the copies in the place of the build's output folders. */
  private String joined(List<Path> entries) {
    return entries.stream()
        .flatMap(entry -> staged.getOrDefault(entry, List.of(entry)).stream())
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Makes a setting that names one of the build's output folders name its copy. */
  private String restaged(String setting, BuildModule module) {
    String text = setting;
    for (Map.Entry<Path, List<Path>> copy : staged.entrySet()) {
      text =
          TestedModules.mention(copy.getKey(), module)
              .matcher(text)
              .replaceAll(Matcher.quoteReplacement(copy.getValue().get(0).toString()));
    }
    return text;
  }

  private RunPlan plan(BuildModule module, boolean junit4) {
    TestRunner settings = module.runner();
    List<String> classFolders = new ArrayList<>();
    staged.forEach(
        (output, folders) ->
            classFolders.add(
                output.equals(module.test().output()) ? 0 : classFolders.size(),
                folders.get(0).toString()));
    Map<String, String> properties =
        new HashMap<>(real.isMaven() ? settings.properties() : Map.of());
    properties.replaceAll((name, value) -> restaged(value, module));
    return new RunPlan(
        List.copyOf(copies),
        stage.toString(),
        classFolders,
        module.test().output().toString(),
        real.buildFolder(),
        tests,
        filter(module),
        List.copyOf(settings.includedTags()),
        List.copyOf(settings.excludedTags()),
        junit4,
        settings.limits().contains(TestRunner.Limit.ONE_CLASS),
        settings.limits().contains(TestRunner.Limit.NO_FAILURE),
        module.equals(tested.modules().get(tested.modules().size() - 1)),
        properties);
  }

  /**
   * Surefire's -Dtest replaces the build's includes and excludes. Gradle's --tests adds to them.
   */
  private String filter(BuildModule module) {
    PathFilter filter =
        real.isMaven() && !tests.isEmpty() ? PathFilter.ALL : module.runner().filter();
    List<String> patterns = new ArrayList<>();
    filter.includes().forEach(pattern -> patterns.add(anchored(pattern)));
    filter.excludes().forEach(pattern -> patterns.add("!" + anchored(pattern)));
    return String.join(",", patterns);
  }

  private static String anchored(String pattern) {
    return pattern.startsWith("/") || pattern.startsWith("%regex[") ? pattern : "/" + pattern;
  }

  private static String forArgumentFile(String argument) {
    String escaped = argument.replace("\\", "\\\\").replace("\"", "\\\"");
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
  }
}
