package dev.lungo.builtin.compiler.build.probe;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;
import org.codehaus.plexus.PlexusContainer;

/** Goes through the mojos that {@code mvn test} would run in the session's current project. */
final class ProbedProject {
  /** These only change the project in memory, so they are really run. */
  private static final Set<String> RUN =
      Set.of(
          "build-helper-maven-plugin:add-source",
          "build-helper-maven-plugin:add-test-source",
          "build-helper-maven-plugin:add-resource",
          "build-helper-maven-plugin:add-test-resource",
          "maven-toolchains-plugin:toolchain",
          "maven-toolchains-plugin:select-jdk-toolchain");

  private final PlexusContainer container;
  private final MavenSession session;
  private final MavenProject project;
  private final ProbedModules modules;
  private final ProbedDependencies dependencies;
  private boolean selectsToolchain;

  ProbedProject(PlexusContainer container, MavenSession session, ProbedModules modules)
      throws Exception {
    this.container = container;
    this.session = session;
    this.modules = modules;
    project = session.getCurrentProject();
    dependencies = new ProbedDependencies(container, session);
  }

  /** The POMs that Maven has read for the project, but for releases, which never change. */
  List<String> poms() {
    List<String> poms = new ArrayList<>(dependencies.snapshotPoms());
    for (MavenProject up = project; up != null; up = up.getParent()) {
      if (up.getFile() != null) {
        poms.add(up.getFile().toString());
      } else if (up.getVersion().endsWith("-SNAPSHOT")) {
        poms.add(dependencies.pomOf(up.getGroupId(), up.getArtifactId(), up.getVersion()));
      }
    }
    return poms;
  }

  Map<String, Object> report() throws Exception {
    List<Object> mojos = new ArrayList<>();
    try {
      for (MojoExecution mojo :
          container
              .lookup(LifecycleExecutor.class)
              .calculateExecutionPlan(session, "test")
              .getMojoExecutions()) {
        mojos.add(report(mojo));
      }
    } catch (PluginResolutionException absent) {
      // The other modules are still worth knowing: a run of their tests never downloads this.
      dependencies.missing.add(absent.getPlugin().getArtifactId());
    }
    return Map.of(
        "folder", project.getBasedir(),
        "buildFolder", project.getBuild().getDirectory(),
        "mainOutput", project.getBuild().getOutputDirectory(),
        "testOutput", project.getBuild().getTestOutputDirectory(),
        "missing", dependencies.missing,
        "mojos", mojos);
  }

  private Map<String, Object> report(MojoExecution mojo) throws Exception {
    String name = mojo.getArtifactId() + ":" + mojo.getGoal();
    ProbedParameters parameters = new ProbedParameters(session, mojo);
    Map<String, Object> report = new LinkedHashMap<>();
    report.put("name", name);
    report.put("phase", mojo.getLifecyclePhase());
    report.put("version", mojo.getVersion());
    report.put("values", parameters.values);
    report.put("changed", parameters.changed);
    switch (name) {
      case "maven-compiler-plugin:compile" -> addCompiler(report, parameters, false);
      case "maven-compiler-plugin:testCompile" -> addCompiler(report, parameters, true);
      case "maven-surefire-plugin:test" -> addSurefire(report, parameters, mojo);
      case "maven-resources-plugin:resources", "maven-resources-plugin:testResources" ->
          report.put("properties", properties(parameters));
      case "maven-dependency-plugin:properties" -> dependencies.setProperties();
      case "jacoco-maven-plugin:prepare-agent" -> {
        // JaCoCo would put its agent in front of this property's value.
        String property = parameters.text("propertyName");
        project.getProperties().putIfAbsent(property.isEmpty() ? "argLine" : property, "");
      }
      default -> {
        if (RUN.contains(name)) {
          container.lookup(BuildPluginManager.class).executeMojo(session, mojo);
          report.put("applied", true);
          selectsToolchain |= name.startsWith("maven-toolchains-plugin");
        }
      }
    }
    return report;
  }

