package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.mcp.oauth.ServerCredentials;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tools and prompts from Model Context Protocol servers. Each {@link McpServer} that is configured
 * ({@link ServerEntries}) starts in the background, so none delays the prompt, and connects again
 * when it is lost. Its tools join the toolbox, deferred unless they are few, and its prompts become
 * slash commands. With no server, the MCP SDK is never loaded.
 */
public final class Mcp implements Feature {
  private static final String HINT = "[restart|login|logout NAME]";

  public static final Key<List<SettingValue>> SERVERS =
      Key.table(
          "mcpServers",
          "type",
          "command",
          "args",
          "env",
          "cwd",
          "url",
          "httpUrl",
          "headers",
          "timeout",
          "enabled",
          "disabled",
          "expand",
          "oauth.clientId",
          "oauth.clientSecret",
          "oauth.scopes",
          "oauth.callbackPort",
          "oauth.grant");

  static final Key<Integer> INLINE_CHARS =
      Key.of("mcp.inlineChars", value -> (int) value.number(), 4000);
  static final Key<Duration> WAIT = Key.duration("mcp.wait", Duration.ofSeconds(15));
  static final Key<Duration> TIMEOUT = Key.duration("mcp.timeout", Duration.ofMinutes(10));

  /** The servers of {@code .mcp.json} that are not to start. */
  static final Key<List<SettingValue>> DISABLED = Key.list("disabledMcpjsonServers").needsNoTrust();

  static final Key<List<SettingValue>> DENIED = Key.list("deniedMcpServers").needsNoTrust();
  static final Key<List<SettingValue>> ALLOWED = Key.list("allowedMcpServers");

  public static final List<Key<?>> KEYS =
      List.of(SERVERS, DISABLED, DENIED, ALLOWED, INLINE_CHARS, WAIT, TIMEOUT);

  private final Settings settings;
  private final ShellTools shell;
  private final Secrets secrets;
  private final Supplier<Path> outputs;
  private final Elicitations elicitations;
  private final Notices notices;
  private volatile @Nullable McpServers servers;
  private volatile @Nullable Thread starting;
  private boolean closed;

  /** Takes part when a server asks for input. Requests and results have the protocol's form. */
  public interface ElicitationListener {
    /** A result in the user's place, if there is one. */
    default Optional<ObjectNode> beforeAsking(String server, JsonNode request, Turn turn)
        throws InterruptedException {
      return Optional.empty();
    }

    /** The user is about to be asked. */
    default void asking(String message, Turn turn) {}

    /** The result to send for the user's. */
    default ObjectNode beforeSending(String server, ObjectNode result, Turn turn)
        throws InterruptedException {
      return result;
    }
  }

  /**
   * Starts nothing yet.
   *
   * @param outputs a folder that the model may read, for the binary parts of results
   * @param user answers the servers' questions; it gives null while nobody can be asked
   */
  public Mcp(
      Settings settings,
      ShellTools shell,
      Secrets secrets,
      Supplier<Path> outputs,
      Supplier<Question.@Nullable Asker> user,
      Notices notices) {
    elicitations = new Elicitations(user);
    this.outputs = outputs;
    this.settings = settings;
    this.shell = shell;
    this.secrets = secrets;
    this.notices = notices;
  }

  public void onElicitation(ElicitationListener listener) {
    elicitations.listen(listener);
  }

  @Override
  public void start(Toolbox toolbox) {
    ServerEntries.check(settings.get(SERVERS));

    for (SettingValue table : settings.get(SERVERS)) {

      table.json().forEach(this::learnSecrets);
    }
    if (settings.claude().state().toFile().isFile()) {
      starting = BackgroundThreads.run("mcp-list", () -> startServers(toolbox)); // It can be large.
    } else if (!settings.get(SERVERS).isEmpty() || !settings.plugins().isEmpty()) {
      startServers(toolbox);
    }
  }

