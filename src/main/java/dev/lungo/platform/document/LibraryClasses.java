package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a class by its name alone, in the jars that the project's build uses and in the JDK, and
 * gives its source: the published one if it is on this machine, or else a decompiled one.
 */
public final class LibraryClasses {
  private static final int MAX_CHOICES = 12;
  private static final int MAX_REMEMBERED = 8;

  private final Workspace workspace;
  private final BuildJars jars;

  /** The latest sources by their class files, since a long class is read in several calls. */
  private final Map<Map<String, ByteBuffer>, byte[]> decompiled = new ConcurrentHashMap<>();

  /** Asks the project's build for its dependencies. */
  @FunctionalInterface
  public interface BuildJars {
    ClassPath get(Turn turn) throws InterruptedException;
  }

  /**
   * The libraries of a build.
   *
   * @param jars in order, at the paths where commands see them
   * @param problem why some may be missing, or empty
   */
  public record ClassPath(List<Path> jars, String problem) {}

  /**
   * The source of a top-level class.
   *
   * @param name what to call it in a result. The model can read it by this name
   * @param note tells the model where it comes from
   */
  public record Source(String name, byte[] text, String note) {}

  /** A class file in a jar, or else in a module of the JDK. */
  private record Found(String file, @Nullable Path jar, String module) {}

  public LibraryClasses(Workspace workspace, BuildJars jars) {
    this.workspace = workspace;
    this.jars = jars;
  }

  /**
   * Empty if there is no such class.
   *
   * @throws ToolException if several classes have the name, or the dependencies are not known
   */
  public Optional<Source> find(ClassName name, Turn turn)
      throws ToolException, IOException, InterruptedException {
    Cancellation cancellation = turn.cancellation();
    Map<ClassName.Fit, List<Found>> byFit = new EnumMap<>(ClassName.Fit.class);
    JdkClasses.named(name)
        .forEach((file, module) -> add(byFit, name, new Found(file, null, module)));
    String problem = "";
    if (!byFit.containsKey(ClassName.Fit.FULL_NAME)) { // No jar can replace a class of the JDK.
      ClassPath classPath = jars.get(turn);
      problem = classPath.problem();
      for (Path jar : classPath.jars()) {
        cancellation.check();
        classesIn(jar, name).forEach(found -> add(byFit, name, found));
      }
    }
    String unknown = "Not all of the build's dependencies are known: " + problem + ".";
    if (byFit.isEmpty() && !problem.isEmpty()) {
      throw new ToolException("There is no file or class " + name.dotted() + ". " + unknown);
    } else if (byFit.isEmpty()) {
      return Optional.empty();
    }
    List<Found> best = byFit.values().iterator().next();
    List<String> choices = best.stream().map(each -> ClassName.of(each.file())).distinct().toList();
    if (choices.size() > 1) {
      throw new ToolException(
          "Several classes have that name. Choose: "
              + String.join(", ", choices.subList(0, Math.min(choices.size(), MAX_CHOICES)))
              + (choices.size() > MAX_CHOICES ? ", …" : "."));
    }
    Source source = source(best.get(0), cancellation);
    List<String> notes = new ArrayList<>(List.of(source.note()));
    if (best.get(0).file().contains("$")) {
      notes.add(declaration(name.simple(), source.text()));
    }
    best.stream().skip(1).limit(3).forEach(other -> notes.add("Also in " + origin(other) + "."));
    notes.add(problem.isEmpty() ? "" : unknown);
    return Optional.of(
        new Source(
            source.name(), source.text(), String.join(" ", notes).replace("  ", " ").strip()));
  }

  private static void add(Map<ClassName.Fit, List<Found>> byFit, ClassName name, Found found) {
    byFit
        .computeIfAbsent(name.fit(found.file()).orElseThrow(), unused -> new ArrayList<>())
        .add(found);
  }

  private List<Found> classesIn(Path listed, ClassName name) {
    try {
      Path jar = workspace.resolve(workspace.cacheCopies().locate(listed).toString());
      if (!mayRead(jar)) {
        return List.of();
      }
      try (ZipArchive archive = ZipArchive.open(jar)) {
        return archive.names().stream()
            .filter(file -> !file.startsWith("META-INF/") && name.fit(file).isPresent())
            .map(file -> new Found(file, jar, ""))
            .toList();
      }
    } catch (ToolException | IOException broken) {
      return List.of(); // One broken download must not hide the classes of the others.
    }
  }

  /** The project's files decide its class path, so a jar needs what any other read needs. */
  private boolean mayRead(Path jar) {
    return Files.isRegularFile(jar) && workspace.isReadable(jar) && !workspace.isHidden(jar);
  }

  private Source source(Found found, Cancellation cancellation) throws ToolException, IOException {
    Path jar = found.jar();
    String outer = ClassName.outermost(found.file(), unused -> true);
    String name = ClassName.of(outer);
    String from = name + ", from " + origin(found) + ".";
    Path sources =
        jar == null
            ? JdkClasses.SOURCES
            : workspace.resolve(DependencyJars.sourcesOr(jar, workspace.cacheCopies()).toString());
    if (jar == null ? Files.isRegularFile(sources) : mayRead(sources)) {
      try (ZipArchive archive = ZipArchive.open(sources)) {
        String folder = jar == null ? found.module() + "/" : "";
        Optional<String> file = archive.findSource(folder + outer);
        if (file.isPresent()) {
          return new Source(name, archive.read(file.get()), from);
        }
      } catch (ToolException broken) {
        // The class itself will do.
      }
    }
    Map<String, byte[]> files;
    if (jar == null) {
      files = JdkClasses.withNested(found.module(), outer);
    } else {
      try (ZipArchive archive = ZipArchive.open(jar)) {
        files = archive.withNested(archive.outermost(found.file()));
      }
    }
    Map<String, ByteBuffer> key = new HashMap<>();
    files.forEach((path, bytes) -> key.put(path, ByteBuffer.wrap(bytes)));
    byte[] text = decompiled.get(key);
    if (text == null) {
      try (var decompiler =
          new ClassDecompiler(jar == null ? List.of() : List.of(jar), cancellation)) {
        text = decompiler.decompile(name, files);
      }
      if (decompiled.size() >= MAX_REMEMBERED) {
        decompiled.clear();
      }
      decompiled.put(key, text);
    }
    return new Source(name, text, from + " " + ClassDecompiler.NOTE);
  }

  private String origin(Found found) {
    Path jar = found.jar();
    return jar == null
        ? "JDK " + Runtime.version().feature()
        : DependencyJars.coordinatesOf(jar).orElseGet(() -> workspace.display(jar));
  }

  /** Says where a nested class starts, since that may be far past the first page. */
  private static String declaration(String simpleName, byte[] source) {
    Pattern declares =
        Pattern.compile("^[^*/\"]*\\b(class|interface|enum|record|object) " + simpleName + "\\b");
    List<String> lines = new String(source, UTF_8).lines().toList();
    for (int at = 0; at < lines.size(); at++) {
      if (declares.matcher(lines.get(at)).find()) {
        return simpleName + " starts at line " + (at + 1) + ".";
      }
    }
    return "";
  }
}
