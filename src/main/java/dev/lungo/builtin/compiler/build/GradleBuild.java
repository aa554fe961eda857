package dev.lungo.builtin.compiler.build;

import static dev.lungo.builtin.compiler.build.BuildReports.path;
import static dev.lungo.builtin.compiler.build.BuildReports.paths;
import static dev.lungo.builtin.compiler.build.BuildReports.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Asks Gradle through an init script, {@code probe.gradle}, and makes modules of its report. */
final class GradleBuild implements BuildSystem {
  private static final String SCRIPT = "probe.gradle";

  @Override
  public JvmBuild.Kind kind() {
    return JvmBuild.Kind.GRADLE;
  }

  @Override
  public String program() {
    return "gradle";
  }

  @Override
  public List<String> arguments(Path root, HelperFolder folder) throws IOException {
    Path script = folder.input().resolve(SCRIPT);
    try (InputStream in = GradleBuild.class.getResourceAsStream(SCRIPT)) {
      Files.copy(Objects.requireNonNull(in), script);
    }
    // A daemon would build with the access of the command that started it.
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--offline",
                "--no-daemon",
                "--no-parallel",
                "--dry-run",
                "--quiet",
                "--init-script=" + script,
                "-Dorg.gradle.configuration-cache=false",
                "-Dorg.gradle.unsafe.configuration-cache=false",
                "-Dorg.gradle.unsafe.isolated-projects=false",
                "-Dorg.gradle.vfs.watch=false",
                "-Dlungo.report=" + folder.output().resolve(REPORT),
                "test"));
    // The project may be read-only. But without its own cache, Gradle would rebuild its plugins.
    if (!Files.exists(root.resolve("buildSrc")) && !Files.exists(root.resolve("build-logic"))) {
      arguments.add("--project-cache-dir=" + folder.output().resolve("cache"));
    }
    return arguments;
  }

  @Override
  public void addInputs(Path root, Path home, Map<String, String> environment, BuildInputs inputs) {
    for (String name :
        BuildReports.words(
            "settings.gradle settings.gradle.kts build.gradle build.gradle.kts gradle.properties"
                + " gradle buildSrc")) {
      inputs.addFile(root.resolve(name));
    }
    Path users = home.resolve(environment.getOrDefault("GRADLE_USER_HOME", ".gradle"));
    for (String name : List.of("gradle.properties", "init.d", "init.gradle", "init.gradle.kts")) {
      inputs.addFile(users.resolve(name));
    }
  }

  @Override
  public List<BuildModule> modules(JsonNode report, BuildInputs inputs) {
    List<BuildModule> modules = new ArrayList<>();
    for (JsonNode module : report.path("modules")) {
      modules.add(
          new BuildModule(
              path(module.path("folder")),
              sourceSet(module.path("main")),
              sourceSet(module.path("test")),
              runner(module.path("runner"))));
    }
    return modules;
  }

  @Override
  public boolean lacksDownloads(JsonNode report) {
    return report.path("lacksDownloads").asBoolean();
  }

  private static SourceSet sourceSet(JsonNode set) {
    List<ResourceSet> resources = new ArrayList<>();
    for (Path root : paths(set.path("resources").path("roots"))) {
      resources.add(new ResourceSet(root, filter(set.path("resources")), "", List.of()));
    }
    int jdk = set.path("jdkVersion").asInt();
    return new SourceSet(
        paths(set.path("roots")),
        filter(set),
        paths(set.path("generated")),
        path(set.path("output")),
        paths(set.path("classPath")),
        paths(set.path("modulePath")),
        set.path("moduleName").asText(),
        new CompilerOptions(
            path(set.path("jdk")),
            jdk,
            BuildReports.number(set.path("release").asText(), jdk),
            set.path("encoding").asText(),
            texts(set.path("flags")),
            paths(set.path("processorPath"))),
        resources,
        set.path("complete").asBoolean(),
        texts(set.path("obstacles")));
  }

  private static TestRunner runner(JsonNode task) {
    return new TestRunner(
        TestRunner.Framework.valueOf(task.path("framework").asText("OTHER")),
        path(task.path("jdk")),
        paths(task.path("classPath")),
        paths(task.path("modulePath")),
        paths(task.path("runnerPath")),
        texts(task.path("jvmArguments")),
        Json.texts(task.path("properties")),
        Json.texts(task.path("environment")),
        path(task.path("workingFolder")),
        filter(task),
        texts(task.path("includedTags")),
        texts(task.path("excludedTags")),
        texts(task.path("obstacles")),
        Set.of());
  }

  private static PathFilter filter(JsonNode owner) {
    return new PathFilter(texts(owner.path("includes")), texts(owner.path("excludes")));
  }
}
