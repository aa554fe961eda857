package dev.lungo.safety.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the profile's text, which needs no Mac. */
class SeatbeltTest {

  @Test
  void deeperRulesComeLaterAndNamesStayOutOfTheProfile(@TempDir Path folder) throws IOException {
    Path root = Files.createDirectories(folder.resolve("a\") (allow default")).toRealPath();
    Files.createDirectory(root.resolve(".git"));
    GuardedPaths guarded =
        new GuardedPaths(
            new SandboxConfig(
                List.of(root),
                folder.resolve("home"),
                List.of(),
                List.of(),
                List.of(),
                folder,
                false));
    MountPlan view = new MountPlan();
    view.allowWriting(root);
    guarded.paths().forEach(view::guard);

    List<String> words =
        new Seatbelt(() -> folder, () -> Set.of(5432), Map.of()).wrapper(view, guarded, false);

    String profile = words.get(words.indexOf("-p") + 1);
    assertThat(profile)
        .doesNotContain("allow default", "*:*")
        .containsSubsequence(
            "(deny default)",
            "(allow network-outbound (remote ip \"localhost:*\"))",
            "(deny network-outbound (remote ip \"localhost:5432\"))",
            "file-write* (subpath " + parameter(words, root),
            "(deny file-write* (subpath " + parameter(words, root.resolve(".git")),
            "(deny file-write* (subpath " + parameter(words, root.resolve(".mcp.json")));
    assertThat(profile.replace("(", "")).hasSameSizeAs(profile.replace(")", ""));
  }

  private static String parameter(List<String> words, Path path) {
    String word = words.stream().filter(one -> one.endsWith("=" + path)).findFirst().orElseThrow();
    return "(param \"" + word.substring(2, word.indexOf('=')) + "\")";
  }
}
