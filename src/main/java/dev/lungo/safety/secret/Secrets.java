package dev.lungo.safety.secret;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolException;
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
 * Keeps secrets from the provider and the session file. Every tool result and every message in the
 * user's role passes through {@link SecretMasker}, which puts {@code [secret:NAME]} in place of two
 * kinds of value. {@link SecretStore} learns the first kind from the user's keys and environment
 * and from files such as {@code .env}. {@link ContentScanner} finds the second in the text itself:
 * known token shapes, passwords in URLs, and literal values under sensitive names. The model edits
 * a file as a {@link MaskedFile}, which puts the real values back. The search for secret files
 * overlaps the first reply, unless the prompt has a word that could be a secret.
 */
public final class Secrets implements Feature {
  private static final Key<List<SettingValue>> REVEAL = Key.list("secrets.reveal");

  public static final List<Key<?>> KEYS = List.of(REVEAL);

  private final SecretStore store;
  private final Path root;
  private final Path repository;
  private final Path home;

  /** Marks a conversation whose earlier placeholders are known. */
  private record Resumed() {}

  public Secrets(Settings settings, Workspace workspace, Notices notices) {
    home = settings.directories().home();
    store =
        new SecretStore(
            workspace.roots(), workspace.index(), home, Providers.keys(settings), notices);
    root = workspace.root();
    repository = GitRepository.rootOf(root);
    store.learnCredentials(settings.environment());
    store.learnCredentials(settings.dotEnv());
    for (Path above = workspace.root().getParent();
        above != null && above.startsWith(repository);
        above = above.getParent()) {
      store.watch(above.resolve(".env"));
    }
    for (SettingValue name : settings.get(REVEAL)) {
      store.masker().reveal(name.text());
    }
    store.searchNeighbours(this::neighbours);
  }

  /** The text with {@code [secret:NAME]} in place of each secret. Safe on any thread. */
  public String mask(String text) {
    return store.mask(text);
  }

  /**
   * Hides only private keys and the values of the user's own variables and secret files. This is
   * for a patch, whose reader has the repository and so any password that is written in it.
   */
  public String maskPrivate(String text) {
    store.catchUp();
    return store.masker().maskGiven(text);
  }

  /** A file's text as the model sees it, for an edit that must keep the real values. */
  public MaskedFile masked(Path file, String text) throws ToolException {
    return new MaskedFile(text, version -> store.masks(file, version));
  }

  /** Reads the secret files that have changed. Call it after a command that is not a tool call. */
  public void refresh() {
    store.refresh();
  }

  /** From now on hides those of these variables or headers that are plainly credentials. */
  public void learn(Map<String, String> variables) {
    store.learnCredentials(variables);
  }

  /** From now on hides a provider's key that was not set at the start. */
  public void hideKey(String key) {
    store.masker().addOwnKey(key);
  }

  /** Goes on hiding what the feature that this replaces has learnt. */
  public void continueFrom(Secrets earlier) {
    store.masker().addAll(earlier.store.masker());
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
    return new MaskingInterceptor(store, root);
  }

  /** Lets the first request go before the search for secret files has covered a large workspace. */
  public Supervisor backgroundSearch() {
    return new Supervisor() {
      private boolean firstTurn = true;

      @Override
      public void beforeTurn(Message.User prompt, Turn turn) {
        store.setQuickScan(firstTurn);
        store.searchNeighbours(Secrets.this::neighbours);
        if (firstTurn && SecretLookalikes.inPrompt(prompt.text())) {
          store.catchUp();
        }
        turn.transcript().state(Resumed.class, () -> rememberPlaceholders(turn));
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

  /** A resumed conversation holds placeholders from an earlier run, which must not be saved. */
  private Resumed rememberPlaceholders(Turn turn) {
    for (Message message : turn.transcript().messages()) {
      if (!(message instanceof Message.Assistant)) {
        store.masker().placeholders().remember(message.text());
      }
    }
    return new Resumed();
  }

  private SlashCommand.Reply showOrReveal(String arguments, Turn turn) {
    List<String> names = store.names();
    store.emitWarnings();
    if (arguments.isEmpty()) {
      return new SlashCommand.Text(
          "Hidden from the model: "
              + String.join(", ", names)
              + (names.isEmpty() ? "only" : ", and")
              + " lungo's own keys and any secret that a later text shows.");
    }
    String name = arguments.replaceFirst("^reveal\\s+", "");
    if (name.equals(arguments) || !names.contains(name)) {
      throw new UsageException("Write /secrets reveal NAME, with a name that /secrets lists.");
    }
    store.masker().reveal(name);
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
