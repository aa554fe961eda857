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
        "a,x,/,*,?,[[:digit:]],[![:alpha:]],[[:punct:]x],[[:no:]],[\\]],[]a],[a\\-y],[x-],[^x],[,\\"
      })
  void ignoresWhatGitDoesUnderRandomRules(String parts) throws Exception {
    project.sh("git init -q");
    List<String> all = new ArrayList<>();
    for (String folder : List.of("", "a/", "a/b/", "b/a/", "a/b/ab/")) {
      for (String name : List.of("x.c", "xy", "y.h", "#x", "x ", "x1", "]", "-")) {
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
      List<String> kept = project.sh("git ls-files -o --exclude-standard").lines().toList();
      assertThat(files(project.root)).as(shown.toString()).isEqualTo(kept);
      assertThat(all)
          .allMatch(name -> tree.ignores(project.root.resolve(name)) != kept.contains(name));
    }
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
