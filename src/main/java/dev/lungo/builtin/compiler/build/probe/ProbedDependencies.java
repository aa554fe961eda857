package dev.lungo.builtin.compiler.build.probe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.maven.RepositoryUtils;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.DefaultDependencyResolutionRequest;
import org.apache.maven.project.DependencyResolutionException;
import org.apache.maven.project.DependencyResolutionResult;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.PlexusContainer;
import org.codehaus.plexus.component.repository.exception.ComponentLookupException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.DependencyFilter;
import org.eclipse.aether.graph.DependencyNode;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;
import org.eclipse.aether.resolution.DependencyRequest;

/**
 * Has Maven resolve the current project's dependencies. A module of the same build gives its output
 * folder, whether or not that exists, and never an installed jar.
 */
final class ProbedDependencies {
  private static final Set<String> COMPILE_SCOPES = Set.of("compile", "provided", "system");

  /** What could not be resolved. */
  final Set<String> missing = new LinkedHashSet<>();

  private final MavenSession session;
  private final MavenProject project;
  private final RepositorySystem system;
  private final Map<String, MavenProject> siblings = new HashMap<>();
  private final DependencyFilter notSibling;
  private final List<Dependency> resolved = new ArrayList<>();

  ProbedDependencies(PlexusContainer container, MavenSession session)
      throws ComponentLookupException {
    this.session = session;
    project = session.getCurrentProject();
    system = container.lookup(RepositorySystem.class);
    for (MavenProject other : session.getProjects()) {
      siblings.put(
          other.getGroupId() + ":" + other.getArtifactId() + ":" + other.getVersion(), other);
    }
    notSibling =
        (node, parents) ->
            node.getArtifact() == null || !siblings.containsKey(id(node.getArtifact()));
    var request = new DefaultDependencyResolutionRequest(project, session.getRepositorySession());
    request.setResolutionFilter(notSibling);
    DependencyResolutionResult result;
    try {
      result = container.lookup(ProjectDependenciesResolver.class).resolve(request);
    } catch (DependencyResolutionException failure) {
      result = failure.getResult();
      result.getUnresolvedDependencies().forEach(one -> missing.add(id(one.getArtifact())));
      if (missing.isEmpty()) {
        missing.add("a dependency of " + project.getArtifactId());
      }
    }
    if (result.getDependencyGraph() != null) {
      flatten(result.getDependencyGraph(), resolved);
    }
  }

  /** What the main code or the tests are compiled against, in Maven's order. */
  List<String> path(boolean test) {
    List<String> path = new ArrayList<>();
    if (test) {
      path.add(project.getBuild().getOutputDirectory());
    }
    for (Dependency dependency : resolved) {
      Artifact artifact = dependency.getArtifact();
      if ((test || COMPILE_SCOPES.contains(dependency.getScope()))
          && RepositoryUtils.toArtifact(artifact).getArtifactHandler().isAddedToClasspath()) {
        addFile(artifact, path);
      }
    }
    return path;
  }

  /** The version of each dependency, by {@code group:artifact}. */
  Map<String, String> versions() {
    Map<String, String> versions = new TreeMap<>();
    for (Dependency dependency : resolved) {
      Artifact artifact = dependency.getArtifact();
      versions.put(artifact.getGroupId() + ":" + artifact.getArtifactId(), artifact.getVersion());
    }
    return versions;
  }

  List<String> snapshotPoms() {
    return resolved.stream()
        .map(Dependency::getArtifact)
        .filter(one -> one.isSnapshot() && !siblings.containsKey(id(one)))
        .map(one -> pomOf(one.getGroupId(), one.getArtifactId(), one.getBaseVersion()))
        .toList();
  }

  /** Where the local repository keeps a POM. */
  String pomOf(String group, String name, String version) {
    var local = session.getRepositorySession().getLocalRepositoryManager();
    return local.getRepository().getBasedir()
        + "/"
        + local.getPathForLocalArtifact(new DefaultArtifact(group, name, "pom", version));
  }

  /** Does what {@code dependency:properties} does, which builds use to name a Java agent. */
  void setProperties() {
    for (Dependency dependency : resolved) {
      Artifact artifact = dependency.getArtifact();
      if (artifact.getFile() != null) {
        String name = RepositoryUtils.toArtifact(artifact).getDependencyConflictId();
        project.getProperties().setProperty(name, artifact.getFile().toString());
      }
    }
  }