  private void startServers(Toolbox toolbox) {
    Consumer<String> tell = notice -> notices.once(secrets.mask(notice));
    try {
      ServerEntries entries = new ServerEntries(settings, tell);
      entries.byName.values().forEach(entry -> learnSecrets(entry.json()));
      synchronized (this) {
        if (!closed && !entries.byName.isEmpty()) {
          McpServers all =
              new McpServers(settings, entries, shell.host(), toolbox, outputs, elicitations, tell);
          servers = all;
          all.start();
        }
      }
    } catch (UsageException wrong) {
      tell.accept("No MCP server is started: " + wrong.getMessage());
    }
  }

  private void learnSecrets(JsonNode server) {
    server.forEach(variablesOrHeaders -> secrets.learn(Json.texts(variablesOrHeaders)));
  }

  /** The servers, once it is known which there are. Null if there are none. */
  private @Nullable McpServers awaitList() throws InterruptedException {
    Thread thread = starting;
    if (thread != null) {
      thread.join();
    }
    return servers;
  }

  /** Calls a server's tool for a hook, with no permission check, and returns its text. */
  public String call(String server, String tool, JsonNode arguments)
      throws IOException, InterruptedException {
    McpServers all = awaitList();
    for (McpServer one : all == null ? List.<McpServer>of() : all.all()) {
      if (McpNames.safe(one.name()).equals(McpNames.safe(server))) {
        return one.call(tool, arguments);
      }
    }
    throw new IOException("there is no MCP server " + server + ".");
  }

  @Override
  public List<StatusEntry> status() {
    try {
      McpServers all = awaitList();
      return all == null ? List.of() : all.status(secrets::mask);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return List.of();
    }
  }

  /**
   * Registers saved OAuth tokens as secrets after each external call. A server may repeat the token
   * that it was sent, and any call may renew it.
   */
  public Interceptor learnTokens() {
    return (invocation, next) -> {
      ToolOutput output = next.proceed();
      if (invocation.plannedEffect().orElse(null) instanceof Effect.External
          && (servers != null || !settings.get(SERVERS).isEmpty())) {
        ServerCredentials.savedTokens(McpServers.logins(settings)).forEach(secrets::learn);
      }
      return output;
    };
  }

  /** Makes an unattended task wait for the servers, since it has no later turn for them to join. */
  public Supervisor awaitServers() {
    return new Supervisor() {
      private boolean waited;

      @Override
      public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
        McpServers all = waited || !settings.get(GeneralKeys.UNATTENDED) ? null : awaitList();
        if (all != null) {
          waited = true;
          for (String name : turn.cancellation().interruptibly(all::awaitStart)) {
            turn.notice(
                "MCP server "
                    + name
                    + " is still starting; the task begins without it (see the setting mcp.wait).");
          }
        }
      }
    };
  }

  @Override
  public List<SlashCommand> commands() {
    List<SlashCommand> commands = new ArrayList<>();
    commands.add(new SlashCommand("mcp", HINT, "Show the MCP servers", true, this::manage));
    McpServers all = servers;
    for (McpServer server : all == null ? List.<McpServer>of() : all.all()) {
      for (McpPrompt prompt : server.prompts()) {
        commands.add(
            new SlashCommand(
                prompt.name(),
                prompt.hint(),
                prompt.description(),
                false,
                (words, turn) ->
                    new SlashCommand.Prompt(
                        turn.cancellation().interruptibly(() -> prompt.fill(words)))));
      }
    }
    return commands;
  }

  @Override
  public synchronized void close() {
    closed = true;
    McpServers all = servers;
    if (all != null) {
      all.close();
    }
  }

  private SlashCommand.Reply manage(String arguments, Turn turn)
      throws IOException, InterruptedException {
    McpServers all =
        Objects.requireNonNullElseGet(awaitList(), () -> McpServers.withoutAgent(settings));
    String[] words = arguments.split("\\s+", 2);
    if (words.length == 2 && List.of("restart", "login", "logout").contains(words[0])) {
      McpServer server = all.named(words[1]);
      turn.cancellation()
          .interruptibly(
              () -> {
                if (words[0].equals("login")) {
                  server.login(turn::notice);
                } else if (words[0].equals("logout")) {
                  server.logout();
                }
                server.restart();
                return server;
              });
    } else if (!arguments.isEmpty()) {
      throw new UsageException("Use /mcp " + HINT);
    }
    return new SlashCommand.Text(secrets.mask(all.report()));
  }
}
