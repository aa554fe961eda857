package dev.lungo.builtin.compiler.build.probe;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Profile;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.PlexusContainer;
import org.jspecify.annotations.Nullable;

/**
 * Waits until Maven has read the projects, writes a report on them as JSON, and ends Maven before
 * it builds anything.
 */
public final class MavenProbe extends AbstractEventSpy {
  private @Nullable PlexusContainer container;

  @Override
  public void init(Context context) {
    container = (PlexusContainer) context.getData().get("plexus");
  }

  @Override
  public void onEvent(Object event) throws Exception {
    if (event instanceof ExecutionEvent execution
        && execution.getType() == ExecutionEvent.Type.SessionStarted) {
      MavenSession session = execution.getSession();
      Path file = Path.of(session.getUserProperties().getProperty("lungo.report"));
      try {
        Files.writeString(file, json(report(session)));
      } catch (Exception | LinkageError failure) {
        Files.writeString(file, json(Map.of("problem", String.valueOf(failure.getMessage()))));
      } finally {
        Runtime.getRuntime().halt(0);
      }
    }
  }

  private Map<String, Object> report(MavenSession session) throws Exception {
    PlexusContainer components = Objects.requireNonNull(container);
    ProbedModules modules = new ProbedModules();
    List<Object> projects = new ArrayList<>();
    Set<String> inputs = new TreeSet<>();
    for (MavenProject project : session.getProjects()) {
      session.setCurrentProject(project);
      if (project.getClassRealm() != null) {
        Thread.currentThread().setContextClassLoader(project.getClassRealm());
      }
      ProbedProject probed = new ProbedProject(components, session, modules);
      projects.add(probed.report());
      inputs.addAll(probed.poms());
      Thread.currentThread().setContextClassLoader(components.getContainerRealm());
    }
    var request = session.getRequest();
    Stream.of(
            request.getUserSettingsFile(),
            request.getGlobalSettingsFile(),
            request.getUserToolchainsFile())
        .filter(Objects::nonNull)
        .forEach(file -> inputs.add(file.getAbsolutePath()));
    Map<Object, Object> properties = new LinkedHashMap<>(session.getUserProperties());
    properties.keySet().removeAll(List.of("lungo.report", "maven.ext.class.path"));
    return Map.of(
        "projects", projects,
        "inputs", inputs,
        "switches", activatingFiles(session),
        "userProperties", properties,
        "localRepository", session.getLocalRepository().getBasedir());
  }

  /** The files that switch a profile on or off by being there. */
  private static Set<String> activatingFiles(MavenSession session) {
    Set<String> files = new TreeSet<>();
    for (MavenProject project : session.getProjects()) {
      for (MavenProject up = project; up != null; up = up.getParent()) {
        for (Profile profile : up.getOriginalModel().getProfiles()) {
          var file = profile.getActivation() == null ? null : profile.getActivation().getFile();
          String name = file == null ? null : file.getExists();
          name = file != null && (name == null || name.isEmpty()) ? file.getMissing() : name;
          if (name != null) {
            String relative = name.replaceFirst("^\\$\\{(project\\.)?basedir}/", "");
            files.add(project.getBasedir().toPath().resolve(relative).toString());
          }
        }
      }
    }
    return files;
  }

  private static String json(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
          .collect(Collectors.joining(",", "{", "}"));
    } else if (value instanceof Collection<?> list) {
      return list.stream().map(MavenProbe::json).collect(Collectors.joining(",", "[", "]"));
    }
    StringBuilder text = new StringBuilder("\"");
    for (char letter : Objects.toString(value, "").toCharArray()) {
      boolean plain = letter >= ' ' && letter != '"' && letter != '\\';
      text.append(plain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
    }
    return text.append('"').toString();
  }
}