  /** The parts of the JUnit Platform that Surefire adds, as far as they are downloaded. */
  List<String> junitRunner(String surefire) {
    Map<String, String> versions = versions();
    String platform = versions.get("org.junit.platform:junit-platform-commons");
    String jupiter = versions.get("org.junit.jupiter:junit-jupiter-api");
    Map<String, String> wanted = new TreeMap<>();
    if (platform != null) {
      wanted.put("org.junit.platform:junit-platform-launcher", launcherOf(surefire, platform));
      wanted.put("org.junit.platform:junit-platform-engine", platform);
    }
    if (jupiter != null) {
      wanted.put("org.junit.jupiter:junit-jupiter-engine", jupiter);
    }
    wanted.keySet().removeAll(versions.keySet());
    List<String> path = new ArrayList<>();
    for (var one : wanted.entrySet()) {
      Artifact artifact = new DefaultArtifact(one.getKey() + ":" + one.getValue());
      var request = new ArtifactRequest(artifact, project.getRemotePluginRepositories(), null);
      try {
        addFile(
            system.resolveArtifact(session.getRepositorySession(), request).getArtifact(), path);
      } catch (ArtifactResolutionException absent) {
        // Surefire downloads it when it first runs.
      }
    }
    return path;
  }

  /** Before 3.0.0-M4, Surefire brings one launcher, whatever the project's version of JUnit is. */
  private static String launcherOf(String surefire, String platform) {
    if (surefire.equals("2.22.0")) {
      return "1.2.0";
    }
    return surefire.matches("2\\.22\\..*|3\\.0\\.0-M[1-3]") ? "1.3.1" : platform;
  }

  /** Resolves the compiler's {@code annotationProcessorPaths}. */
  List<String> processors(ProbedParameters parameters) {
    List<Dependency> managed = new ArrayList<>();
    if (project.getDependencyManagement() != null) {
      var types = session.getRepositorySession().getArtifactTypeRegistry();
      for (var one : project.getDependencyManagement().getDependencies()) {
        managed.add(RepositoryUtils.toDependency(one, types));
      }
    }
    CollectRequest collect = new CollectRequest();
    collect.setRepositories(project.getRemoteProjectRepositories());
    for (var one : ProbedParameters.elements(parameters.values.get("annotationProcessorPaths"))) {
      collect.addDependency(processor(ProbedParameters.members(one.getValue()), managed));
    }
    if (parameters.text("annotationProcessorPathsUseDepMgmt").equals("true")) {
      collect.setManagedDependencies(managed);
    }
    List<Dependency> found = new ArrayList<>();
    try {
      if (!collect.getDependencies().isEmpty()) {
        var request = new DependencyRequest(collect, notSibling);
        flatten(
            system.resolveDependencies(session.getRepositorySession(), request).getRoot(), found);
      }
    } catch (org.eclipse.aether.resolution.DependencyResolutionException failure) {
      missing.add("an annotation processor");
    }
    List<String> path = new ArrayList<>();
    found.forEach(dependency -> addFile(dependency.getArtifact(), path));
    return path;
  }

  private static Dependency processor(Map<String, Object> given, List<Dependency> managed) {
    String group = ProbedParameters.text(given.get("groupId"));
    String name = ProbedParameters.text(given.get("artifactId"));
    String version = ProbedParameters.text(given.get("version"));
    for (Dependency one : managed) {
      if (version.isEmpty() && id(one.getArtifact()).startsWith(group + ":" + name + ":")) {
        version = one.getArtifact().getVersion();
      }
    }
    List<Exclusion> exclusions = new ArrayList<>();
    for (var one : ProbedParameters.elements(given.get("exclusions"))) {
      Map<String, Object> excluded = ProbedParameters.members(one.getValue());
      exclusions.add(
          new Exclusion(
              ProbedParameters.text(excluded.get("groupId")),
              ProbedParameters.text(excluded.get("artifactId")),
              "*",
              "*"));
    }
    String classifier = ProbedParameters.text(given.get("classifier"));
    return new Dependency(
        new DefaultArtifact(group, name, classifier, "jar", version), "runtime", false, exclusions);
  }

  private void addFile(Artifact artifact, List<String> path) {
    MavenProject sibling = siblings.get(id(artifact));
    if (sibling != null && artifact.getClassifier().isEmpty()) {
      path.add(sibling.getBuild().getOutputDirectory());
    } else if (sibling != null && artifact.getClassifier().equals("tests")) {
      path.add(sibling.getBuild().getTestOutputDirectory());
    } else if (sibling == null && artifact.getFile() != null) {
      path.add(artifact.getFile().toString());
    } else {
      missing.add(artifact.toString());
    }
  }

  private static void flatten(DependencyNode node, List<Dependency> into) {
    for (DependencyNode child : node.getChildren()) {
      into.add(child.getDependency());
      flatten(child, into);
    }
  }

  private static String id(Artifact artifact) {
    return artifact.getGroupId() + ":" + artifact.getArtifactId() + ":" + artifact.getBaseVersion();
  }
}
