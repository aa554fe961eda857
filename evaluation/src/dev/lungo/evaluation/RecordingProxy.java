package dev.lungo.evaluation;

import static dev.lungo.evaluation.UserEndpoint.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.lungo.evaluation.AgentTrace.TracedCall;
import dev.lungo.evaluation.AgentTrace.TracedStep;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Stands on loopback between an agent and a Chat Completions endpoint, for one task. It keeps the
 * key from the agent, gives every agent the same sampling and step limit, and records each
 * exchange.
 */
final class RecordingProxy implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(15))
          .build();

  /** The agent's key. It keeps other programs on this machine from spending the real one. */
  final String token = UUID.randomUUID().toString();

  private final String upstream;
  private final String key;
  private final EvalOptions options;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<TracedStep> steps = new ArrayList<>();
  private final StringBuilder transcript = new StringBuilder();
  private @Nullable Double reportedCost;
  private String error = "";

  RecordingProxy(String upstream, String key, EvalOptions options) throws IOException {
    this.upstream = upstream.replaceFirst("(/chat/completions)?/*$", "");
    this.key = key;
    this.options = options;
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/v1/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  /** {@code price} comes from the user's settings, for a provider that reports no cost. */
  synchronized AgentTrace trace(ProcessResult process, String model, JsonNode price) {
    Double cost = reportedCost;
    if (cost == null && price.isObject()) {
      cost = steps.stream().mapToDouble(step -> cost(step, price)).sum();
    }
    String why = error.isEmpty() && !process.succeeded() ? process.lastError() : error;
    return new AgentTrace(
        process, model, List.copyOf(steps), cost, process.stdout(), why, transcript.toString());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath().substring("/v1".length());
      JsonNode body =
          LungoDriver.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      if (!("Bearer " + token).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        refuse(exchange, 401, "Send $OPENAI_API_KEY as the bearer token.");
      } else if (path.equals("/models")) {
        forward(exchange, path, null);
      } else if (!path.equals("/chat/completions") || !(body instanceof ObjectNode request)) {
        refuse(exchange, 404, "The evaluation's proxy serves only Chat Completions.");
      } else if (admit(request)) {
        forward(exchange, path, request);
      } else {
        refuse(exchange, 403, "The evaluation's step limit is reached.");
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Notes the tool results that a request brings, tunes it, and says whether it may go out. */
  private synchronized boolean admit(ObjectNode request) {
    List<TracedCall> calls = lastCalls(request.path("messages"));
    if (!steps.isEmpty() && steps.get(steps.size() - 1).calls().isEmpty()) {
      steps.get(steps.size() - 1).calls().addAll(calls);
    }
    if (steps.size() >= options.maxSteps) {
      error = "Stopped after " + steps.size() + " steps.";
      transcript.append(JSON.createObjectNode().set("request", request).toString()).append('\n');
      return false;
    }
    if (steps.size() < options.forceCalls && !request.path("tools").isEmpty()) {
      request.put("tool_choice", "required");
    }
    if (options.temperature != null) {
      request.put("temperature", options.temperature);
    }
    if (options.maxTokens != null) {
      String field = request.has("max_completion_tokens") ? "max_completion_tokens" : "max_tokens";
      request.put(field, options.maxTokens);
    }
    if (!options.reasoning.isEmpty()) {
      request.put("reasoning_effort", options.reasoning);
    }
    return true;
  }

  /** A reply is passed on whole, so that it is on record before the agent acts on it. */
  private void forward(HttpExchange exchange, String path, @Nullable ObjectNode request)
      throws IOException, InterruptedException {
    HttpResponse<String> response;
    try {
      response = CLIENT.send(outgoing(path, request), HttpResponse.BodyHandlers.ofString(UTF_8));
    } catch (IOException | IllegalArgumentException unreachable) {
      String why = "Cannot reach " + upstream + " (" + unreachable + "). Check --base-url.";
      synchronized (this) {
        error = why;
      }
      refuse(exchange, 502, why);
      return;
    }
    for (String name : List.of("Content-Type", "Retry-After")) {
      response
          .headers()
          .firstValue(name)
          .ifPresent(v -> exchange.getResponseHeaders().set(name, v));
    }
    if (request != null) {
      record(request, response.statusCode(), response.body());
    }
    String reply = response.body();
    if (response.statusCode() != 200 && !key.isEmpty()) {
      reply = reply.replace(key, token); // A refusal may quote the key.
    }
    exchange.sendResponseHeaders(response.statusCode(), 0);
    exchange.getResponseBody().write(reply.getBytes(UTF_8));
  }

  private HttpRequest outgoing(String path, @Nullable ObjectNode body) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(upstream + path));
    if (!key.isEmpty()) {
      request.header("Authorization", "Bearer " + key);
    }
    if (body != null) {
      request.header("Content-Type", "application/json");
      request.POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    }
    return request.build();
  }

  private synchronized void record(ObjectNode request, int status, String response) {
    ObjectNode line = JSON.createObjectNode().set("request", request);
    transcript.append(line.put("status", status).put("response", response)).append('\n');
    error = status == 200 ? "" : "The endpoint answered %d: %.400s".formatted(status, response);
    if (status == 200) {
      JsonNode usage = LungoDriver.parse(response).path("usage");
      for (String event : response.lines().filter(each -> each.startsWith("data:")).toList()) {
        JsonNode sofar = LungoDriver.parse(event.substring("data:".length())).path("usage");
        usage = sofar.isObject() ? sofar : usage;
      }
      steps.add(
          new TracedStep(
              usage.path("prompt_tokens").asLong(),
              usage.path("completion_tokens").asLong(),
              usage.at("/prompt_tokens_details/cached_tokens").asLong(),
              new ArrayList<>()));
      if (usage.path("cost").isNumber()) {
        reportedCost = usage.path("cost").asDouble() + (reportedCost == null ? 0 : reportedCost);
      }
    }
  }

  /** The calls of the conversation's last reply, with their results. */
  private static List<TracedCall> lastCalls(JsonNode messages) {
    Map<String, JsonNode> asked = new HashMap<>();
    List<TracedCall> calls = new ArrayList<>();
    for (JsonNode message : messages) {
      JsonNode function = asked.get(message.path("tool_call_id").asText());
      if (message.path("role").asText().equals("assistant")) {
        calls.clear();
        message
            .path("tool_calls")
            .forEach(c -> asked.put(c.path("id").asText(), c.path("function")));
      } else if (function != null && message.has("tool_call_id")) {
        JsonNode content = message.path("content");
        calls.add(
            new TracedCall(
                function.path("name").asText(),
                function.path("arguments").asText(),
                content.asText() + String.join("", content.findValuesAsText("text"))));
      }
    }
    return calls;
  }

  private static double cost(TracedStep step, JsonNode price) {
    double input = price.path("input").asDouble();
    return ((step.inputTokens() - step.cachedTokens()) * input
            + step.cachedTokens() * price.path("cached").asDouble(input)
            + step.outputTokens() * price.path("output").asDouble())
        / 1e6;
  }

  private static void refuse(HttpExchange exchange, int status, String message) throws IOException {
    ObjectNode body = JSON.createObjectNode();
    body.putObject("error").put("message", message);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.toString().getBytes(UTF_8));
  }
}
