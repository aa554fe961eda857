package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.net.UrlPattern;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code mcpServers}, in Claude Code's form. Its parts are checked, and their
 * variables filled in, as they are asked for; a wrong one throws {@link UsageException}.
 */
final class ServerConfig {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([\\w.]+)(?::-([^}]*))?}");

  /** The entry, with its keys in lower case. */
  private final ObjectNode json = Json.object();

  private final Map<String, String> pluginVariables;
  private final Settings settings;

  /** How a server is reached. */
  enum Transport {
    STDIO,
    HTTP,
    SSE
  }

  ServerConfig(ServerEntries.Entry entry, Settings settings) {
    entry
        .json()
        .forEachEntry((key, value) -> this.json.set(key.strip().toLowerCase(Locale.ROOT), value));
    this.pluginVariables = entry.variables();
    this.settings = settings;
  }

  boolean isDisabled() {
    return json.path("disabled").asBoolean(false) || !json.path("enabled").asBoolean(true);
  }

  Transport transport() {
    String type = json.path("type").asText("");
    return switch (type.strip().toLowerCase(Locale.ROOT).replaceAll("[-_]", "")) {
      case "stdio" -> Transport.STDIO;
      case "http", "streamablehttp" -> Transport.HTTP;
      case "sse" -> Transport.SSE;
      case "" ->
          address().isMissingNode()
              ? Transport.STDIO
              : address().asText().endsWith("/sse") ? Transport.SSE : Transport.HTTP;
      default -> throw new UsageException("\"type\" must be stdio, http or sse, not " + type);
    };
  }

  /**
   * Whether an item of {@code deniedMcpServers} or {@code allowedMcpServers} gives this server's
   * whole command, or a pattern for its URL. Both count as written and with their variables filled
   * in.
   */
  boolean isDescribedBy(JsonNode item) {
    try {
      if (transport() == Transport.STDIO) {
        List<String> listed =
            item.path("serverCommand").valueStream().map(JsonNode::asText).toList();
        List<String> written = new ArrayList<>(List.of(json.path("command").asText()));
        json.path("args").forEach(word -> written.add(word.asText()));
        return listed.equals(written) || listed.equals(command());
      }
      String pattern = UrlPattern.toRegex(item.path("serverUrl").asText());
      Predicate<String> fits = Pattern.compile("(?i)" + pattern + "([/?#].*)?").asMatchPredicate();
      return fits.test(address().asText()) || fits.test(url().toString());
    } catch (UsageException cannotStart) {
      return false;
    }
  }

  /** The program and its arguments. */
  List<String> command() {
    String program = path(text("command", json.path("command")).strip());
    if (program.isEmpty()) {
      throw new UsageException("it needs a \"command\" or a \"url\"");
    } else if (json.hasNonNull("args") && !json.path("args").isArray()) {
      throw new UsageException("\"args\" must be a list, such as [\"--port\", \"80\"]");
    }
    List<String> words = new ArrayList<>(List.of(program));
    json.path("args").forEach(argument -> words.add(path(text("args", argument))));
    return words;
  }

  Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(pluginVariables);
    environment.keySet().removeIf(name -> !name.startsWith("CLAUDE_"));
    environment.put("CLAUDE_PROJECT_DIR", settings.workspace().toString());
    table("env").forEach((name, value) -> environment.put(name, path(value)));
    return environment;
  }

  /** The program's working directory, relative to the workspace. */
  String folder() {
    return path(text("cwd", json.path("cwd")));
  }

  URI url() {
    try {
      URI url = new URI(text("url", address()).strip());
      if (url.getHost() != null && String.valueOf(url.getScheme()).matches("(?i)https?")) {
        return url;
      }
    } catch (URISyntaxException malformed) {
      // Reported below, without the address, which may hold a key.
    }
    throw new UsageException("\"url\" must be an http:// or https:// address");
  }

  Map<String, String> headers() {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    table("headers")
        .forEach(
            (name, value) -> {
              if (!value.strip().matches("[\\t -~]*")) {
                throw new UsageException("the header " + name + " must be one line of ASCII");
              }
              headers.put(name.strip(), value.strip());
            });
    return headers;
  }

  /** A key of the {@code oauth} object; empty if it is not set. */
  String oauth(String key) {
    return text("oauth." + key, json.path("oauth").path(key)).strip();
  }

  /**
   * The timeout of a call. Claude Code's files give milliseconds and pi's give seconds, so a number
   * below 1000 is read as seconds.
   */
  Optional<Duration> timeout() {
    long number = json.path("timeout").asLong();
    return number <= 0
        ? Optional.empty()
        : Optional.of(number < 1000 ? Duration.ofSeconds(number) : Duration.ofMillis(number));
  }

  /** Expands {@code ~} at the start of a word, or of the value in {@code --option=~/path}. */
  private String path(String word) {
    int start = word.startsWith("-") ? word.indexOf('=') + 1 : 0;
    return json.path("expand").asBoolean(true)
        ? word.substring(0, start) + settings.directories().expand(word.substring(start))
        : word;
  }

  private JsonNode address() {
    return json.path(json.has("httpurl") ? "httpurl" : "url");
  }

  private Map<String, String> table(String key) {
    if (json.hasNonNull(key) && !json.path(key).isObject()) {
      throw new UsageException("\"" + key + "\" must be an object of names and values");
    }
    Map<String, String> table = new LinkedHashMap<>();
    json.path(key).forEachEntry((name, value) -> table.put(name, text(key, value)));
    return table;
  }

  private String text(String key, JsonNode value) {
    if (value.isContainerNode()) {
      throw new UsageException("\"" + key + "\" holds a list or object where text is due");
    }
    String text = value.asText("");
    return json.path("expand").asBoolean(true)
        ? VARIABLE
            .matcher(text)
            .replaceAll(use -> Matcher.quoteReplacement(value(use.group(1), use.group(2))))
        : text;
  }

  private String value(String name, @Nullable String otherwise) {
    String value =
        name.equals("CLAUDE_PROJECT_DIR")
            ? settings.workspace().toString()
            : pluginVariables.getOrDefault(name, settings.environment().get(name));
    if (otherwise != null && (value == null || value.isEmpty())) {
      return otherwise;
    } else if (value == null && name.startsWith("user_config.")) {
      throw new UsageException("the plugin's option " + name + " is not set in pluginConfigs");
    } else if (value == null && name.contains(".")) {
      return "${" + name + "}"; // No variable has such a name.
    } else if (value == null) {
      throw new UsageException(
          "the variable " + name + " is not set; export it, or write ${" + name + ":-default}");
    }
    return value;
  }
}
