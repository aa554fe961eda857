package dev.lungo.context.repomap;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.platform.text.TokenEstimate;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Toolbox;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells the model in the first request what it would otherwise spend its first steps on: the
 * toolchains and the test command ({@link BuildTools}), the branch and the uncommitted files, and
 * the folder tree. {@link ProjectSurvey} reads these from files on a background thread while lungo
 * starts. It starts git only if the files leave a doubt, and its work is bounded however large the
 * project is. The {@code outline} tool gives the declarations of a file or folder on request.
 */
public final class RepoMap implements Feature {
  private static final int DEFAULT_TOKENS = 100;

  /** On a slow disk, the request goes with what has been read by then. */
  private static final long MAX_WAIT_MILLIS = 500;

  /** An older survey is made again, since the user may have gone on working before the prompt. */
  private static final long MAX_AGE_MILLIS = 1000;

  /** By default it is on, except in a home directory or a folder above it. */
  private static final Key<Optional<Boolean>> ENABLED =
      Key.optional("repoMap.enabled", SettingValue::isTrue).needsNoTrust();

  private static final Key<Optional<Integer>> TOKENS =
      Key.optional("repoMap.tokens", SettingValue::count).needsNoTrust();
  public static final List<Key<?>> KEYS = List.of(ENABLED, TOKENS);

  private final Workspace workspace;
  private final Map<String, String> environment;
  private final OutlineTool outline;
  private final int treeTokens;
  private @Nullable Reading prepared;

  private record Reading(ProjectSurvey survey, Thread thread, long begun) {}

  public RepoMap(Settings settings, Workspace workspace, Parsers parsers) {
    this.workspace = workspace;
    environment = settings.environment();
    outline = new OutlineTool(workspace, parsers, environment);
    boolean enabled =
        settings.get(ENABLED).orElse(!settings.directories().home().startsWith(workspace.root()));
    treeTokens = enabled ? settings.get(TOKENS).orElse(DEFAULT_TOKENS) : 0;
  }

  /** Starts the survey for the first request. The earlier, the less that request waits. */
  public synchronized void prepare() {
    prepared = read();
  }

  @Override
  public void start(Toolbox toolbox) {
    toolbox.defer(outline.tool(), "outline");
  }

  @Override
  public synchronized String promptText() {
    Reading reading = prepared;
    prepared = null;
    if (reading == null || System.currentTimeMillis() - reading.begun() > MAX_AGE_MILLIS) {
      reading = read();
    }
    try {
      reading.thread().join(MAX_WAIT_MILLIS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return reading.survey().describe(TokenEstimate.toLength(treeTokens), this::isVisible);
  }

  private Reading read() {
    ProjectSurvey survey = new ProjectSurvey(workspace.root(), environment);
    return new Reading(survey, BackgroundThreads.run("survey", survey), System.currentTimeMillis());
  }

  private boolean isVisible(String path) {
    try {
      return !workspace.isHidden(workspace.root().resolve(path).normalize());
    } catch (InvalidPathException notInThisLocale) {
      return false;
    }
  }
}
