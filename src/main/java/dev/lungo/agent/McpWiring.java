package dev.lungo.agent;

import dev.lungo.config.SettingValue;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.mcp.McpPrompt;
import dev.lungo.extension.mcp.McpServer;
import dev.lungo.extension.mcp.McpServers;
import dev.lungo.loop.Supervisor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MCP servers, their prompts and {@code /mcp}. */
final class McpWiring {
  private static final String HINT = "[restart|login|logout NAME]";

  private final Parts parts;
  private final ShellWiring shell;
  private @Nullable McpServers servers;

  private McpWiring(Parts parts, ShellWiring shell) {
    this.parts = parts;
    this.shell = shell;
  }

  static void plug(Parts parts, ProviderWiring provider, ShellWiring shell) {
    McpWiring wiring = new McpWiring(parts, shell);
    parts.commands(wiring::commands);
    for (SettingValue table : parts.settings.every("mcpServers")) {
      if (!table.json().isEmpty() || !table.json().isObject()) {
        wiring.start();
        return;
      }
    }
  }

  private synchronized McpServers servers() {
    if (servers == null) {
      servers =
          new McpServers(
              parts.settings,
              shell.host(),
              parts.toolbox,
              notice -> parts.noticeOnce(parts.mask(notice)));
    }
    return servers;
  }

  private void start() {
    parts.onClose(servers()::close);
    servers().start();
    if (parts.settings.flag("unattended", false)) {
      parts.supervise(Parts.Rank.BOOKKEEPING, new Patience());
    }
  }

  private List<SlashCommand> commands() {
    List<SlashCommand> commands = new ArrayList<>();
    commands.add(new SlashCommand("mcp", HINT, "Show the MCP servers", true, this::manage));
    for (McpServer server : servers().all()) {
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

  private SlashCommand.Reply manage(String arguments, Turn turn)
      throws IOException, InterruptedException {
    String[] words = arguments.split("\\s+", 2);
    if (words.length == 2 && List.of("restart", "login", "logout").contains(words[0])) {
      McpServer server = servers().named(words[1]);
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
    return new SlashCommand.Text(parts.mask(servers().report()));
  }

  /** A task has no later turn in which a server could join, so its first waits for them. */
  private final class Patience implements Supervisor {
    private boolean waited;

    @Override
    public void beforeTurn(Message.User prompt, Turn turn) throws InterruptedException {
      if (!waited) {
        waited = true;
        for (String name : turn.cancellation().interruptibly(servers()::awaitStart)) {
          turn.notice(
              "MCP server "
                  + name
                  + " is still starting; the task begins without it (see the setting mcp.wait).");
        }
      }
    }
  }
}
