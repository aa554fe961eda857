package dev.lungo.frontend.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** An editor made of JSON lines. It fails on any other output, and on a key that comes twice. */
public final class PlainEditor implements AutoCloseable {
  private static final ObjectMapper STRICT =
      new ObjectMapper(
          JsonFactory.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build());

  final Process process;

  /** Every message so far, in order. */
  final List<JsonNode> heard = new CopyOnWriteArrayList<>();

  /** The options to pick, in order. A question with none left stays open. */
  final Queue<String> answers = new ConcurrentLinkedQueue<>();

  private final Project project;
  private final PrintStream input;
  private final CompletableFuture<?> reading;
  private final Map<Integer, CompletableFuture<JsonNode>> responses = new ConcurrentHashMap<>();
  private int ids;

  public PlainEditor(Project project, String... flags) throws IOException {
    this.project = project;
    ProcessBuilder command =
        Lungo.command(project, "acp").redirectInput(ProcessBuilder.Redirect.PIPE);
    command.command().addAll(List.of(flags));
    process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    input = new PrintStream(process.getOutputStream(), true, UTF_8);
    reading = BackgroundThreads.call("editor", this::read);
  }

  /** Sends a request, and waits for the whole response. */
  public JsonNode ask(String method, ObjectNode params) throws Exception {
    return await(start(method, params));
  }

  /** Opens a session, and returns its id. */
  public String newSession() throws Exception {
    JsonNode response = ask("session/new", place());
    assertThat(response.path("error").toString()).isEmpty();
    return response.at("/result/sessionId").asText();
  }

  /** The stop reason, or the error's message. */
  public String prompt(String session, String text) throws Exception {
    JsonNode response = ask("session/prompt", words(session, text));
    return response.at("/result/stopReason").asText(response.at("/error/message").asText());
  }

  ObjectNode place() {
    return Json.object().put("cwd", project.root.toString()).set("mcpServers", Json.array());
  }

  static ObjectNode words(String session, String text) {
    ObjectNode params = Json.object().put("sessionId", session);
    params.putArray("prompt").addObject().put("type", "text").put("text", text);
    return params;
  }

  CompletableFuture<JsonNode> start(String method, ObjectNode params) {
    CompletableFuture<JsonNode> response = new CompletableFuture<>();
    responses.put(++ids, response);
    send(Json.object().put("id", ids).put("method", method).set("params", params));
    return response;
  }

  JsonNode await(CompletableFuture<JsonNode> response) throws Exception {
    CompletableFuture.anyOf(response, reading).get(90, TimeUnit.SECONDS);
    assertThat(response).as("answered before the output ended").isDone();
    return response.get();
  }

  void cancel(String session) {
    send(
        Json.object()
            .put("method", "session/cancel")
            .set("params", Json.object().put("sessionId", session)));
  }

  void sendLine(String line) {
    input.println(line);
  }

  List<JsonNode> updates(String kind) {
    return heard.stream()
        .map(message -> message.at("/params/update"))
        .filter(update -> update.path("sessionUpdate").asText().equals(kind))
        .toList();
  }

  String text(String kind) {
    return updates(kind).stream()
        .map(update -> update.at("/content/text").asText())
        .collect(Collectors.joining());
  }

  List<JsonNode> questions() {
    return heard.stream()
        .filter(PlainEditor::isQuestion)
        .map(message -> message.path("params"))
        .toList();
  }

  /** Closes lungo's input, on which it must end cleanly. */
  @Override
  public void close() {
    input.close();
    try {
      assertThat(process.onExit().orTimeout(60, TimeUnit.SECONDS).join().exitValue()).isZero();
      reading.join();
    } finally {
      process.destroyForcibly();
    }
  }

  private void send(ObjectNode message) {
    sendLine(Json.write(message.put("jsonrpc", "2.0")));
  }

  private boolean read() throws IOException {
    BufferedReader lines = process.inputReader(UTF_8);
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      JsonNode message = STRICT.readTree(line);
      assertThat(message.path("jsonrpc").asText()).isEqualTo("2.0");
      heard.add(message);
      if (isQuestion(message) && !answers.isEmpty()) {
        ObjectNode response = Json.object().set("id", message.get("id"));
        response
            .putObject("result")
            .putObject("outcome")
            .put("outcome", "selected")
            .put("optionId", answers.remove());
        send(response);
      } else if (message.path("id").isInt()) {
        responses.get(message.path("id").asInt()).complete(message);
      }
    }
    return true;
  }

  private static boolean isQuestion(JsonNode message) {
    return message.path("method").asText().equals("session/request_permission");
  }
}
