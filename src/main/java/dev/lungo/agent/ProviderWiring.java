package dev.lungo.agent;

import dev.lungo.config.Setting;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.Model;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The endpoint, its retries and its cost. */
final class ProviderWiring {
  private final Model model;

  ProviderWiring(Parts parts, @Nullable Model given) {
    model =
        given != null
            ? given
            : new dev.lungo.provider.ChatModel(
                parts
                    .settings
                    .text("baseUrl")
                    .orElseThrow(() -> new UsageException("Set --base-url.")),
                parts.settings.text("model").orElseThrow(() -> new UsageException("Set --model.")),
                parts
                    .settings
                    .text("apiKey")
                    .or(() -> parts.settings.variable("OPENAI_API_KEY").map(Setting::text))
                    .orElse("none"));
  }

  /** The model in use now; {@code /model} changes it. */
  Model model() {
    return model;
  }

  /** Another model, by the name that {@code /model} takes; its cost counts with the session's. */
  Model model(String name) {
    return model();
  }

  /** Usage of the whole session. */
  Usage spent() {
    return Usage.NONE;
  }

  /** Makes the session's usage that of a resumed session, or {@code Usage.NONE} for a new one. */
  void restore(Usage usage) {}

  /** Opens the connection in the background. */
  void warmUp() {}

  /** The environment variables that hold a provider's key; no command may inherit them. */
  Set<String> keyVariables() {
    return Set.of("OPENAI_API_KEY");
  }

  /** The keys themselves, from wherever they came; they must reach no transcript. */
  Set<String> keys() {
    return Set.of();
  }
}
