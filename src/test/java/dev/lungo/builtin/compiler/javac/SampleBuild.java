package dev.lungo.builtin.compiler.javac;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.compiler.build.CompilerOptions;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.PathFilter;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.builtin.compiler.javac.helper.HelperMessages;
import dev.lungo.builtin.shell.HelperCommand;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.HostShell;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A build with the source sets {@code main} and {@code test}. */
final class SampleBuild {
  final Path root;
  final List<String> flags = new ArrayList<>(List.of("--release", "17"));
  final List<Path> processorPath = new ArrayList<>();
  final List<Path> libraries = new ArrayList<>();
  int release = 17;
  boolean complete = true;
  JvmBuild.Kind kind = JvmBuild.Kind.MAVEN;

  private JsonNode folders;
  private final HelperJvm helper;

  SampleBuild(HelperJvm helper, Path root) {
    this.helper = helper;
    this.root = root;
  }

  Path write(String name, String text) throws Exception {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  SourceChange edit(String name, String from, String to) throws Exception {
    String before = Files.readString(root.resolve(name));
    assertThat(before).contains(from);
    String after = before.replace(from, to);
    return new SourceChange(write(name, after), before, after);
  }

  SourceChange delete(String name) throws Exception {
    String before = Files.readString(root.resolve(name));
    Files.delete(root.resolve(name));
    return new SourceChange(root.resolve(name), before, null);
  }

  List<String> errorsAfter(SourceChange... changes) throws Exception {
    return lines(ask("after", List.of(changes), root));
  }

  List<String> errorsBefore(SourceChange change, String name) throws Exception {
    return lines(ask("check", List.of(change), root.resolve(name)));
  }

  List<String> compile() throws Exception {
    try {
      JsonNode reply = ask("compile", List.of(), root.resolve("test.out"));
      folders = reply.path("folders");
      return lines(reply);
    } finally {
      helper.release();
    }
  }

  Path classes(String set) {
    return Path.of(folders.path(root.resolve(set + ".out").toString()).asText());
  }

  List<String> classFiles(String set) throws Exception {
    try (Stream<Path> files = Files.walk(classes(set))) {
      return files.filter(Files::isRegularFile).map(it -> it.getFileName().toString()).toList();
    }
  }

  /** Compiles, and returns what the static method {@code run} of a class gives. */
  Object run(String name) throws Exception {
    assertThat(compile()).isEmpty();
    URL[] path = {classes("test").toUri().toURL(), classes("main").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, null)) {
      Method method = loader.loadClass(name).getDeclaredMethod("run");
      method.setAccessible(true);
      return method.invoke(null);
    }
  }

  private JsonNode ask(String action, List<SourceChange> changes, Path path) throws Exception {
    List<SourceSet> sets =
        List.of(set("main", List.of()), set("test", List.of(root.resolve("main.out"))));
    ObjectNode request = Json.object().put("do", action);
    request.set("changes", HelperMessages.writeChanges(changes));
    request.set("paths", HelperMessages.array(List.of(path)));
    return helper.await(helper.ask(new JavacProject(root, kind, sets), request));
  }

  static HelperJvm startHelper(Path folder) throws Exception {
    var folders = new HelperFolder(folder, folder);
    HelperCommand command = HelperJvm.command(Javac.OWN_JDK, folder, folders, true);
    HostShell host = new HostShell(Map.of("PATH", System.getenv("PATH")));
    return new HelperJvm(folders, host.spawn(command.words(), folder, command.variables()));
  }

  private SourceSet set(String name, List<Path> classPath) {
    Path jdk = Path.of(System.getProperty("java.home"));
    var options =
        new CompilerOptions(
            jdk, Runtime.version().feature(), release, "UTF-8", flags, processorPath);
    // Some parent POMs name a folder for generated sources that no plugin ever makes.
    Path generated = root.resolve(name + ".generated");
    return new SourceSet(
        List.of(root.resolve(name), generated),
        PathFilter.ALL,
        List.of(generated),
        root.resolve(name + ".out"),
        Stream.concat(classPath.stream(), libraries.stream()).toList(),
        List.of(),
        "",
        options,
        List.of(),
        complete,
        List.of());
  }

  private static List<String> lines(JsonNode reply) {
    return HelperMessages.errors(reply.path("errors")).stream()
        .map(it -> it.file().getFileName() + ": " + it.message().lines().findFirst().orElse(""))
        .toList();
  }
}
