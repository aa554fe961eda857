package dev.lungo.builtin.compiler.build;

import static dev.lungo.builtin.compiler.build.BuildReports.path;
import static dev.lungo.builtin.compiler.build.BuildReports.paths;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Collects the steps of a Maven module that make its main classes, or its test classes. */
final class MavenSources {
  private static final List<String> DEFAULT_EXCLUDES =
      List.of("**/.git/**", "**/.gitignore", "**/.gitattributes", "**/.DS_Store", "**/*~");

  private final Path folder;
  private final Path buildFolder;
  private final Path output;
  private final BuildInputs inputs;
  private final List<MavenMojo> compilers = new ArrayList<>();
  private final List<ResourceSet> resources = new ArrayList<>();
  private final List<String> obstacles = new ArrayList<>();
  private boolean complete = true;

  /** {@code output} is the name of the project's entry that gives the classes' folder. */
  MavenSources(JsonNode project, String output, BuildInputs inputs) {
    folder = path(project.path("folder"));
    buildFolder = path(project.path("buildFolder"));
    this.output = path(project.path(output));
    this.inputs = inputs;
    if (!project.path("missing").isEmpty()) {
      addGap(project.path("missing").path(0).asText() + " is not downloaded");
    }
  }

  boolean isCompiled() {
    return !compilers.isEmpty();
  }

  void addCompiler(MavenMojo mojo) {
    if (mojo.isOn("skip") || mojo.isOn("skipMain")) {
      obstacles.add("the build skips a compilation");
    }
    compilers.add(mojo);
  }

  void addResources(MavenMojo mojo) {
    if (mojo.isOn("skip")) {
      return;
    } else if (!folder.resolve(mojo.text("outputDirectory")).normalize().equals(output)) {
      obstacles.add("the build copies resources to another folder");
      return;
    }
    List<String> placeholders = new ArrayList<>();
    for (String delimiter : mojo.list("delimiters")) {
      placeholders.add(delimiter.replaceFirst("\\*.*", ""));
    }
    if (placeholders.isEmpty() || !mojo.isOff("useDefaultDelimiters")) {
      placeholders.addAll(List.of("${", "@"));
    }
    boolean isPlain =
        mojo.text("escapeString").isEmpty() && mojo.list("mavenFilteringHints").isEmpty();
    Map<String, String> values = isPlain ? Json.texts(mojo.report().path("properties")) : Map.of();
    for (JsonNode pair : mojo.value("resources")) {
      JsonNode resource = pair.path(1);
      Path root = folder.resolve(MavenMojo.member(resource, "directory").asText()).normalize();
      Path target = output.resolve(MavenMojo.member(resource, "targetPath").asText()).normalize();
      List<String> excludes = MavenMojo.list(MavenMojo.member(resource, "excludes"));
      excludes.addAll(mojo.isOff("addDefaultExcludes") ? List.of() : DEFAULT_EXCLUDES);
      boolean filtered = MavenMojo.member(resource, "filtering").asText().equals("true");
      if (!target.startsWith(output) || root.startsWith(buildFolder)) {
        obstacles.add("the build copies resources from or to its own folder");
      } else {
        resources.add(
            new ResourceSet(
                root,
                new PathFilter(MavenMojo.list(MavenMojo.member(resource, "includes")), excludes),
                Workspace.slashed(output.relativize(target)),
                filtered ? placeholders : List.of(),
                filtered ? values : Map.of()));
      }
    }
  }

  /** Takes a step that neither compiles Java nor copies resources. */
  void addOther(MavenMojo mojo) {
    if (MavenPlugins.isHarmless(mojo, buildFolder)) {
      return;
    }
    Optional<Path> metadata = MavenPlugins.metadata(mojo, folder, output);
    if (metadata.isPresent()) {
      addMetadata(mojo, metadata.get());
    } else if (!isCompiled() || MavenPlugins.compilesAnotherLanguage(mojo)) {
      addGap(MavenPlugins.obstacle(mojo)); // It may generate sources.
    } else {
      obstacles.add(MavenPlugins.obstacle(mojo));
    }
  }