  /**
   * The values for filtered resources that are the same in every encoding and need no more
   * filtering. Those that only the user's settings define are left out, since they may be secret.
   */
  private Map<String, String> properties(ProbedParameters parameters) {
    Set<String> names = new TreeSet<>(List.of("basedir", "project.basedir"));
    for (String part :
        "groupId artifactId version name description url parent.version build.directory build.finalName"
            .split(" ")) {
      names.add("project." + part);
    }
    for (MavenProject up = project; up != null; up = up.getParent()) {
      names.addAll(up.getOriginalModel().getProperties().stringPropertyNames());
      up.getOriginalModel()
          .getProfiles()
          .forEach(profile -> names.addAll(profile.getProperties().stringPropertyNames()));
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (String name : names) {
      if (parameters.evaluate("${" + name + "}") instanceof String value
          && value.matches("[ -~&&[^$@\\\\]]*")) {
        values.put(name, value);
      }
    }
    return values;
  }

  private void addCompiler(Map<String, Object> report, ProbedParameters parameters, boolean test)
      throws Exception {
    List<String> path = dependencies.path(test);
    boolean forks = parameters.text("fork").equals("true");
    Path jdk = jdk(parameters, forks ? parameters.text("executable") : "", "javac");
    report.put("jdk", jdk);
    report.put("jdkVersion", version(jdk));
    report.put("defaultEncoding", Charset.defaultCharset().name());
    report.put("path", path);
    report.put("processorPath", dependencies.processors(parameters));
    List<Path> roots = new ArrayList<>();
    Object given = parameters.values.get("compileSourceRoots");
    if (given instanceof String one) {
      roots.add(project.getBasedir().toPath().resolve(one));
    }
    for (var root : ProbedParameters.elements(given)) {
      roots.add(project.getBasedir().toPath().resolve(ProbedParameters.text(root.getValue())));
    }
    report.put("roots", roots);
    // Builds for Java 8 often keep a module-info.java that they do not compile.
    boolean excluded =
        ProbedParameters.elements(parameters.values.get(test ? "testExcludes" : "excludes"))
            .stream()
            .anyMatch(one -> ProbedParameters.text(one.getValue()).contains("module-info"));
    modules.declare(output(test), excluded ? List.of() : roots);
    report.putAll(modules.split(output(test), output(false), path, false));
  }

  private void addSurefire(
      Map<String, Object> report, ProbedParameters parameters, MojoExecution mojo)
      throws Exception {
    List<String> path = dependencies.path(true);
    report.put("jdk", jdk(parameters, parameters.text("jvm"), "java"));
    report.put("path", path);
    report.put("libraries", dependencies.versions());
    report.put("runnerPath", dependencies.junitRunner(mojo.getVersion()));
    report.put("pluginDependencies", mojo.getPlugin().getDependencies().size());
    report.putAll(modules.split(output(true), output(false), path, true));
    String argLine = parameters.text("argLine");
    for (String name : project.getProperties().stringPropertyNames()) {
      argLine = argLine.replace("@{" + name + "}", project.getProperties().getProperty(name));
    }
    report.put("argLine", argLine);
  }

  private String output(boolean test) {
    return test
        ? project.getBuild().getTestOutputDirectory()
        : project.getBuild().getOutputDirectory();
  }

  /** The home of the JDK that a mojo would take a tool from. */
  private Path jdk(ProbedParameters parameters, String executable, String tool) throws Exception {
    ToolchainManager manager = container.lookup(ToolchainManager.class);
    Map<String, String> wanted = new HashMap<>();
    ProbedParameters.members(parameters.values.get("jdkToolchain"))
        .forEach((name, value) -> wanted.put(name, ProbedParameters.text(value)));
    List<Toolchain> found =
        wanted.isEmpty() ? List.of() : manager.getToolchains(session, "jdk", wanted);
    Toolchain chosen = found.isEmpty() ? null : found.get(0);
    if (chosen == null && selectsToolchain) {
      chosen = manager.getToolchainFromBuildContext("jdk", session);
    }
    String program =
        executable.contains("/") || chosen == null ? executable : chosen.findTool(tool);
    return program != null && program.contains("/")
        ? project.getBasedir().toPath().resolve(program).toRealPath().resolve("../..").normalize()
        : Path.of(System.getProperty("java.home"));
  }

  private static int version(Path jdk) throws IOException {
    Path release = jdk.resolve("release");
    Matcher version =
        Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d+)")
            .matcher(Files.exists(release) ? Files.readString(release) : "");
    return version.find() ? Integer.parseInt(version.group(1)) : 8;
  }
}
