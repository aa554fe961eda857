package dev.lungo.provider.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.RequestFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The sampling settings of a model in Ollama. Its Chat Completions endpoint replaces them with 1.0
 * unless a request names them, so they are read once from {@code /api/show} and sent each time.
 */
public final class OllamaSampling {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Endpoint endpoint;
  private final HttpConnection http;
  private volatile ObjectNode fields = Json.object();

  public OllamaSampling(Endpoint endpoint, HttpConnection http) {
    this.endpoint = endpoint;
    this.http = http;
  }

  /** Empty for other servers, and before {@link #load}. */
  ObjectNode fields() {
    return fields;
  }

  void load(RequestDialect dialect, Cancellation cancellation)
      throws RequestFailure, InterruptedException {
    if (!dialect.has(Quirk.OLLAMA_SAMPLING) || !fields.isEmpty()) {
      return;
    }
    // Ollama's own API uses these for a model that sets none.
    ObjectNode found = Json.object().put("temperature", 0.8).put("top_p", 0.9);
    for (String line : parameters(cancellation).split("\n")) {
      String[] words = line.strip().split("\\s+", 2);
      if (words.length == 2 && found.has(words[0]) && LenientJson.value(words[1]).isNumber()) {
        found.set(words[0], LenientJson.value(words[1]));
      }
    }
    fields = found;
  }

  /** The model's parameters, with a name and a value on each line. */
  private String parameters(Cancellation cancellation) throws RequestFailure, InterruptedException {
    byte[] question = Json.write(Json.object().put("model", endpoint.model())).getBytes(UTF_8);
    try {
      return http.post(
              new HttpConnection.Post(
                  "../api/show", Map.of(), List.of(question), TIMEOUT, () -> {}),
              cancellation,
              body -> LenientJson.object(new String(body.readNBytes(4 << 20), UTF_8)))
          .path("parameters")
          .asText("");
    } catch (RequestFailure failure) {
      if (failure.kind == RequestFailure.Kind.UNREACHABLE) {
        throw failure;
      }
      return ""; // A proxy may pass on only the paths under /v1.
    }
  }
}
