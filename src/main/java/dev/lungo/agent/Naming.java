package dev.lungo.agent;

import dev.lungo.config.Setting;
import dev.lungo.config.Settings;
import dev.lungo.json.Json;
import dev.lungo.provider.BaseUrl;
import dev.lungo.provider.Preset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one source of settings says about which endpoint to use.
 *
 * @param source null for what the user picks while lungo runs, which outranks every source
 * @param provider a preset or profile; empty if it names none
 * @param origin what named it, for messages
 */
record Naming(
    Setting.@Nullable Source source, String provider, @Nullable BaseUrl url, String origin) {

  /** The strongest source that names an endpoint; OpenAI if none does. */
  static Naming strongest(Settings settings) {
    for (Setting.Source source : Setting.Source.values()) {
      Optional<Naming> naming = by(settings, source);
      if (naming.isPresent()) {
        return naming.get().completed(settings);
      }
    }
    return new Naming(Setting.Source.DOTENV, Preset.OPENAI.name(), null, "");
  }

  /** An empty provider or URL is not named. */
  static Naming picked(Settings settings, String provider, String url) {
    Naming picked =
        new Naming(
            null,
            provider,
            url.isEmpty() ? null : BaseUrl.parse(url, "The address"),
            "your choice");
    Naming usual = strongest(settings);
    return picked.agrees(usual) ? usual : picked.completed(settings);
  }

  static Optional<Naming> by(Settings settings, Setting.Source source) {
    Optional<Setting> provider = from(settings.every("provider"), source);
    Optional<Setting> url = from(settings.every("baseUrl"), source);
    if (url.isEmpty()) {
      url = variable(settings, "OPENAI_BASE_URL", source);
    }
    if (provider.isEmpty() && url.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Naming(
            source,
            provider.isEmpty() ? "" : provider.get().text(),
            url.isEmpty() ? null : BaseUrl.parse(url.get().text(), describe(url.get())),
            (provider.isEmpty() ? url : provider).get().origin()));
  }

  /** A variable as one source has it, even where the environment hides that of {@code .env}. */
  static Optional<Setting> variable(Settings settings, String name, Setting.Source source) {
    String value = source == Setting.Source.DOTENV ? settings.dotEnv().getOrDefault(name, "") : "";
    if (!value.isBlank()) {
      return Optional.of(
          new Setting(name, Json.object().textNode(value), source, name + " in .env"));
    }
    return source == Setting.Source.ENVIRONMENT
        ? from(settings.variable(name).map(List::of).orElse(List.of()), source)
        : Optional.empty();
  }

  /** The flag, variable, or key and file of a setting. */
  static String describe(Setting setting) {
    boolean file =
        setting.source() == Setting.Source.PROJECT || setting.source() == Setting.Source.USER;
    return file ? setting.key() + " in " + setting.origin() : setting.origin();
  }

  boolean outranks(Setting.Source other) {
    return source == null || source.compareTo(other) < 0;
  }

  boolean isFromDotEnv() {
    return source == Setting.Source.DOTENV && !isDefault();
  }

  boolean isDefault() {
    return origin.isEmpty();
  }

  /** Whether {@code other} names the same endpoint, perhaps more fully. */
  boolean agrees(Naming other) {
    BaseUrl theirs = other.url;
    return (provider.equalsIgnoreCase(other.provider) || (provider.isEmpty() && url != null))
        && (url == null || (theirs != null && url.isSameAs(theirs)));
  }

  /** Takes what is left unsaid from a settings file that names the same endpoint. */
  private Naming completed(Settings settings) {
    for (Setting.Source file : List.of(Setting.Source.PROJECT, Setting.Source.USER)) {
      Optional<Naming> other = outranks(file) ? by(settings, file) : Optional.empty();
      if (other.isPresent() && agrees(other.get())) {
        return new Naming(source, other.get().provider, other.get().url, origin);
      }
    }
    return this;
  }

  private static Optional<Setting> from(List<Setting> values, Setting.Source source) {
    for (Setting value : values) {
      if (value.source() == source && !value.text().isEmpty()) {
        return Optional.of(value);
      }
    }
    return Optional.empty();
  }
}
