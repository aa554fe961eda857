package dev.lungo.provider;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Cancellation;
import dev.lungo.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a server's lists of models. */
final class Catalog {
  private static final int MOST_MODELS = 10_000;

  /** Where Ollama and LM Studio tell the window that a model was really loaded with. */
  private static final List<String> LOADED = List.of("../api/ps", "../api/v1/models");

  private Catalog() {}

  /** Each model's name, and its window or 0. */
  static Map<String, Integer> models(Http http, Cancellation cancellation)
      throws Fault, InterruptedException {
    return http.get("models", cancellation, Catalog::read);
  }

  /** The window of the endpoint's model, or 0 if the server does not tell. */
  static int window(Http http, Endpoint endpoint, Cancellation cancellation)
      throws InterruptedException {
    try {
      Map<String, Integer> models = models(http, cancellation);
      // A server with one model, such as llama-server, answers to any name.
      int window = models.size() == 1 ? models.values().iterator().next() : find(models, endpoint);
      if (window > 0 || endpoint.preset().isHosted()) {
        return window;
      }
    } catch (Fault unlisted) {
      return 0;
    }
    for (String path : LOADED) {
      try {
        Map<String, Integer> loaded = http.get(path, cancellation, Catalog::read);
        if (!loaded.isEmpty()) {
          return find(loaded, endpoint);
        }
      } catch (Fault anotherServer) {
        // The next path may be this server's.
      }
    }
    return 0;
  }

  /** The name under which a list has the model: Ollama adds a tag, and OpenRouter takes one. */
  static Optional<String> entry(Map<String, Integer> models, String model) {
    return Stream.of(model, model + ":latest", model.split(":", -1)[0])
        .filter(models::containsKey)
        .findFirst();
  }

  private static int find(Map<String, Integer> models, Endpoint endpoint) {
    return entry(models, endpoint.model()).map(models::get).orElse(0);
  }

  /** Takes one entry at a time, since OpenRouter's list is large. */
  private static Map<String, Integer> read(InputStream body) throws IOException {
    Map<String, Integer> models = new LinkedHashMap<>();
    try (JsonParser in = Json.FACTORY.createParser(body)) {
      for (JsonToken token = in.nextToken();
          token != null && models.size() < MOST_MODELS;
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
            ? Trees.number(model, "loaded_instances/config/context_length")
            : Trees.number(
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
