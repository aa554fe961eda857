package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.builtin.shell.HelperFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Asks Maven through a core extension, the probe, and makes modules of its report. */
final class MavenBuild implements BuildSystem {
  /** Loading these classes needs Maven, so they are only named. */
  static final List<String> PROBE =
      List.of(
          "MavenProbe", "ProbedProject", "ProbedParameters", "ProbedDependencies", "ProbedModules");

  private static final String PACKAGE = MavenBuild.class.getPackageName() + ".probe";

  private static final String COMPONENTS =
      """
      <component-set><components><component>
        <role>org.apache.maven.eventspy.EventSpy</role>
        <role-hint>lungo</role-hint>
        <implementation>%s.MavenProbe</implementation>
      </component></components></component-set>
      """;

  @Override
  public JvmBuild.Kind kind() {
    return JvmBuild.Kind.MAVEN;
  }

  @Override
  public String program() {
    return "mvn";
  }

  @Override
  public List<String> arguments(Path root, HelperFolder folder) throws IOException {
    Path classes = Files.createDirectories(folder.input().resolve(PACKAGE.replace('.', '/')));
    for (String name : PROBE) {
      try (InputStream in = MavenBuild.class.getResourceAsStream("probe/" + name + ".class")) {
        Files.write(classes.resolve(name + ".class"), Objects.requireNonNull(in).readAllBytes());
      }
    }
    Path plexus = Files.createDirectories(folder.input().resolve("META-INF/plexus"));
    Files.writeString(plexus.resolve("components.xml"), COMPONENTS.formatted(PACKAGE));
    // There is no such phase, so nothing is built even if the probe does not load.
    return List.of(
        "-o",
        "-B",
        "-q",
        "-Dmaven.ext.class.path=" + folder.input(),
        "-Dlungo.report=" + folder.output().resolve(REPORT),
        "lungo-probe");
  }

  @Override
  public void addInputs(Path root, Path home, Map<String, String> environment, BuildInputs inputs) {
    for (Path up = root; up != null; up = up.getParent()) {
      for (String name :
          List.of(
              "maven.config",
              "jvm.config",
              "extensions.xml",
              "settings.xml",
              "wrapper/maven-wrapper.properties")) {
        inputs.addFile(up.resolve(".mvn").resolve(name));
      }
    }
    inputs.addFile(root.resolve("pom.xml"));
    for (String name :
        List.of(".m2/settings.xml", ".m2/toolchains.xml", ".m2/extensions.xml", ".mavenrc")) {
      inputs.addFile(home.resolve(name));
    }
  }

  @Override
  public List<BuildModule> modules(JsonNode report, BuildInputs inputs) {
    List<BuildModule> modules = new ArrayList<>();
    for (JsonNode project : report.path("projects")) {
      MavenSources main = new MavenSources(project, "mainOutput", inputs);
      MavenSources test = new MavenSources(project, "testOutput", inputs);
      List<MavenMojo> runs = new ArrayList<>();
      boolean inTests = false;
      for (JsonNode step : project.path("mojos")) {
        MavenMojo mojo = new MavenMojo(step);
        inTests |= step.path("phase").asText().contains("test");
        switch (mojo.name()) {
          case "maven-compiler-plugin:compile" -> main.addCompiler(mojo);
          case "maven-compiler-plugin:testCompile" -> test.addCompiler(mojo);
          case "maven-resources-plugin:resources" -> main.addResources(mojo);
          case "maven-resources-plugin:testResources" -> test.addResources(mojo);
          case "maven-surefire-plugin:test" -> runs.add(mojo);
          default -> (inTests ? test : main).addOther(mojo);
        }
      }
      if (main.isCompiled() || test.isCompiled() || !project.path("missing").isEmpty()) {
        modules.add(
            new BuildModule(
                BuildReports.path(project.path("folder")),
                main.toSourceSet(),
                test.toSourceSet(),
                Surefire.runner(runs, report, project)));
      }
    }
    return modules;
  }

  @Override
  public boolean lacksDownloads(JsonNode report) {
    for (JsonNode project : report.path("projects")) {
      if (!project.path("missing").isEmpty()) {
        return true;
      }
      for (JsonNode step : project.path("mojos")) {
        if (Surefire.lacksLauncher(new MavenMojo(step))) {
          return true;
        }
      }
    }
    return false;
  }
}
