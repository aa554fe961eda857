package dev.lungo.provider.endpoint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Keys;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One entry of {@code providers}: an endpoint of the user's own, or additions to a preset. */
public final class ProviderProfile {
  public static final ProviderProfile NONE = new ProviderProfile("");

  private static final List<String> FIELDS = new ArrayList<>(List.of("preset"));

  static {
    FIELDS.addAll(Keys.ENDPOINT);
    FIELDS.addAll(List.of("headers", "body", "quirks"));
  }

  /** What lungo itself puts in a body. */
  private static final List<String> RESERVED =
      List.of("model", "messages", "input", "tools", "instructions");

  public final String name;
  private final Map<String, SettingValue> fields = new HashMap<>();

  private ProviderProfile(String name) {
    this.name = name;
  }

  /**
   * Every profile, by name in any letter case. A weaker file adds nothing to a profile that has its
   * URL, so that a key never follows a name to another address.
   */
  public static Map<String, ProviderProfile> all(Settings settings) {
    Map<String, ProviderProfile> profiles = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SettingValue table : settings.every("providers")) {
      for (Map.Entry<String, SettingValue> entry : entries(table).entrySet()) {
        String name =
            ProviderPreset.named(entry.getKey()).map(ProviderPreset::name).orElse(entry.getKey());
        ProviderProfile profile = profiles.computeIfAbsent(name, ProviderProfile::new);
        if (profile.find("baseUrl").isEmpty()) {
          entries(entry.getValue()).forEach(profile::add);
        }
      }
    }
    return profiles;
  }

  /** The members of an object. Its value is not quoted in the error, as it may be a key. */
  public static Map<String, SettingValue> entries(SettingValue object) {
    if (!object.json().isObject()) {
      throw new UsageException(EndpointChoice.describe(object) + " must be an object, in { }.");
    }
    Map<String, SettingValue> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : object.json().properties()) {
      if (!entry.getValue().isNull()) {
        String key = object.key() + "." + entry.getKey();
        entries.put(
            entry.getKey(),
            new SettingValue(key, entry.getValue(), object.source(), object.origin()));
      }
    }
    return entries;
  }

  public Optional<SettingValue> find(String field) {
    return Optional.ofNullable(fields.get(field));
  }

  public Optional<BaseUrl> url() {
    return find("baseUrl").map(url -> BaseUrl.parse(url.text(), EndpointChoice.describe(url)));
  }

  /** The preset that it builds on, by its {@code preset} or its own name. */
  Optional<ProviderPreset> preset() {
    SettingValue named = fields.get("preset");
    return named == null
        ? ProviderPreset.named(name)
        : Optional.of(
            ProviderPreset.named(named.text()).orElseThrow(() -> named.invalid("a preset's name")));
  }

  /** The names of the variables that its headers use, as {@code ${NAME}}. */
  List<String> headerVariables() {
    List<String> names = new ArrayList<>();
    for (SettingValue header : section("headers").values()) {
      String[] parts = header.text().split("\\$\\{");
      for (int at = 1; at < parts.length; at++) {
        names.add(parts[at].split("}", -1)[0]);
      }
    }
    return names;
  }

  /** What stands in those of its headers that are named like credentials. */
  List<String> headerSecrets() {
    List<String> secrets = new ArrayList<>();
    section("headers")
        .forEach(
            (header, value) -> {
              if (header.matches("(?i).*(auth|key|token|secret|cookie).*")) {
                secrets.add(value.text().substring(value.text().lastIndexOf(' ') + 1));
              }
            });
    return secrets;
  }

  Map<String, String> headers(Settings settings) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (Map.Entry<String, SettingValue> header : section("headers").entrySet()) {
      String origin = EndpointChoice.describe(header.getValue());
      String value = header.getValue().text();
      for (String variable : headerVariables()) {
        SettingValue set =
            settings
                .variable(variable)
                .orElseThrow(
                    () ->
                        new UsageException(
                            "Set " + variable + ", which the headers of " + name + " use."));
        value = value.replace("${" + variable + "}", set.text());
      }
      if (!header.getKey().matches("[!-9;-~]+") || !value.matches("[ -~]*")) {
        throw new UsageException(origin + " may hold only printable ASCII, on one line.");
      }
      headers.put(header.getKey(), value);
    }
    return headers;
  }

  ObjectNode body() {
    ObjectNode body = Json.object();
    for (Map.Entry<String, SettingValue> field : section("body").entrySet()) {
      if (RESERVED.contains(field.getKey())) {
        throw new UsageException(
            "Take out " + EndpointChoice.describe(field.getValue()) + ": lungo sets it.");
      }
      body.set(field.getKey(), field.getValue().json());
    }
    return body;
  }

  Set<Quirk> quirks() {
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    for (SettingValue label : find("quirks").map(SettingValue::items).orElse(List.of())) {
      quirks.add(
          Quirk.labelled(label.text())
              .orElseThrow(
                  () ->
                      label.invalid(
                          "some of " + Stream.of(Quirk.values()).map(Quirk::label).toList())));
    }
    return quirks;
  }

  private Map<String, SettingValue> section(String field) {
    SettingValue object = fields.get(field);
    return object == null ? Map.of() : entries(object);
  }

  private void add(String written, SettingValue value) {
    for (String field : FIELDS) {
      if (field.equalsIgnoreCase(written.replace("_", "").replace("-", ""))) {
        fields.putIfAbsent(field, value);
        return;
      }
    }
    throw new UsageException(
        "There is no setting "
            + EndpointChoice.describe(value)
            + ". A profile takes "
            + String.join(", ", FIELDS)
            + ".");
  }
}
