package dev.lungo.extension.mcp;

import dev.lungo.config.Settings;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.HostShell;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.Providers;
import dev.lungo.tool.Toolbox;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The MCP servers that the settings name, for an agent or for {@code lungo mcp}. */
public final class McpServers implements AutoCloseable {

  private final Map<String, McpServer> servers = new TreeMap<>();
  private final Map<String, ServerEntries.Entry> entries;
  private final Settings settings;
  private Runnable afterClose = () -> {};

  McpServers(
      Settings settings,
      ServerEntries configured,
      HostShell shell,
      Toolbox toolbox,
      Supplier<Path> outputs,
      Elicitations elicitations,
      Consumer<String> notices) {
    this.settings = settings;
    this.entries = configured.byName;
    var environment =
        new McpEnvironment(
            shell,
            settings.workspace(),
            logins(settings),
            outputs,
            () -> httpClient(settings),
            settings.get(Mcp.TIMEOUT),
            elicitations);
    int budget = settings.get(Mcp.INLINE_CHARS) / Math.max(1, entries.size());
    entries.forEach(
        (name, entry) ->
            servers.put(
                name,
                new McpServer(
                    name,
                    new ServerConfig(entry, settings),
                    environment,
                    toolbox,
                    budget,
                    notices)));
  }

  /** Sets the servers up for use without an agent. Their tools and notices are discarded. */
  public static McpServers withoutAgent(Settings settings) {
    return withoutAgent(settings, warning -> {});
  }

  /** {@code warn} is told what is configured and cannot be used. */
  public static McpServers withoutAgent(Settings settings, Consumer<String> warn) {
    ServerEntries.check(settings.get(Mcp.SERVERS));
    Map<String, String> environment = new HashMap<>(settings.environment());
    environment.keySet().removeAll(Providers.keyVariables(settings));
    HostShell shell = new HostShell(environment);
    McpServers servers =
        new McpServers(
            settings,
            new ServerEntries(settings, warn),
            shell,
            new Toolbox(name -> false),
            settings.directories()::cache,
            new Elicitations(() -> null),
            notice -> {});
    servers.afterClose = shell::close;
    return servers;
  }

  /** Starts each in the background. */
  public void start() {
    servers.values().forEach(McpServer::start);
  }

  /** Waits a bounded time, and returns the names of those that are still starting. */
  public List<String> awaitStart() throws InterruptedException {
    long deadline = System.nanoTime() + settings.get(Mcp.WAIT).toNanos();
    List<String> slow = new ArrayList<>();
    for (McpServer server : servers.values()) {
      if (!server.awaitStart(Duration.ofNanos(deadline - System.nanoTime()))) {
        slow.add(server.name());
      }
    }
    return slow;
  }

  public Collection<McpServer> all() {
    return servers.values();
  }

  public McpServer named(String name) {
    McpServer server = servers.get(name);
    if (server == null) {
      throw new UsageException("There is no MCP server '" + name + "'.\n" + report());
    }
    return server;
  }

  /** The private folder in which OAuth tokens are saved. */
  static Path logins(Settings settings) {
    return settings.directories().data().resolve("mcp");
  }

  /** A line for each server, with its state and where it is defined. Safe to print. */
  public String report() {
    StringJoiner lines = new StringJoiner("\n");
    int width = servers.keySet().stream().mapToInt(String::length).max().orElse(0);
    servers.forEach(
        (name, server) ->
            lines.add(
                name
                    + " ".repeat(width + 2 - name.length())
                    + server.state()
                    + "  ("
                    + origin(name)
                    + ")"));
    if (servers.isEmpty()) {
      lines.add("No MCP server is set up. Add one with `lungo mcp add`.");
    }
    if (settings.withheld().stream().anyMatch(line -> line.startsWith("  mcpServers."))) {
      lines.add(
          "The project's own servers are left out until you trust it: start lungo there, or pass --trust.");
    }
    return PlainText.strip(lines.toString());
  }

  List<StatusEntry> status(UnaryOperator<String> mask) {
    List<StatusEntry> lines = new ArrayList<>();
    servers.forEach(
        (name, server) -> {
          String line = name + ": " + mask.apply(server.state()) + " (" + origin(name) + ")";
          lines.add(
              server.hasFailed()
                  ? StatusEntry.warning("server", line)
                  : StatusEntry.ok("server", line));
        });
    return lines;
  }

  private String origin(String name) {
    return Objects.requireNonNull(entries.get(name)).origin();
  }

  /** Closes the servers in parallel, since each may take a moment. */
  @Override
  public void close() {
    List<Thread> closing =
        servers.values().stream()
            .map(server -> BackgroundThreads.run("mcp-close", server::close))
            .toList();
    try {
      for (Thread thread : closing) {
        thread.join();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    afterClose.run();
  }

  private static HttpClient.Builder httpClient(Settings settings) {
    var network = Providers.network(settings);
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(network.proxies());
    network.tls().ifPresent(builder::sslContext);
    return builder;
  }
}
