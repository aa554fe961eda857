package dev.lungo.platform.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Outcome;
import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileTreeTest {
  private Project project;
  private FileTree tree;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    tree = new FileTree(project.root, project.environment);
  }

  private List<String> files(Path folder) throws Exception {
    return tree.files(folder, 1000, new Cancellation()).entries().stream()
        .map(FileTree.Entry::relative)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b,x,y,/,/,*,*,/**/,?,.c,[a-x],[!x],\\#,\\ , ",
        "a,x,/,*,?,[[:digit:]],[![:alpha:]],[[:punct:]x],[[:no:]],[\\]],[]a],[a\\-y],[x-],[^x],[,\\",
        "a,b,x,/,*,**,***,?,??,é,[é],[a/b],\\/,\\\\, ,\r,a/b,.c"
      })
  void ignoresWhatGitDoesUnderRandomRules(String parts) throws Exception {
    project.sh("git init -q");
    List<String> all = new ArrayList<>();
    for (String folder : List.of("", "a/", "a/b/", "b/a/", "a/b/ab/")) {
      for (String name : List.of("x.c", "xy", "y.h", "#x", "x ", "x1", "]", "-", "xé")) {
        project.write(folder + name, "");
        all.add(folder + name);
      }
    }
    String[] pieces = parts.split(",");
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      StringBuilder shown = new StringBuilder();
      for (String file : List.of(".gitignore", "a/.gitignore", ".git/info/exclude")) {
        StringBuilder rules = new StringBuilder();
        for (int rule = 0; rule < 4; rule++) {
          rules.append(List.of("", "", "!", "**/").get(random.nextInt(4)));
          random
              .ints(1 + random.nextInt(3), 0, pieces.length)
              .forEach(at -> rules.append(pieces[at]));
          rules.append(List.of("", "", "", "/**").get(random.nextInt(4))).append('\n');
        }
        project.write(file, rules.toString());
        shown.append(file).append(":\n").append(rules);
      }
      List<String> kept =
          project.sh("git -c core.quotePath=false ls-files -o --exclude-standard").lines().toList();
      assertThat(files(project.root)).as(shown.toString()).isEqualTo(kept);
      assertThat(all)
          .allMatch(name -> tree.ignores(project.root.resolve(name)) != kept.contains(name));
    }
  }

  @Test
  void seesWhatGitDoesWithTrackedFilesNestedRepositoriesAndSettings() throws Exception {
    project.sh("git init -q && git init -q b/inner && mkdir -p a/.git");
    List<String> outer = new ArrayList<>();
    for (String folder : List.of("", "a/", "a/Build/", "b/", "b/inner/", "b/inner/a/")) {
      for (String name : List.of("x.c", "X.H", "y")) {
        project.write(folder + name, "");
        outer.addAll(folder.contains("inner") ? List.of() : List.of(folder + name));
      }
    }
    Files.writeString(
        project.home.resolve("more"), "[core]\nexcludesFile = \"~/my rules\" # mine\n");
    List<String> configs =
        List.of(
            "[other]\nexcludesFile = ~/my rules\n",
            "[core]\nexcludesfile = ~/my rules\n",
            "[include]\npath = more\n",
            "[includeIf \"gitdir:inner/\"]\npath = ~/more\n");
    List<String> rules =
        List.of("a/", "A", "build/", "*.h", "*.C", "!*.c", "/y", "!X.h", "x.*", "a/*", "[w-y]");
    Random random = new Random(2);
    for (int round = 0; round < 60; round++) {
      for (String file :
          List.of(".gitignore", "a/.gitignore", "b/inner/.gitignore", "../home/my rules")) {
        project.write(
            file, String.join("\n", random.ints(2, 0, rules.size()).mapToObj(rules::get).toList()));
      }
      Files.writeString(project.home.resolve(".gitconfig"), configs.get(round % configs.size()));
      String tracked =
          String.join(" ", random.ints(3, 0, outer.size()).mapToObj(outer::get).toList());
      String listed =
          project.sh(
              """
              rm -f .git/index .git/sharedindex.*
              git config core.ignoreCase %b
              git update-index --add --index-version %d %s -- %s
              git ls-files -co --exclude-standard | grep -v inner/
              git -C b/inner ls-files -o --exclude-standard | sed s,^,b/inner/,
              """
                  .formatted(
                      random.nextBoolean(),
                      2 + 2 * random.nextInt(2),
                      random.nextBoolean() ? "--split-index" : "",
                      tracked));
      assertThat(files(project.root))
          .as("round " + round)
          .containsExactlyInAnyOrderElementsOf(listed.lines().toList());
    }
  }

  @Test
  void theLastMatchingRuleOfALongFileDecides() throws Exception {
    StringBuilder rules = new StringBuilder();
    for (int rule = 0; rule < 5000; rule++) {
      rules.append("gen%d/*.tmp\n*cache%d-*\n".formatted(rule, rule));
    }
    project.write(".gitignore", rules + "!*keep*\n.*\n");
    project.sh("mkdir gen77 && touch gen77/a.tmp gen77/keep.tmp gen77/b a-cache4999-b cache5000-b");
    assertThat(files(project.root)).containsExactly("cache5000-b", "gen77/b", "gen77/keep.tmp");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aRuleWithManyStarsDoesNotHangTheWalk() throws Exception {
    project.write(".gitignore", "*a".repeat(30) + "*b*\n");
    project.write("a".repeat(100), "");
    assertThat(files(project.root)).hasSize(2);
  }

  @Test
  void honoursTheUsersOwnRulesAndWindowsLineEndsWithoutARepository() throws Exception {
    Files.writeString(project.home.resolve(".gitconfig"), "[core]\n\texcludesfile = ~/mine\n");
    Files.writeString(project.home.resolve("mine"), "*.swp\n");
    project.write(".gitignore", "\uFEFF*.o\r\n");
    project.sh("mkdir src && touch src/a.swp src/a.o src/a.c");
    assertThat(files(project.root.resolve("src"))).containsExactly("a.c");
  }

  @Test
  void aLinkedWorktreeSharesItsRepositorysRules() throws Exception {
    project.commitAll();
    project.sh(
        "echo '*.tmp' > .git/info/exclude && git worktree add -q ../w && touch ../w/a.tmp ../w/b");
    assertThat(files(project.root.resolveSibling("w"))).containsExactly("b");
  }

  @Test
  void saysWhenThereAreMoreAndStopsWhenCancelled() throws Exception {
    project.sh("touch c b a");
    FileTree.Listing listing = tree.files(project.root, 2, new Cancellation());
    assertThat(listing.entries()).extracting(FileTree.Entry::name).containsExactly("a", "b");
    assertThat(listing.complete()).isFalse();
    Cancellation cancelled = new Cancellation();
    cancelled.cancel(new Outcome.Interrupted());
    assertThatThrownBy(() -> tree.files(project.root, 2, cancelled))
        .isInstanceOf(InterruptedException.class);
  }
}
