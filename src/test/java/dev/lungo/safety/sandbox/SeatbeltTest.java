package dev.lungo.safety.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.platform.process.HostShell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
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

  @Test
  void placesThatToolsUseWhateverTmpdirSaysAreOpenButRunningJvmsAreNot(@TempDir Path folder)
      throws IOException {
    Path socket = Files.createFile(folder.toRealPath().resolve(".java_pid42"));

    List<String> words = wrapper(new MountPlan(), folder);

    String profile = words.get(words.indexOf("-p") + 1);
    List<String> patterns =
        Pattern.compile("\\(regex #\"(.*?)\"\\)")
            .matcher(profile)
            .results()
            .map(found -> found.group(1))
            .toList();
    for (String path :
        List.of(
            "folders/zz/a_b/T/.java_pid7.tmp",
            "folders/zz/a_b/C/clang/ModuleCache/x.pcm",
            "tmp/sh-thd-17")) {
      assertThat(patterns)
          .anyMatch(one -> Pattern.compile(one).matcher("/private/var/" + path).find());
    }
    assertThat(patterns)
        .noneMatch(
            one ->
                Pattern.compile(one)
                    .matcher("/private/var/folders/zz/a_b/C/com.apple.Safari")
                    .find());
    assertThat(profile)
        .contains("com.apple.SecurityServer")
        .containsSubsequence(
            "(allow network-bind network-inbound network-outbound",
            "java_pid",
            "(deny network-outbound (literal " + parameter(words, socket));
  }

  @Test
  void settingsWithALoginLookAbsentAndMavenGetsTheCopy(@TempDir Path folder) throws IOException {
    Path copy = Files.writeString(folder.resolve("copy"), "<settings/>");
    Path settings = folder.resolve(".m2/settings.xml");
    MountPlan plan = new MountPlan();
    plan.put(settings, MountPlan.Access.HIDDEN, copy);

    List<String> words = wrapper(plan, folder);

    assertThat(words).contains("MAVEN_ARGS=--settings " + copy);
    assertThat(words.get(words.indexOf("-p") + 1))
        .contains("(deny file-read* file-write* (subpath " + parameter(words, settings))
        .doesNotContain("file-read-metadata (subpath " + parameter(words, settings));
  }

  private static List<String> wrapper(MountPlan plan, Path folder) {
    SandboxConfig config =
        new SandboxConfig(
            List.of(folder.resolve("project")),
            folder,
            List.of(),
            List.of(),
            List.of(),
            folder,
            false);
    return new Seatbelt(() -> folder, Set::of, Map.of("TMPDIR", folder.toString()))
        .wrapper(plan, new GuardedPaths(config), false);
  }

  private static String parameter(List<String> words, Path path) {
    String word = words.stream().filter(one -> one.endsWith("=" + path)).findFirst().orElseThrow();
    return "(param \"" + word.substring(2, word.indexOf('=')) + "\")";
  }

  @Test
  void theTemporaryFolderLeavesRoomForASocketsName(@TempDir Path folder) throws IOException {
    Path usual =
        Files.createDirectories(folder.resolve("folders/zz/zyxvpxvq6csfxvn_n0000000000000/T"));
    try (HostShell host = new HostShell(Map.of("TMPDIR", usual + "/"))) {
      Path socket =
          new ScratchFolder(host, folder).temporary().resolve("pymp-12345678/listener-12345678");

      assertThat("/private" + socket).hasSizeLessThan(104);
    }
  }
}
