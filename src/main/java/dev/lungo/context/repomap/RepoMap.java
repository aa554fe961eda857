package dev.lungo.context.repomap;

import dev.lungo.config.Directories;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Transcript;
import dev.lungo.loop.Supervisor;
import dev.lungo.model.Model;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.tree.FileTree;
import dev.lungo.provider.Providers;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Toolbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Helps the model find its way in a large project. {@link MapBuilder} parses the source files,
 * ranks their declarations by how many other files use them, and draws the folder tree with the top
 * ones within a token budget. {@link MapDelivery} does that in the background and adds the map to
 * the conversation as a note. The {@code outline} tool gives the same for one file or folder.
 */
public final class RepoMap implements Feature {
  private static final int MAX_TOKENS = 2000;
  private static final int WINDOW_SHARE = 32;
  private static final int USUAL_WINDOW = 32_000;

  /** By default it is on, except in a home directory or a folder above it. */
  private static final Key<Optional<Boolean>> ENABLED =
      Key.optional("repoMap.enabled", SettingValue::isTrue).needsNoTrust();

  private static final Key<Optional<Integer>> TOKENS =
      Key.optional("repoMap.tokens", SettingValue::count).needsNoTrust();

  public static final List<Key<?>> KEYS = List.of(ENABLED, TOKENS);

  private final Transcript transcript;
  private final OutlineTool outline;
  private final @Nullable MapDelivery delivery;

  public RepoMap(
      Settings settings,
      Workspace workspace,
      Transcript transcript,
      Providers providers,
      Parsers parsers) {
    this.transcript = transcript;
    Directories own = settings.directories();
    Path root = workspace.root();
    Supplier<MapBuilder> builder =
        () ->
            new MapBuilder(
                workspace,
                new FileTree(root, settings.environment()),
                parsers,
                own.cache().resolve("map").resolve(Directories.nameFor(root)));
    outline = new OutlineTool(workspace, parsers, builder);
    Optional<Integer> tokens = settings.get(TOKENS);
    delivery =
        settings.get(ENABLED).orElse(!own.home().startsWith(root))
            ? new MapDelivery(
                root, builder, () -> tokens.orElseGet(() -> budget(providers.model())))
            : null;
  }

  @Override
  public void start(Toolbox toolbox) {
    toolbox.defer(outline.tool(), "outline");
    if (delivery != null) {
      delivery.prepare(transcript);
    }
  }

  /** Adds the map to the conversation once it is ready. */
  public Supervisor delivery() {
    return delivery == null ? Supervisor.NONE : delivery;
  }

  /** Pauses the work on the map while a call runs. */
  public Interceptor pauseDuringCalls() {
    return delivery == null ? Interceptor.NONE : delivery;
  }

  @Override
  public void close() {
    if (delivery != null) {
      delivery.close();
    }
  }

  private static int budget(Model model) {
    return Math.min(MAX_TOKENS, model.contextWindow().orElse(USUAL_WINDOW) / WINDOW_SHARE);
  }
}
