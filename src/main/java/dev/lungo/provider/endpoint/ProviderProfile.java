package dev.lungo.provider.endpoint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Key;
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
    EndpointKeys.IN_PROFILE.forEach(key -> FIELDS.add(key.name()));
    FIELDS.addAll(List.of("headers", "body", "quirks"));
  }

  /** The fields of a request's body that lungo sets, and that a profile may not. */
  private static final List<String> RESERVED =
      List.of("model", "messages", "input", "tools", "instructions");

  public final String name;
  private final Map<String, SettingValue> fields = new HashMap<>();

  private ProviderProfile(String name) {
    this.name = name;
  }

  /**
   * Every profile, by name in any letter case. Once a profile has a URL, weaker files add nothing
   * to it. Otherwise a project that reuses a profile's name could send the user's key to another
   * server.
   */
  public static Map<String, ProviderProfile> all(Settings settings) {
    Map<String, ProviderProfile> profiles = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SettingValue table : settings.values(EndpointKeys.PROFILES)) {
      for (Map.Entry<String, SettingValue> entry : table.entries().entrySet()) {
        String name =
            ProviderPreset.named(entry.getKey()).map(ProviderPreset::name).orElse(entry.getKey());
        ProviderProfile profile = profiles.computeIfAbsent(name, ProviderProfile::new);
        if (profile.find(EndpointKeys.BASE_URL).isEmpty()) {
          entry.getValue().fields(FIELDS, "a profile").forEach(profile.fields::putIfAbsent);
        }
      }
    }
    return profiles;
  }

  /** The profile's own value for one of {@link EndpointKeys#IN_PROFILE}. */
  public Optional<SettingValue> find(Key<?> key) {
    return Optional.ofNullable(fields.get(key.name()));
  }

  boolean hasHeaders() {
    return fields.containsKey("headers");
  }

  public Optional<BaseUrl> url() {
    return find(EndpointKeys.BASE_URL).map(url -> BaseUrl.parse(url.text(), url.describe()));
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

  /** The values of those headers whose names suggest a credential. */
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
      String origin = header.getValue().describe();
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
        throw new UsageException("Take out " + field.getValue().describe() + ": lungo sets it.");
      }
      body.set(field.getKey(), field.getValue().json());
    }
    return body;
  }

  Set<Quirk> quirks() {
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    SettingValue labels = fields.get("quirks");
    for (SettingValue label : labels == null ? List.<SettingValue>of() : labels.items()) {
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
    return object == null ? Map.of() : object.entries();
  }
}
