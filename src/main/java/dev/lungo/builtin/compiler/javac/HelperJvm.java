package dev.lungo.builtin.compiler.javac;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.compiler.javac.helper.HelperMessages;
import dev.lungo.builtin.compiler.javac.helper.JavacHelper;
import dev.lungo.builtin.shell.HelperCommand;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.text.PlainText;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A running {@link JavacHelper}, as lungo sees it. Requests may come from any thread. */
final class HelperJvm implements AutoCloseable {
  private static final int MAX_HEAP_MEGABYTES = 1024;
  private static final int MAX_MINUTES = 10;

  /** The parts of javac that Lombok, Error Prone and the helper itself reach into. */
  private static final String OPENED =
      "api code comp file jvm main model parser processing tree util";

  final HelperFolder folder;

  private final ChildProcess child;
  private final Writer requests;
  private final Map<Integer, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
  private final Map<Path, JavacProject> described = new HashMap<>();
  private int count;
  private volatile @Nullable String ending;

  /** {@code child} must have been started with {@link #command}. */
  HelperJvm(HelperFolder folder, ChildProcess child) {
    this.folder = folder;
    this.child = child;
    requests = child.process().outputWriter(UTF_8);
    BackgroundThreads.call(
        "javac",
        () -> child.process().getErrorStream().transferTo(OutputStream.nullOutputStream()));
    BackgroundThreads.run("javac", this::readReplies);
  }

  static HelperCommand command(Path jdk, Path directory, HelperFolder folder, boolean approved) {
    List<Path> installed = new ArrayList<>(List.of(Javac.OWN_JDK));
    List<String> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry).toAbsolutePath();
      classPath.add(path.toString());
      // lungo's jar names the libraries beside it.
      installed.add(path.endsWith("lungo.jar") ? requireNonNull(path.getParent()) : path);
    }
    List<String> words = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
    words.addAll(
        List.of(
            "-Xmx" + MAX_HEAP_MEGABYTES + "m",
            "-Xms64m",
            "-XX:MaxMetaspaceSize=384m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Xrs", // SIGTERM then ends it at once.
            "-Xlog:disable",
            "-Djava.awt.headless=true"));
    for (String name : OPENED.split(" ", -1)) {
      words.add("--add-opens=jdk.compiler/com.sun.tools.javac." + name + "=ALL-UNNAMED");
    }
    words.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    words.addAll(List.of(JavacHelper.class.getName(), folder.output().toString()));
    // The user's options are for the project's programs, and may name an agent or a collector.
    Map<String, String> variables =
        Map.of(
            "JAVA_TOOL_OPTIONS",
            "",
            "JDK_JAVA_OPTIONS",
            "",
            "_JAVA_OPTIONS",
            "",
            "LC_ALL",
            "C.UTF-8");
    return new HelperCommand(
        words, directory, variables, List.of(folder), installed, false, approved);
  }

  boolean isAlive() {
    return ending == null && child.process().isAlive();
  }

  /** Sends a request about a build, after the build itself if the helper does not know it yet. */
  synchronized CompletableFuture<JsonNode> ask(JavacProject project, ObjectNode request) {
    String root = project.root().toString();
    if (!project.equals(described.put(project.root(), project))) {
      ObjectNode description = Json.object().put("do", "describe").put("build", root);
      ArrayNode sets = description.put("kind", project.kind().name()).putArray("sets");
      project.sets().forEach(set -> sets.add(HelperMessages.write(set)));
      send(description);
    }
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    waiting.put(++count, reply);
    send(request.put("id", count).put("build", root));
    failWaitingIfEnded();
    return reply;
  }

  /** Lets the helper write classes again, after a request to compile. */
  void release() {
    send(Json.object().put("do", "release"));
  }

  /** Waits for a reply. A helper that never gives it is ended. */
  JsonNode await(CompletableFuture<JsonNode> reply) throws IOException, InterruptedException {
    try {
      JsonNode answer = reply.get(MAX_MINUTES, TimeUnit.MINUTES);
      if (answer.has("failure")) {
        throw new IOException(PlainText.line(answer.path("failure").asText(), 300));
      }
      return answer;
    } catch (ExecutionException | TimeoutException hung) {
      close();
      throw new IOException("javac took more than " + MAX_MINUTES + " minutes", hung);
    }
  }

  @Override
  public void close() {
    child.closeAfterInput(Duration.ofMillis(200));
  }

  private synchronized void send(ObjectNode message) {
    try {
      requests.write(Json.write(message) + "\n");
      requests.flush();
    } catch (IOException ended) {
      // The thread that reads the replies fails the request.
    }
  }

  private void readReplies() {
    String reason = "the compiler's JVM ended";
    try (BufferedReader replies = child.process().inputReader(UTF_8)) {
      for (String line = replies.readLine(); line != null; line = replies.readLine()) {
        if (line.startsWith("{")) {
          JsonNode reply = Json.parse(line);
          Optional.ofNullable(waiting.remove(reply.path("id").asInt()))
              .ifPresent(request -> request.complete(reply));
        } else if (line.contains("OutOfMemoryError")) {
          reason = "javac needs more than " + MAX_HEAP_MEGABYTES + " MB of memory";
        }
      }
    } catch (IOException garbled) {
      close();
    }
    ending = reason;
    failWaitingIfEnded();
  }

  private void failWaitingIfEnded() {
    String reason = ending;
    if (reason != null) {
      waiting.values().forEach(reply -> reply.complete(Json.object().put("failure", reason)));
    }
  }
}