  SourceSet toSourceSet() {
    List<MavenMojo> own =
        compilers.stream()
            .filter(one -> folder.resolve(one.text("outputDirectory")).normalize().equals(output))
            .filter(one -> !one.isOn("multiReleaseOutput") && !onlyCompilesDescriptors(one))
            .sorted(Comparator.comparing(one -> !one.list("includes").isEmpty()))
            .toList();
    if (compilers.size() > 1) {
      obstacles.add("the build runs the compiler more than once");
    }
    if (own.size() != 1) {
      addGap("the build compiles in an unusual way");
    }
    // Of several runs, one that does not pick its files has the most sources.
    MavenMojo mojo = own.isEmpty() ? new MavenMojo(Json.object()) : own.get(0);
    JsonNode report = mojo.report();
    CompilerOptions options = MavenCompiler.options(mojo);
    if (!own.isEmpty()) {
      checkCompiler(mojo, options);
    }
    List<Path> roots = new ArrayList<>(paths(report.path("roots")));
    String processed = mojo.text("generatedTestSourcesDirectory", "generatedSourcesDirectory");
    roots.removeIf(root -> !processed.isEmpty() && root.equals(folder.resolve(processed)));
    roots.forEach(root -> inputs.addFile(root.resolve("module-info.java")));
    List<Path> generated = roots.stream().filter(root -> root.startsWith(buildFolder)).toList();
    if (generated.stream().anyMatch(root -> hasFiles(root.toFile()))) {
      addGap("the build has generated sources, which may be stale");
    }
    boolean modular = options.release() > 8;
    List<Path> modulePath = modular ? paths(report.path("modulePath")) : List.of();
    List<Path> classPath = paths(report.path("path"));
    classPath.removeAll(modulePath);
    List<String> includes =
        mojo.list(mojo.value("testIncludes").isEmpty() ? "includes" : "testIncludes");
    List<String> excludes =
        mojo.list(mojo.value("testExcludes").isEmpty() ? "excludes" : "testExcludes");
    return new SourceSet(
        roots,
        new PathFilter(includes, excludes),
        generated,
        output,
        classPath,
        modulePath,
        modular ? report.path("moduleName").asText() : "",
        options,
        resources,
        complete,
        obstacles.stream().distinct().toList());
  }

  private void checkCompiler(MavenMojo mojo, CompilerOptions options) {
    if (!mojo.text("compilerId").equals("javac")) {
      addGap("the build compiles with " + mojo.text("compilerId"));
    } else if (mojo.isAtLeast(4, 0)) {
      addGap("the build uses version 4 of maven-compiler-plugin");
    } else if (mojo.report().path("unresolvedModule").asBoolean()) {
      addGap("a module that module-info.java requires was not found");
    } else if (options.flags().stream().anyMatch(flag -> flag.contains("${"))) {
      addGap("a plugin sets one of the compiler's arguments");
    } else if (mojo.isOff("failOnError")) {
      obstacles.add("the build ignores compile errors");
    } else if (mojo.isOff("useModulePath") && mojo.report().has("moduleName")) {
      addGap("the build compiles a module's tests on the class path");
    }
  }

  /** Some parent POMs name a folder for generated sources whether or not a plugin fills it. */
  private static boolean hasFiles(File file) {
    File[] children = file.listFiles();
    return children == null ? file.exists() : Stream.of(children).anyMatch(MavenSources::hasFiles);
  }

  /** Such a run adds no class that other code could use. */
  private static boolean onlyCompilesDescriptors(MavenMojo mojo) {
    List<String> includes = mojo.list("includes");
    return !includes.isEmpty()
        && includes.stream().allMatch(one -> one.matches(".*(module|package)-info\\.java"));
  }

  private void addMetadata(MavenMojo mojo, Path written) {
    if (!written.startsWith(output)) {
      return;
    }
    String name = Workspace.slashed(output.relativize(written));
    if (name.isEmpty() || !inputs.exists(written)) {
      obstacles.add("the build has yet to run " + mojo.name());
    } else {
      List<String> includes = new ArrayList<>(List.of(name, name + "/**"));
      if (name.equals("META-INF/NOTICE")) {
        includes.addAll(List.of("META-INF/LICENSE", "META-INF/DEPENDENCIES"));
      }
      resources.add(new ResourceSet(output, new PathFilter(includes, List.of()), "", List.of()));
    }
  }

  /** Notes an obstacle because of which the compiler may also lack something. */
  private void addGap(String obstacle) {
    obstacles.add(obstacle);
    complete = false;
  }
}
