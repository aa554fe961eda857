package dev.lungo.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The part of the user's settings, variables and {@code .env} that concerns the endpoint. lungo is
 * given this and nothing else, and chooses the endpoint and its key by its usual rules.
 */
final class UserEndpoint {
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** Without case and punctuation, as lungo reads them. */
  private static final String SETTINGS =
      "provider|providers|baseurl|model|apikey|apikeyenv|contextwindow|reasoning|temperature"
          + "|maxtokens|prices|cafile|http";

  private static final String PUBLIC_VARIABLES =
      "(?i)OPENAI_(BASE_URL|MODEL)|AZURE_OPENAI_ENDPOINT|NO_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE";
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?m)^\\W*(?:export +)?(\\w+) *= *[\"']?([^\\s\"']*).*");
  private static final int SHORTEST_SECRET = 8;

  final ObjectNode settings = JSON.createObjectNode();
  final Map<String, String> variables = new HashMap<>();
  final List<String> dotEnv = new ArrayList<>();
  private final List<String> secrets = new ArrayList<>();

  UserEndpoint(Map<String, String> environment, String keyVariable) throws IOException {
    readSettings(settingsFile(environment));
    secrets.addAll(settings.findValuesAsText("apiKey"));
    for (JsonNode headers : settings.findValues("headers")) {
      headers.forEach(value -> secrets.add(value.asText().replaceFirst("^\\w+ ", "")));
    }
    environment.forEach(
        (name, value) -> {
          if (admit(name, value, keyVariable)) {
            variables.put(name, value);
          }
        });
    if (Files.isRegularFile(Path.of(".env"))) {
      Matcher line = ASSIGNMENT.matcher(new String(Files.readAllBytes(Path.of(".env")), UTF_8));
      while (line.find()) {
        if (admit(line.group(1), line.group(2), keyVariable)) {
          dotEnv.add(line.group().replace("\uFEFF", "").strip());
        }
      }
    }
  }

  /** All that is printed or saved goes through here, since a server may quote a key. */
  String redact(String text) {
    for (String secret : secrets) {
      if (secret.strip().length() >= SHORTEST_SECRET) {
        text = text.replace(secret.strip(), "[secret]");
      }
    }
    return text;
  }

  /** The files of certificates that the endpoint may need. */
  List<Path> certificates() {
    return Stream.of(
            settings.path("caFile").asText(),
            variables.getOrDefault("NODE_EXTRA_CA_CERTS", ""),
            variables.getOrDefault("SSL_CERT_FILE", ""))
        .map(Path::of)
        .filter(file -> file.isAbsolute() && !file.startsWith("/etc") && Files.isRegularFile(file))
        .toList();
  }

  /** Whether a variable concerns the endpoint. If it may hold a secret, notes the value. */
  private boolean admit(String name, String value, String keyVariable) {
    boolean secret =
        name.matches("(?i)\\w+_API_KEY|AZURE_OPENAI_KEY|(HTTPS?|ALL)_PROXY")
            || name.equals(keyVariable)
            || settings.findValuesAsText("apiKeyEnv").contains(name)
            || settings.toString().contains("${" + name + "}");
    if (secret) {
      secrets.add(value);
    }
    return secret || name.matches(PUBLIC_VARIABLES);
  }

  private void readSettings(Path file) throws IOException {
    if (Files.exists(file)) {
      try {
        for (var setting : JSON.readTree(file.toFile()).properties()) {
          if (setting.getKey().toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "").matches(SETTINGS)) {
            settings.set(setting.getKey(), setting.getValue());
          }
        }
      } catch (JsonProcessingException malformed) { // Its message could quote a key.
        throw EvalException.usage(file + " is not valid JSON. `lungo doctor` says where.");
      }
    }
  }

  private static Path settingsFile(Map<String, String> environment) {
    String own = environment.getOrDefault("LUNGO_HOME", "");
    String config = environment.getOrDefault("XDG_CONFIG_HOME", "");
    if (config.isEmpty()) {
      config = environment.getOrDefault("HOME", "") + "/.config";
    }
    return Path.of(own.isEmpty() ? config + "/lungo" : own, "settings.json");
  }
}
