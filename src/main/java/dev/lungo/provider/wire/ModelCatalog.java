package dev.lungo.provider.wire;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.RequestFailure;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a server's lists of models. */
public final class ModelCatalog {
  private static final int MAX_MODELS = 10_000;

  /**
   * The paths at which Ollama and LM Studio report the context window that a model was loaded with.
   */
  private static final List<String> LOADED_MODEL_PATHS = List.of("../api/ps", "../api/v1/models");

  private ModelCatalog() {}

  /** Maps each model's name to its context window, or to 0 if that is not listed. */
  public static Map<String, Integer> models(HttpConnection http, Cancellation cancellation)
      throws RequestFailure, InterruptedException {
    return http.get("models", cancellation, ModelCatalog::read);
  }

  /** The context window of the endpoint's model, or 0 if the server does not report it. */
  static int window(HttpConnection http, Endpoint endpoint, Cancellation cancellation)
      throws InterruptedException {
    try {
      Map<String, Integer> models = models(http, cancellation);
      // A server with one model, such as llama-server, accepts any model name.
      int window = models.size() == 1 ? models.values().iterator().next() : find(models, endpoint);
      if (window > 0 || endpoint.preset().isHosted()) {
        return window;
      }
    } catch (RequestFailure unlisted) {
      return 0;
    }
    for (String path : LOADED_MODEL_PATHS) {
      try {
        Map<String, Integer> loaded = http.get(path, cancellation, ModelCatalog::read);
        if (!loaded.isEmpty()) {
          return find(loaded, endpoint);
        }
      } catch (RequestFailure anotherServer) {
        // This server may offer the next path.
      }
    }
    return 0;
  }

  /**
   * The name under which the model is listed. Ollama lists it with the tag {@code :latest}, and
   * OpenRouter without the suffix after a colon.
   */
  public static Optional<String> entry(Map<String, Integer> models, String model) {
    return Stream.of(model, model + ":latest", model.split(":", -1)[0])
        .filter(models::containsKey)
        .findFirst();
  }

  private static int find(Map<String, Integer> models, Endpoint endpoint) {
    return entry(models, endpoint.model()).map(models::get).orElse(0);
  }

  /** Parses one entry at a time, because OpenRouter's list is large. */
  private static Map<String, Integer> read(InputStream body) throws IOException {
    Map<String, Integer> models = new LinkedHashMap<>();
    try (JsonParser in = Json.FACTORY.createParser(body)) {
      for (JsonToken token = in.nextToken();
          token != null && models.size() < MAX_MODELS;
          token = in.nextToken()) {
        if (token == JsonToken.START_OBJECT && in.getParsingContext().getParent().inArray()) {
          JsonNode model = Json.read(in);
          String name =
              model.path("id").asText(model.path("key").asText(model.path("name").asText("")));
          if (!name.isEmpty()) {
            models.merge(
                name.startsWith("models/") ? name.substring(7) : name, window(model), Math::max);
          }
        }
      }
    }
    return models;
  }

  private static int window(JsonNode model) {
    long tokens =
        model.has("loaded_instances")
            ? LenientJson.number(model, "loaded_instances/config/context_length")
            : LenientJson.number(
                model,
                "meta/n_ctx",
                "max_model_len",
                "context_length",
                "context_window",
                "max_context_length",
                "max_input_tokens");
    return (int) Math.min(tokens, Integer.MAX_VALUE);
  }
}
