package dev.lungo.builtin.compiler.javac.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/**
 * The helper JVM's program. It reads one request a line, as JSON, and answers each on a thread of
 * its own, so that a check need not wait for a long compilation. It ends when its input does, which
 * is when lungo ends, however that happens.
 */
public final class JavacHelper {
  /** javac recurses once for each part of a long expression. */
  private static final long STACK_BYTES = 16L << 20;

  private final Path folder;
  private final PrintStream replies =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final Map<String, HelperBuild> builds = new ConcurrentHashMap<>();
  private final Semaphore classesLock = new Semaphore(1, true);
  private int described;

  private JavacHelper(Path folder) {
    this.folder = folder;
  }

  /** Takes the folder for the classes. */
  public static void main(String[] arguments) throws IOException {
    // An annotation processor must not get between lungo and the helper.
    System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    System.setIn(InputStream.nullInputStream());
    BackgroundThreads.call("warm-up", JavacHelper::loadCompiler);
    JavacHelper helper = new JavacHelper(Path.of(arguments[0]));
    try (var in =
        new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        helper.accept(Json.parse(line));
      }
    }
    Runtime.getRuntime().halt(0); // A processor may have left a thread running.
  }

  private void accept(JsonNode request) {
    switch (request.path("do").asText()) {
      case "describe" -> describe(request);
      case "release" -> classesLock.release();
      default -> new Thread(null, () -> answer(request), "request", STACK_BYTES).start();
    }
  }

  /** A change to a build file that leaves the source sets as they were keeps the classes. */
  private void describe(JsonNode request) {
    List<SourceSet> sets =
        request.path("sets").valueStream().map(HelperMessages::sourceSet).toList();
    JvmBuild.Kind kind = JvmBuild.Kind.valueOf(request.path("kind").asText());
    builds.compute(
        request.path("build").asText(),
        (root, old) ->
            old != null && old.sets.equals(sets)
                ? old
                : new HelperBuild(kind, sets, folder.resolve("" + described++), classesLock));
  }

  private void answer(JsonNode request) {
    ObjectNode reply = Json.object().put("id", request.path("id").asInt());
    try {
      HelperBuild build = Objects.requireNonNull(builds.get(request.path("build").asText()));
      List<SourceChange> changes = HelperMessages.changes(request.path("changes"));
      Set<Path> paths = Set.copyOf(HelperMessages.paths(request.path("paths")));
      switch (request.path("do").asText()) {
        case "stamp" -> reply.put("stamp", build.stamp());
        case "after" -> reply.set("errors", HelperMessages.writeErrors(build.errorsAfter(changes)));
        case "check" ->
            reply.set("errors", HelperMessages.writeErrors(build.errors(paths, changes)));
        default -> {
          // It is held until lungo sends "release", also after a failure.
          classesLock.acquireUninterruptibly();
          Map<Path, Path> folders = new HashMap<>();
          reply.set("errors", HelperMessages.writeErrors(build.compile(paths, folders)));
          ObjectNode json = reply.putObject("folders");
          folders.forEach((output, classes) -> json.put(output.toString(), classes.toString()));
        }
      }
    } catch (IOException failure) {
      reply.put("failure", ErrorMessages.describe(failure));
    } catch (RuntimeException | Error crash) {
      reply.put("failure", "javac failed: " + Objects.requireNonNullElse(crash.getCause(), crash));
    }
    replies.println(Json.write(reply));
  }

  /** Loads most of javac's classes while lungo still learns the build. */
  private static boolean loadCompiler() throws IOException {
    String code =
        "class A { Object a(java.util.List<String> b) { return b.stream().map(c -> c + 1); } }";
    try (StandardJavaFileManager libraries =
        JavacRuns.compiler().getStandardFileManager(null, null, UTF_8)) {
      libraries.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of());
      var files = new SourceFiles(libraries, List.of(), ClassLoader.getPlatformClassLoader());
      var source = new JavaSource(Path.of("A.java"), UTF_8, code);
      return JavacRuns.start(files, List.of("-proc:none"), List.of(source)).task().analyze()
          != null;
    }
  }
}
