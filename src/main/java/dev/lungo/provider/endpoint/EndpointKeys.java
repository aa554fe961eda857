package dev.lungo.provider.endpoint;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The settings that name and tune an endpoint. Which source's value counts is decided by {@link
 * EndpointSettings}, since a key or a model must stay with the endpoint that it was set for.
 */
public final class EndpointKeys {
  public static final List<String> LEVELS =
      List.of("none", "minimal", "low", "medium", "high", "xhigh", "max");

  public static final Key<String> PROVIDER =
      Key.text("provider")
          .flag("--provider NAME", "A preset, such as openai or ollama, or a profile of yours.");
  public static final Key<String> BASE_URL =
      Key.text("baseUrl").flag("--base-url URL", "Any OpenAI-compatible endpoint.");
  public static final Key<String> MODEL =
      Key.text("model")
          .flag("-m --model NAME", "The model to ask, if the endpoint offers several.");
  public static final Key<String> API_KEY = Key.text("apiKey");
  public static final Key<String> API_KEY_ENV =
      Key.text("apiKeyEnv").flag("--api-key-env VAR", "The variable that holds the key.");

  /** Zero if it is not set. */
  public static final Key<Integer> CONTEXT_WINDOW =
      Key.count("contextWindow", 0)
          .flag("--context-window N", "The model's window in tokens, if its server does not say.");

  public static final Key<String> REASONING =
      Key.of("reasoning", EndpointKeys::level, "")
          .flag("--reasoning LEVEL", "none, low, medium or high.");
  public static final Key<Optional<Double>> TEMPERATURE =
      Key.optional("temperature", SettingValue::number)
          .flag("--temperature T", "Default: the server's.")
          .needsNoTrust();

  /** Zero if it is not set. */
  public static final Key<Integer> MAX_TOKENS =
      Key.count("maxTokens", 0).flag("--max-tokens N", "The longest reply.");

  /** The user's own endpoints, by name. {@link ProviderProfile} checks their fields. */
  public static final Key<List<SettingValue>> PROFILES = Key.table("providers");

  /** The keys that may stand in a profile as well as at the top of a file. */
  public static final List<Key<?>> IN_PROFILE =
      List.of(
          BASE_URL,
          MODEL,
          API_KEY,
          API_KEY_ENV,
          CONTEXT_WINDOW,
          REASONING,
          TEMPERATURE,
          MAX_TOKENS);

  private EndpointKeys() {}

  private static String level(SettingValue reasoning) {
    String level = reasoning.text().toLowerCase(Locale.ROOT).replace("off", "none");
    if (!LEVELS.contains(level)) {
      throw reasoning.invalid("one of " + String.join(", ", LEVELS));
    }
    return level;
  }
}
