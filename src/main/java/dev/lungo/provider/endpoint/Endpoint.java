package dev.lungo.provider.endpoint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is needed to send a request to one model: its URL, its key and the user's
 * options.
 *
 * @param name the name of the preset, the profile or else the server, for messages
 * @param headers the user's own headers, in addition to those that carry the key
 */
public record Endpoint(
    String name,
    ProviderPreset preset,
    BaseUrl url,
    ApiKey key,
    Map<String, String> headers,
    String model,
    Tuning tuning) {

  /**
   * An API key.
   *
   * @param value empty if there is none
   * @param origin where it was found; if there is none, where to put one
   */
  public record ApiKey(String value, String origin) {
    /** Anything shorter is a placeholder, such as "ollama", and hiding it would garble text. */
    public static final int SHORTEST_SECRET = 8;

    @Override
    public String toString() {
      return origin;
    }
  }

  /**
   * The user's options. Zero, empty and null leave the choice to the server.
   *
   * @param body fields to add to every request
   */
  public record Tuning(
      int contextWindow,
      String reasoning,
      @Nullable Double temperature,
      int maxTokens,
      ObjectNode body,
      Set<Quirk> quirks) {}

  /** Whether the model's name shows it to be Claude, at Anthropic or behind a gateway. */
  public boolean isClaude() {
    return model.toLowerCase(Locale.ROOT).contains("claude") && !preset.isLocal();
  }

  /** The user's level of reasoning, or the nearest one that the model offers. Empty if not set. */
  public String reasoning() {
    String level = tuning.reasoning();
    return level.isEmpty()
        ? level
        : ModelTable.find(this).map(entry -> entry.nearest(level)).orElse(level);
  }

  /** The same endpoint with another level of reasoning. An empty one leaves it to the server. */
  public Endpoint withReasoning(String level) {
    Tuning other =
        new Tuning(
            tuning.contextWindow(),
            level,
            tuning.temperature(),
            tuning.maxTokens(),
            tuning.body(),
            tuning.quirks());
    return new Endpoint(name, preset, url, key, headers, model, other);
  }

  /** The key, and any header value that is long enough to be one. */
  public List<String> secrets() {
    List<String> secrets = new ArrayList<>(List.of(key.value()));
    for (String value : headers.values()) {
      secrets.add(value.substring(value.lastIndexOf(' ') + 1));
    }
    return secrets.stream().filter(secret -> secret.length() >= ApiKey.SHORTEST_SECRET).toList();
  }

  @Override
  public String toString() {
    return url + " " + model;
  }
}
