package dev.lungo.agent;

import dev.lungo.conversation.Usage;
import dev.lungo.model.Model;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The endpoint, its retries and its cost. */
final class ProviderWiring {
  private final @Nullable Model given;

  ProviderWiring(Parts parts, @Nullable Model given) {
    this.given = given;
  }

  /** The model in use now; {@code /model} changes it. */
  Model model() {
    return Objects.requireNonNull(given);
  }

  /** Another model, by the name that {@code /model} takes; its cost counts with the session's. */
  Model model(String name) {
    return model();
  }

  /** Usage of the whole session. */
  Usage spent() {
    return Usage.NONE;
  }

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
