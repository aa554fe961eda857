package dev.lungo.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.Directories;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.safety.permission.PathClassifier;
import dev.lungo.safety.secret.MaskingInterceptor;
import dev.lungo.safety.secret.SecretStore;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Invocation;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where secrets come from, and where they are masked. The search for them overlaps the first reply.
 */
final class SecretWiring implements Supervisor, PathClassifier.Secrets {
  final SecretStore vault;
  private final Path top;
  private final Directories directories;
  private boolean firstTurn = true;

  SecretWiring(Parts parts, ProviderWiring provider) {
    Settings settings = parts.settings;
    vault = new SecretStore(parts.workspace.roots(), provider.keys(), parts::notice);
    vault.learnCredentials(settings.environment());
    vault.learnCredentials(settings.dotEnv());
    for (SettingValue servers : settings.every("mcpServers")) {
      for (JsonNode server : servers.json()) {
        server.forEach(table -> vault.learnCredentials(texts(table)));
      }
    }
    directories = settings.directories();
    top = GitRepository.rootOf(parts.workspace.root());
    for (Path above = parts.workspace.root().getParent();
        above != null && above.startsWith(top);
        above = above.getParent()) {
      vault.watch(above.resolve(".env"));
    }
    for (SettingValue name : settings.items("secrets.reveal")) {
      vault.reveal(name.text());
    }
    parts.maskWith(vault::mask);
    parts.intercept(Interceptor.Stage.MASK, new MaskingInterceptor(vault));
    if (!settings.every("mcpServers").isEmpty()) {
      parts.intercept(Interceptor.Stage.MASK, this::learnLogins);
    }
    vault.searchAround(this::neighbours);
    parts.supervise(Parts.Rank.GATE, this);
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    vault.hurry(firstTurn);
    vault.searchAround(this::neighbours);
  }

  @Override
  public void whileWaiting(Turn turn) {
    if (firstTurn) {
      BackgroundThreads.run("secrets", vault::catchUp);
    }
  }

  @Override
  public void afterTurn(Outcome outcome, Turn turn) {
    firstTurn = false;
    vault.hurry(false);
  }

  @Override
  public boolean areIn(Path file) {
    return vault.holdsSecrets(file);
  }

  @Override
  public boolean exist() {
    return vault.hasFiles();
  }

  /** The folders round the workspace: its repository, and a linked worktree's main checkout. */
  private List<Path> neighbours() {
    List<Path> folders = new ArrayList<>(List.of(top));
    Path git = top.resolve(".git");
    try {
      if (Files.isRegularFile(git)) {
        Path own = top.resolve(Files.readString(git).replace("gitdir:", "").strip());
        Path common = own.resolve(Files.readString(own.resolve("commondir")).strip()).toRealPath();
        if (common.endsWith(".git")) {
          folders.add(common.resolve("..").normalize());
        }
      }
    } catch (IOException | InvalidPathException notWorktree) {
      // A submodule has such a file too, but no common folder.
    }
    folders.removeIf(this::holdsHome);
    return folders;
  }

  private boolean holdsHome(Path folder) {
    try {
      return directories.home().toRealPath().startsWith(folder);
    } catch (IOException missing) {
      return false;
    }
  }

  /** A server may repeat the token that it was sent, and any call may have renewed that. */
  private ToolOutput learnLogins(Invocation invocation, Interceptor.Next next)
      throws InterruptedException {
    ToolOutput output = next.proceed();
    if (invocation.plannedEffect().orElse(null) instanceof Effect.External) {
      try (DirectoryStream<Path> logins =
          Files.newDirectoryStream(directories.data().resolve("mcp"), "*.json")) {
        for (Path login : logins) {
          Map<String, String> saved = texts(Json.parse(Files.readString(login)));
          saved.keySet().retainAll(List.of("access_token", "refresh_token", "client_secret"));
          vault.learnCredentials(saved);
        }
      } catch (IOException none) {
        // What cannot be read was not sent either.
      }
    }
    return output;
  }

  private static Map<String, String> texts(JsonNode table) {
    Map<String, String> texts = new HashMap<>();
    table.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }
}
