package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema.HttpHeader;
import com.agentclientprotocol.sdk.spec.AcpSchema.LoadSessionRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.McpServer;
import com.agentclientprotocol.sdk.spec.AcpSchema.McpServerHttp;
import com.agentclientprotocol.sdk.spec.AcpSchema.McpServerSse;
import com.agentclientprotocol.sdk.spec.AcpSchema.McpServerStdio;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.platform.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the folders and MCP servers that the editor gives for a session into settings. */
final class SessionSettings {
  private static final String ORIGIN = "the editor";

  private final LoadSessionRequest request;
  private final Function<Path, Settings> reader;

  SessionSettings(LoadSessionRequest request, Function<Path, Settings> reader) {
    this.request = request;
    this.reader = reader;
  }

  /** Reads the settings from disk, and adds the editor's. */
  Settings settings() {
    if (request.cwd() == null || !Path.of(request.cwd()).isAbsolute()) {
      throw AcpConnection.invalid("cwd must be the absolute path of the project's folder.");
    }
    ArrayNode folders = Json.array();
    orNone(request.additionalDirectories()).forEach(folders::add);
    ObjectNode servers = Json.object();
    orNone(request.mcpServers()).forEach(server -> add(server, servers));
    return reader
        .apply(Path.of(request.cwd()))
        .with(GeneralKeys.ADD_DIRS, folders, ORIGIN)
        .with(Mcp.SERVERS, servers, ORIGIN);
  }

  private static void add(McpServer server, ObjectNode servers) {
    if (server instanceof McpServerHttp http) {
      remote(entry(http.name(), servers), http.type(), http.url(), http.headers());
    } else if (server instanceof McpServerSse sse) {
      remote(entry(sse.name(), servers), sse.type(), sse.url(), sse.headers());
    } else if (server instanceof McpServerStdio local) {
      ObjectNode entry = entry(local.name(), servers).put("command", local.command());
      orNone(local.args()).forEach(entry.putArray("args")::add);
      ObjectNode variables = entry.putObject("env");
      orNone(local.env()).forEach(variable -> variables.put(variable.name(), variable.value()));
    }
  }

  /** The editor has already filled in its variables. */
  private static ObjectNode entry(@Nullable String name, ObjectNode servers) {
    return servers.putObject(Objects.requireNonNullElse(name, "")).put("expand", false);
  }

  private static void remote(ObjectNode entry, String type, String url, List<HttpHeader> given) {
    ObjectNode headers = entry.put("type", type).put("url", url).putObject("headers");
    orNone(given).forEach(header -> headers.put(header.name(), header.value()));
  }

  private static <T> List<T> orNone(@Nullable List<T> items) {
    return items == null ? List.of() : items;
  }
}
