package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.builtin.shell.ShellTools;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.mcp.oauth.ServerCredentials;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.json.Json;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tools and prompts from Model Context Protocol servers. Each {@link McpServer} in the settings
 * starts in the background, so none delays the prompt, and connects again when it is lost. Its
 * tools join the toolbox, deferred unless they are few, and its prompts become slash commands. With
 * no server in the settings, the MCP SDK is never loaded.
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

  public static final List<Key<?>> KEYS = List.of(SERVERS, INLINE_CHARS, WAIT, TIMEOUT);

  private final Settings settings;
  private final ShellTools shell;
  private final Secrets secrets;
  private final Supplier<Path> outputs;
  private final Notices notices;
  private volatile @Nullable McpServers servers;

  /** {@code outputs} is a folder that the model may read, for the binary parts of results. */
  public Mcp(
      Settings settings,
      ShellTools shell,
      Secrets secrets,
      Supplier<Path> outputs,
      Notices notices) {
    this.outputs = outputs;
    this.settings = settings;
    this.shell = shell;
    this.secrets = secrets;
    this.notices = notices;
  }

  @Override
  public void start(Toolbox toolbox) {
    boolean any = false;
    for (SettingValue table : settings.get(SERVERS)) {
      any |= !table.json().isEmpty() || !table.json().isObject();
      for (JsonNode server : table.json()) {
        server.forEach(variablesOrHeaders -> secrets.learn(Json.texts(variablesOrHeaders)));
      }
    }
    if (any) {
      McpServers all =
          new McpServers(
              settings,
              shell.host(),
              toolbox,
              outputs,
              notice -> notices.once(secrets.mask(notice)));
      servers = all;
      all.start();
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
          && !settings.get(SERVERS).isEmpty()) {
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
        McpServers all = servers;
        if (all != null && !waited && settings.get(GeneralKeys.UNATTENDED)) {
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
  public void close() {
    McpServers all = servers;
    if (all != null) {
      all.close();
    }
  }

  private SlashCommand.Reply manage(String arguments, Turn turn)
      throws IOException, InterruptedException {
    McpServers all =
        Objects.requireNonNullElseGet(servers, () -> McpServers.withoutAgent(settings));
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
