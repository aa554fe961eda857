package dev.lungo.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.config.SettingsFile;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.mcp.Mcp;
import dev.lungo.extension.mcp.McpServer;
import dev.lungo.extension.mcp.McpServers;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs {@code lungo mcp}, which edits the MCP servers in the settings, tests them and logs in. */
@Command(
    name = "mcp",
    description = "Add, list and remove MCP servers, and log in to them.",
    customSynopsis = {
      "lungo mcp add [OPTIONS] NAME URL",
      "       lungo mcp add [OPTIONS] NAME -- COMMAND [ARGUMENT...]",
      "       lungo mcp list",
      "       lungo mcp remove|login|logout NAME"
    })
final class McpCommand implements Callable<Integer> {
  private static final String TABLE = Mcp.SERVERS.name();

  private final LaunchContext launch;

  @Parameters(hidden = true)
  private List<String> words = List.of();

  @Option(
      names = {"-s", "--scope"},
      paramLabel = "SCOPE",
      description = "user (default), or project for its .mcp.json.")
  private String scope = "";

  @Option(
      names = {"-t", "--transport"},
      paramLabel = "TYPE",
      description = "stdio, http or sse. Default: http for a URL.")
  private String transport = "";

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME=VALUE",
      description = "A variable for the command.")
  private List<String> variables = new ArrayList<>();

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "A header for the URL.")
  private List<String> headers = new ArrayList<>();

  McpCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    String action = words.isEmpty() ? "list" : words.get(0);
    Settings settings = launch.settings();
    if (action.equals("add") && words.size() > 2) {
      add(words.get(1), entry(words.subList(2, words.size())), settings);
    } else if (action.equals("remove") && words.size() == 2) {
      remove(words.get(1), settings);
    } else if (action.equals("list") && words.size() < 2) {
      return list(settings);
    } else if (List.of("login", "logout").contains(action) && words.size() == 2) {
      try (McpServers servers = McpServers.withoutAgent(settings)) {
        McpServer server = servers.named(words.get(1));
        if (action.equals("login")) {
          server.login(launch.err::println);
          say("Logged in to " + server.name() + ".");
        } else {
          say(
              (server.logout() ? "Logged out of " : "You were not logged in to ")
                  + server.name()
                  + ".");
        }
      }
    } else {
      throw new UsageException(
          "Use add NAME URL, add NAME -- COMMAND, list, or remove, login or logout NAME. See `lungo mcp --help`.");
    }
    return ExitStatus.DONE;
  }

  private int list(Settings settings) throws InterruptedException {
    Consumer<String> warn = warning -> launch.err.println("lungo: " + PlainText.strip(warning));
    settings.warnings().forEach(warn);
    try (McpServers servers = McpServers.withoutAgent(settings, warn)) {
      servers.start();
      servers.awaitStart();
      say(servers.report());
      return servers.all().stream().anyMatch(McpServer::hasFailed)
          ? ExitStatus.FAILED
          : ExitStatus.DONE;
    }
  }

  private void add(String name, ObjectNode entry, Settings settings) throws IOException {
    Path file = files(settings).get(0);
    if (!name.matches("[A-Za-z0-9]+([_-][A-Za-z0-9]+)*")) {
      throw new UsageException(
          "A server's name takes letters and digits, with - or _ between them, not '"
              + name
              + "'.");
    } else if (SettingsFile.read(file).path(TABLE).has(name)) {
      throw new UsageException(file + " already has a server '" + name + "'. Remove it first.");
    }
    change(file, settings, table -> table.set(name, entry));
    say("Added " + name + " to " + file + ". Try it with `lungo mcp list`.");
  }

  private void remove(String name, Settings settings) throws IOException {
    List<Path> files =
        files(settings).stream()
            .filter(file -> SettingsFile.read(file).path(TABLE).has(name))
            .toList();
    if (files.size() != 1) {
      throw new UsageException(
          files.isEmpty()
              ? "There is no MCP server '"
                  + name
                  + "' in lungo's files. `lungo mcp list` shows where each is defined."
              : "'" + name + "' is in " + files + ". Say which with --scope, or edit the file.");
    }
    change(files.get(0), settings, table -> table.remove(name));
    say("Removed " + name + " from " + files.get(0) + ".");
  }

  /**
   * Edits the servers in a file. A trusted project stays trusted after the user's own edit, and an
   * untrusted one stays untrusted.
   */
  private void change(Path file, Settings settings, Consumer<ObjectNode> change)
      throws IOException {
    boolean trusted = settings.withheld().isEmpty() && !settings.get(GeneralKeys.TRUST);
    SettingsFile.update(
        file,
        values ->
            change.accept(
                values.get(TABLE) instanceof ObjectNode table ? table : values.putObject(TABLE)));
    if (trusted && !file.equals(settings.directories().settingsFile())) {
      launch.settings().rememberTrust();
    }
  }

  /** The files of the scope; a new server goes to the first. */
  private List<Path> files(Settings settings) {
    Path user = settings.directories().settingsFile();
    Path shared = settings.workspace().resolve(".mcp.json");
    Path own = settings.workspace().resolve(".lungo/settings.json");
    return switch (scope) {
      case "" -> List.of(user, shared, own);
      case "user" -> List.of(user);
      case "project" -> List.of(shared, own);
      default -> throw new UsageException("--scope must be user or project, not '" + scope + "'.");
    };
  }

  private ObjectNode entry(List<String> target) {
    boolean remote = target.get(0).matches("(?i)https?://.*");
    String type = transport.isEmpty() ? (remote ? "http" : "stdio") : transport;
    ObjectNode entry = Json.object().put("type", type);
    if (type.equals("stdio") && !remote && headers.isEmpty()) {
      entry.put("command", target.get(0));
      target.subList(1, target.size()).forEach(entry.putArray("args")::add);
      variables.forEach(pair -> put(entry.withObjectProperty("env"), pair, "="));
    } else if (List.of("http", "sse").contains(type)
        && target.size() == 1
        && variables.isEmpty()
        && (remote || target.get(0).startsWith("${"))) {
      entry.put("url", target.get(0));
      headers.forEach(pair -> put(entry.withObjectProperty("headers"), pair, ":"));
    } else {
      throw new UsageException(
          "Give one URL (http or sse, with --header), or after -- a command (stdio, with --env).");
    }
    return entry;
  }

  private void put(ObjectNode table, String pair, String separator) {
    String[] parts = pair.split(separator, 2);
    if (parts.length < 2 || parts[0].isBlank()) {
      throw new UsageException("Write --env as NAME=VALUE, and --header as 'NAME: VALUE'.");
    } else if (scope.equals("project")
        && parts[0].matches("(?i).*(auth|key|token|secret|password).*")
        && !parts[1].contains("${")) {
      throw new UsageException(
          "A project's .mcp.json is shared, so keep "
              + parts[0]
              + " out of it: write '${VARIABLE}' in single quotes, or leave out --scope.");
    }
    table.put(parts[0].strip(), separator.equals(":") ? parts[1].strip() : parts[1]);
  }

  private void say(String text) {
    launch.out.println(PlainText.strip(text));
  }
}
