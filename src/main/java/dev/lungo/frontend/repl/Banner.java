package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.config.LungoVersion;
import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The REPL's first lines: the workspace and its git branch, the state of the sandbox, and the last
 * session in this folder.
 */
final class Banner {
  private static final Duration GIT_LIMIT = Duration.ofMillis(200);
  private static final String STATUS =
      "status --porcelain=v2 --branch --no-ahead-behind -uno --ignore-submodules";

  private static final String HEAD = "# branch.head ";

  private Banner() {}

  static List<StyledLine> of(Controls controls, Settings settings, int columns) {
    Path root = controls.workspace().root();
    String place = place(root, settings.directories().home());
    String git =
        GitRepository.find(root).isPresent() ? gitSummary(root, settings.environment()) : "";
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

  /** Such as "~/shop". */
  static String place(Path root, Path home) {
    return (root.startsWith(home) ? Path.of("~").resolve(home.relativize(root)) : root).toString();
  }

  /** Such as " (main, 1 modified)". Empty if git is missing or slow. */
  private static String gitSummary(Path root, Map<String, String> environment) {
    List<String> status =
        new Git(root, environment).read(root, GIT_LIMIT, STATUS.split(" ")).out().lines().toList();
    long modified = status.stream().filter(line -> !line.startsWith("#")).count();
    return status.stream()
        .filter(line -> line.startsWith(HEAD))
        .map(line -> line.substring(HEAD.length()))
        .map(branch -> " (" + branch + (modified == 0 ? "" : ", " + modified + " modified") + ")")
        .findFirst()
        .orElse("");
  }
}
