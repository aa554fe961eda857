package dev.lungo.provider;

import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.Model;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.BaseUrl;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.EndpointChoice;
import dev.lungo.provider.endpoint.EndpointKeys;
import dev.lungo.provider.endpoint.EndpointSettings;
import dev.lungo.provider.endpoint.ProviderProfile;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The model in use, with what the user has chosen since the start, and the open clients. */
final class ModelSelection {
  private final CostMeter meter;
  private final Notices notices;
  private final Map<List<String>, ModelClient> clients = new ConcurrentHashMap<>();

  /** The keys typed at {@code /login}, by URL. They outrank a variable, as a saved key may not. */
  private final Map<String, Endpoint.ApiKey> typedKeys = new ConcurrentHashMap<>();

  private volatile Settings settings;
  private volatile Selected current;

  /** Whether the user has chosen a model that the settings would not give. */
  private volatile boolean switched;

  /** The level from {@code /reasoning}; null while the settings decide. */
  private volatile @Nullable String reasoning;

  /** A model, and its endpoint unless it is an embedder's own. */
  record Selected(Model model, @Nullable EndpointSettings endpoint) {}

  ModelSelection(Settings settings, @Nullable Model custom, CostMeter meter, Notices notices) {
    this.settings = settings;
    this.meter = meter;
    this.notices = notices;
    current =
        custom != null
            ? new Selected(custom, null)
            : open(EndpointSettings.configured(settings), "", null);
  }

  Selected current() {
    return current;
  }

  Settings settings() {
    return settings;
  }

  /** The endpoint in use. An embedder's model has none. */
  EndpointSettings endpoint() {
    EndpointSettings endpoint = current.endpoint();
    if (endpoint == null) {
      throw new UsageException(
          "The program that runs lungo supplies the model, so this cannot be set here.");
    }
    return endpoint;
  }

  /**
   * The endpoint in use, as other settings describe it. Empty if the settings chose it and now name
   * another, since their key then belongs to that one.
   */
  Optional<EndpointSettings> endpointUnder(Settings other) {
    EndpointChoice choice = endpoint().choice;
    BaseUrl url = choice.url();
    if (choice.source() == null) {
      return Optional.of(
          new EndpointSettings(
              other,
              EndpointChoice.picked(other, choice.provider(), url == null ? "" : url.whole())));
    }
    return Optional.of(EndpointSettings.configured(other))
        .filter(usual -> usual.url.isSameAs(endpoint().url));
  }

  /** Makes a model the one in use. An empty name means the endpoint's usual one. */
  void use(EndpointSettings endpoint, String model) {
    current = open(endpoint, model, reasoning);
    switched = true;
  }

  /** As {@link #use(EndpointSettings, String)}, for a name that {@link #find} takes. */
  void use(String name) {
    current = find(name, "");
    switched = true;
  }

  /** An empty level leaves it to the server. */
  void useReasoning(String level) {
    current = open(endpoint(), current.model().name(), level);
    reasoning = level;
  }

  void useKey(EndpointSettings endpoint, Endpoint.ApiKey key) {
    typedKeys.put(endpoint.url.whole(), key);
  }

  /**
   * Takes settings that were just saved. A choice that they now hold need not be remembered here.
   */
  void saved(Settings fresh) {
    settings = fresh;
    EndpointSettings usual = EndpointSettings.configured(fresh);
    switched &=
        !(usual.url.isSameAs(endpoint().url) && usual.model().equals(current.model().name()));
    if (EndpointKeys.REASONING.parse(usual.preference(EndpointKeys.REASONING)).equals(reasoning)
        && !switched) {
      reasoning = null;
    }
    current =
        open(endpointUnder(fresh).orElseGet(this::endpoint), current.model().name(), reasoning);
  }

  /** Goes on with what the user chose in an agent that this one replaces. */
  void continueFrom(ModelSelection earlier) {
    if (earlier.current.endpoint() != null) {
      typedKeys.putAll(earlier.typedKeys);
      reasoning = earlier.reasoning;
      Optional<EndpointSettings> chosen =
          earlier.switched ? earlier.endpointUnder(settings) : Optional.empty();
      current =
          open(
              chosen.orElse(endpoint()),
              (chosen.isPresent() ? earlier : this).current.model().name(),
              reasoning);
      switched = chosen.isPresent();
    }
  }

  /**
   * Reads {@code MODEL}, {@code PROVIDER MODEL}, {@code URL MODEL}, or a profile that has a model.
   * A space separates them because the names of models hold slashes and colons.
   *
   * @param level empty for the level of reasoning in use
   */
  Selected find(String name, String level) {
    String[] words = name.strip().split("\\s+", 2);
    String effort = level.isEmpty() ? reasoning : level;
    EndpointSettings here = current.endpoint();
    ProviderProfile profile =
        ProviderProfile.all(settings).getOrDefault(words[0], ProviderProfile.NONE);
    if (words.length == 1 && profile.find(EndpointKeys.MODEL).isEmpty() && here != null) {
      return open(here, words[0].isEmpty() ? current.model().name() : words[0], effort);
    }
    EndpointSettings target =
        new EndpointSetup(settings).resolve(EndpointSetup.Choice.of(words[0]));
    if (target.lacksKey() && !typedKeys.containsKey(target.url.whole())) {
      throw new UsageException(
          "There is no key for "
              + target.name()
              + ": use /login, or set "
              + target.key().origin()
              + ".");
    }
    return open(target, words.length == 1 ? "" : words[1], effort);
  }

  void close() {
    clients.values().forEach(ModelClient::close);
  }

  private Selected open(EndpointSettings target, String model, @Nullable String level) {
    Endpoint.ApiKey key = typedKeys.getOrDefault(target.url.whole(), target.key());
    Endpoint usual;
    try {
      boolean ready = typedKeys.containsKey(target.url.whole()) && !model.isEmpty();
      usual =
          target.endpoint(ready ? model : new EndpointSetup(settings).model(target, model), key);
    } catch (IOException missing) {
      throw new UsageException(ErrorMessages.describe(missing), missing);
    }
    Endpoint endpoint = level == null ? usual : usual.withReasoning(level);
    ModelClient client =
        clients.computeIfAbsent(
            List.of(
                endpoint.name(),
                endpoint.url().whole(),
                endpoint.model(),
                endpoint.tuning().reasoning(),
                key.value()),
            unused -> ConnectionSettings.open(settings, endpoint, meter, notices));
    return new Selected(client, target);
  }
}
