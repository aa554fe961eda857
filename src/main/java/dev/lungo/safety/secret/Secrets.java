package dev.lungo.safety.secret;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.Providers;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Keeps secrets from the provider and the session file. {@link SecretStore} learns their values
 * from the user's keys and environment and from files such as {@code .env}, and {@link
 * SecretMasker} puts {@code [secret:NAME]} wherever one of them appears, also in a common encoding.
 * Every tool result and every message in the user's role passes through it. The search for secret
 * files overlaps the first reply, and no tool's result is sent before it has finished.
 */
public final class Secrets implements Feature {
  private static final Key<List<SettingValue>> REVEAL = Key.list("secrets.reveal");

  public static final List<Key<?>> KEYS = List.of(REVEAL);

  private final SecretStore store;
  private final Path repository;
  private final Path home;

  public Secrets(Settings settings, Workspace workspace, Notices notices) {
    store = new SecretStore(workspace.roots(), Providers.keys(settings), notices);
    repository = GitRepository.rootOf(workspace.root());
    home = settings.directories().home();
    store.learnCredentials(settings.environment());
    store.learnCredentials(settings.dotEnv());
    for (Path above = workspace.root().getParent();
        above != null && above.startsWith(repository);
        above = above.getParent()) {
      store.watch(above.resolve(".env"));
    }
    for (SettingValue name : settings.get(REVEAL)) {
      store.reveal(name.text());
    }
    store.searchNeighbours(this::neighbours);
  }

  /** The text with {@code [secret:NAME]} in place of each secret. Safe on any thread. */
  public String mask(String text) {
    return store.mask(text);
  }

  /** From now on hides those of these variables or headers that are plainly credentials. */
  public void learn(Map<String, String> variables) {
    store.learnCredentials(variables);
  }

  /** Whether a file holds secrets, or by its name will. */
  public boolean areIn(Path file) {
    return store.holdsSecrets(file);
  }

  /** Whether any known file holds secrets. */
  public boolean areInAnyFile() {
    return store.hasFiles();
  }

  /** Hides secrets in the result of every call. */
  public Interceptor masking() {
    return new MaskingInterceptor(store);
  }

  /** Lets the first request go before the search for secret files has covered a large workspace. */
  public Supervisor backgroundSearch() {
    return new Supervisor() {
      private boolean firstTurn = true;

      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        store.setQuickScan(firstTurn);
        store.searchNeighbours(Secrets.this::neighbours);
      }

      @Override
      public void whileWaiting(Turn turn) {
        if (firstTurn) {
          BackgroundThreads.run("secrets", store::catchUp);
        }
      }

      @Override
      public void afterTurn(Outcome outcome, Turn turn) {
        firstTurn = false;
        store.setQuickScan(false);
        store.emitWarnings();
      }
    };
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "secrets",
            "[reveal NAME]",
            "Show what is hidden from the model, or reveal one",
            true,
            this::showOrReveal));
  }

  private SlashCommand.Reply showOrReveal(String arguments, Turn turn) {
    List<String> names = store.names();
    store.emitWarnings();
    if (arguments.isEmpty()) {
      return new SlashCommand.Text(
          "Hidden from the model: "
              + String.join(", ", names)
              + (names.isEmpty() ? "only" : ", and")
              + " lungo's own keys and any private key.");
    }
    String name = arguments.replaceFirst("^reveal\\s+", "");
    if (name.equals(arguments) || !names.contains(name)) {
      throw new UsageException("Write /secrets reveal NAME, with a name that /secrets lists.");
    }
    store.reveal(name);
    return new SlashCommand.Text(
        "The provider and the transcript may now get the value of " + name + ".");
  }

  /** The folders around the workspace: its repository, and a linked worktree's main checkout. */
  private List<Path> neighbours() {
    List<Path> folders = new ArrayList<>(List.of(repository));
    Path common = GitRepository.commonFolder(repository);
    if (common.endsWith(".git") && !common.equals(GitRepository.gitFolder(repository))) {
      folders.add(common.resolve("..").normalize());
    }
    folders.removeIf(this::holdsHome);
    return folders;
  }

  private boolean holdsHome(Path folder) {
    try {
      return home.toRealPath().startsWith(folder);
    } catch (IOException missing) {
      return false;
    }
  }
}
