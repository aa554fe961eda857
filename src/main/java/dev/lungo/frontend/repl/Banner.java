package dev.lungo.frontend.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.agent.Controls;
import dev.lungo.config.LungoVersion;
import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.git.GitRepository;
import dev.lungo.platform.process.BackgroundThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The first lines: where lungo works, how it is confined, and what was last done here. */
final class Banner {
  private static final long GIT_MILLIS = 200;

  /**
   * A repository's own configuration can name programs that {@code git status} would run. The file
   * monitor and fetching are turned off; a repository with filters of its own is not asked at all.
   */
  private static final String STATUS =
      "git config --show-scope --name-only --get-regexp '^filter\\.' | grep -qv '^global\\|^system'"
          + " || GIT_ALLOW_PROTOCOL=none exec git --no-optional-locks -c core.fsmonitor=false"
          + " status --porcelain=v2 --branch --no-ahead-behind -uno --ignore-submodules";

  private static final String HEAD = "# branch.head ";

  private Banner() {}

  static List<StyledLine> of(Controls controls, Settings settings, int columns)
      throws InterruptedException {
    Path root = controls.workspace().root();
    Path home = settings.directories().home();
    String place =
        root.startsWith(home)
            ? Path.of("~").resolve(home.relativize(root)).toString()
            : root.toString();
    String git = GitRepository.find(root).isPresent() ? git(root, settings.environment()) : "";
    StyledLine title =
        TextStyle.BOLD
            .of("lungo")
            .plus(TextStyle.DIM.of(" " + LungoVersion.CURRENT + " · " + place + git));
    StyledLine sandbox = TextStyle.DIM.of("sandbox: " + controls.status().sandbox());
    StyledLine both = title.plus(TextStyle.DIM.of(" · ")).plus(sandbox);
    List<StyledLine> lines =
        new ArrayList<>(both.width() <= columns ? List.of(both) : List.of(title, sandbox));
    if (controls.messages().isEmpty()) {
      controls
          .lastSession()
          .ifPresent(last -> lines.add(TextStyle.DIM.of("Last here: " + last + " · /resume")));
    }
    return lines;
  }

  /** Such as " (main, 1 modified)". Empty if git is missing or slow. */
  private static String git(Path root, Map<String, String> environment)
      throws InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", STATUS).directory(root.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    try {
      Process git = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
      try {
        return describe(
            BackgroundThreads.call("git", () -> git.inputReader(UTF_8).lines().toList())
                .get(GIT_MILLIS, TimeUnit.MILLISECONDS));
      } finally {
        git.destroy();
      }
    } catch (IOException | ExecutionException | TimeoutException unknown) {
      return "";
    }
  }

  private static String describe(List<String> status) {
    long modified = status.stream().filter(line -> !line.startsWith("#")).count();
    return status.stream()
        .filter(line -> line.startsWith(HEAD))
        .map(line -> line.substring(HEAD.length()))
        .map(branch -> " (" + branch + (modified == 0 ? "" : ", " + modified + " modified") + ")")
        .findFirst()
        .orElse("");
  }
}
