package dev.lungo.extension.mcp;

import static dev.lungo.platform.text.Quantities.count;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.mcp.oauth.OAuthLogin;
import dev.lungo.extension.mcp.oauth.ServerCredentials;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One configured server. It connects and fetches its lists in the background, publishes its tools
 * in the toolbox, and reports failures as notices.
 */
public final class McpServer implements AutoCloseable {
  /** A server that never stops announcing changes is asked for its lists no faster than this. */
  private static final Duration REFRESH_PAUSE = Duration.ofMillis(250);

  private final String name;
  private final ServerConfig config;
  private final McpEnvironment environment;
  private final Consumer<String> notices;
  private final ReconnectingClient client;
  private final ToolPublisher publisher;
  private final ReentrantLock listing = new ReentrantLock();
  private final AtomicBoolean stale = new AtomicBoolean();
  private final CountDownLatch started = new CountDownLatch(1);
  private volatile List<McpPrompt> prompts = List.of();
  private volatile String state = "starting";
  private volatile boolean failed;
  private volatile boolean closed;

  /**
   * Tools that fit in {@code budget} characters are offered in each request. Otherwise they are
   * deferred.
   */
  McpServer(
      String name,
      ServerConfig config,
      McpEnvironment environment,
      Toolbox toolbox,
      int budget,
      Consumer<String> notices) {
    this.name = name;
    this.config = config;
    this.environment = environment;
    this.notices = notices;
    this.client = new ReconnectingClient(name, config, environment, this::changed);
    this.publisher = new ToolPublisher(name, toolbox, budget);
  }

  public String name() {
    return name;
  }

  /** Connects in the background. Its tools join the toolbox when it is ready. */
  void start() {
    if (config.isDisabled()) {
      state = "disabled";
      started.countDown();
    } else {
      changed();
    }
  }

  /** Waits until it has started or failed. Returns false if the time ran out first. */
  boolean awaitStart(Duration limit) throws InterruptedException {
    return started.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Such as "3 tools, 1 prompt", or what went wrong. */
  String state() {
    return failed
        ? state
        : client
            .disconnectReason()
            .map(why -> "stopped until it is next used: " + why)
            .orElse(state);
  }

  public boolean hasFailed() {
    return failed;
  }

  List<McpPrompt> prompts() {
    return prompts;
  }

  /** Calls one of its tools for a hook, and returns the text of the result. */
  String call(String tool, JsonNode arguments) throws IOException, InterruptedException {
    if (config.isDisabled()) {
      throw new IOException("the MCP server " + name + " is disabled.");
    }
    JsonNode result =
        client.request("tools/call", Json.object().put("name", tool).set("arguments", arguments));
    String text = String.join("\n", result.path("content").findValuesAsText("text"));
    if (result.path("isError").asBoolean()) {
      throw new IOException(PlainText.line(text, 300));
    }
    return text;
  }

  /** Reconnects, and waits until that is done. A disabled server stays off. */
  void restart() throws InterruptedException {
    if (config.isDisabled()) {
      state = "disabled";
      return;
    }
    client.disconnect();
    listing.lockInterruptibly();
    try {
      refresh();
    } finally {
      listing.unlock();
    }
  }

  /**
   * Logs in with OAuth, through the user's browser.
   *
   * @param show tells the user where to go
   */
  public void login(Consumer<String> show) throws IOException, InterruptedException {
    try {
      if (config.transport() == ServerConfig.Transport.STDIO) {
        throw new UsageException(
            config.isDisabled()
                ? "it is disabled"
                : "it is a local program, and takes its keys from \"env\"");
      }
      new OAuthLogin(environment.remote(config), environment.shell().environment()).run(show);
    } catch (IOException | UsageException failure) {
      throw new IOException(
          "Cannot log in to "
              + name
              + ": "
              + PlainText.line(ErrorMessages.describe(failure), 400)
              + ".",
          failure);
    }
  }

  /** Forgets its tokens. Returns whether it had any. */
  public boolean logout() throws IOException {
    return config.transport() != ServerConfig.Transport.STDIO
        && new ServerCredentials(environment.remote(config)).forget();
  }

  @Override
  public void close() {
    closed = true;
    client.close();
  }

  private void changed() {
    if (!stale.getAndSet(true)) {
      var unused = BackgroundThreads.call("mcp", this::refreshInBackground);
    }
  }

  private boolean refreshInBackground() throws InterruptedException {
    listing.lockInterruptibly();
    try {
      stale.set(false);
      // A notification from a server that has since died must not restart it, which could loop.
      if (!failed && client.disconnectReason().isEmpty() && !refresh() && !closed) {
        notices.accept("MCP server " + name + " " + state + ".");
      }
      started.countDown();
      Thread.sleep(REFRESH_PAUSE.toMillis());
      return true;
    } finally {
      listing.unlock();
    }
  }

  /** Fetches its lists, and returns whether that worked. */
  private boolean refresh() throws InterruptedException {
    try {
      JsonNode capabilities = client.serverInfo().path("capabilities");
      McpTools adapter = new McpTools(name, client, environment);
      Map<String, Tool> tools = new TreeMap<>();
      for (JsonNode item :
          capabilities.has("tools") ? client.list("tools/list", "tools") : List.<JsonNode>of()) {
        try {
          Tool tool = adapter.tool(item);
          tools.putIfAbsent(tool.name(), tool);
        } catch (ToolException unusable) {
          notices.accept(
              "MCP server "
                  + name
                  + ": left out the tool "
                  + PlainText.line(item.path("name").asText(), 80)
                  + ", since "
                  + unusable.getMessage()
                  + ".");
        }
      }
      boolean resources = capabilities.has("resources");
      publisher.publish(
          tools.values(),
          Stream.of(adapter.resourceTool())
              .filter(reader -> resources && !tools.containsKey(reader.name()))
              .toList());
      prompts = capabilities.has("prompts") ? listPrompts() : List.of();
      state =
          count(tools.size(), "tool")
              + (prompts.isEmpty() ? "" : ", " + count(prompts.size(), "prompt"))
              + (resources ? ", resources" : "");
      failed = false;
    } catch (IOException | RuntimeException failure) {
      state =
          "failed: "
              + PlainText.line(ErrorMessages.describe(failure), 400).replaceFirst("\\.$", "");
      failed = true;
    }
    return !failed;
  }

  /** A server whose prompts are broken may still have good tools. */
  private List<McpPrompt> listPrompts() throws InterruptedException {
    try {
      return client.list("prompts/list", "prompts").stream()
          .map(listed -> new McpPrompt(name, listed, client, environment.outputs()))
          .toList();
    } catch (IOException failure) {
      return List.of();
    }
  }
}
