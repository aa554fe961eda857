package dev.lungo.platform.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitTest {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  private Project project;
  private Git git;
  private Path marker;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.write("a.txt", "old\n");
    project.write(".gitattributes", "*.txt filter=own diff=own\n");
    project.commitAll();
    project.write("a.txt", "new\n"); // The size is the same, so git must read the file.
    git = new Git(project.root, project.environment);
    marker = project.home.resolve("ran");
    project.write(".git/mark", "#!/bin/sh\ntouch \"$HOME/ran\"\n");
    project.sh("chmod +x .git/mark");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git config core.fsmonitor $PWD/.git/mark",
        "git config filter.own.clean $PWD/.git/mark; git config filter.own.required true",
        "git config filter.own.process $PWD/.git/mark",
        "git config include.path more; git config -f .git/more filter.own.clean $PWD/.git/mark",
        "git config diff.external $PWD/.git/mark",
        "git config diff.own.command $PWD/.git/mark",
        "git config diff.own.textconv $PWD/.git/mark",
        "cp .git/mark .git/hooks/post-index-change; touch -t 200001010000 .gitattributes"
      })
  void aReadRunsNoProgramThatTheRepositoryConfigures(String setUp) throws Exception {
    project.sh(setUp);

    assertThat(git.read(project.root, LIMIT, "status", "--porcelain").out())
        .isEqualTo(" M a.txt\n");
    git.read(project.root, LIMIT, "diff-files", "--patch", "--ext-diff", "--textconv");
    assertThat(git.mayTrack("a.txt", LIMIT)).isTrue();
    assertThat(git.mayTrack("b.txt", LIMIT)).isFalse();
    assertThat(marker).doesNotExist();

    project.sh("git status; git diff; true");
    assertThat(marker).exists();
  }

  @Test
  void refusesToReadIfAFilterCannotBeSwitchedOff() throws Exception {
    project.write(".gitattributes", "*.txt filter=a=b\n");
    project.sh("git config filter.a=b.clean $PWD/.git/mark");

    assertThat(git.read(project.root, LIMIT, "status").error()).contains("unusual name");
    assertThat(marker).doesNotExist();
    project.sh("git status");
    assertThat(marker).exists();
  }

  @Test
  void aReadDoesNotFetchWhatAPartialCloneLacks() throws Exception {
    project.sh(
        "git config uploadpack.allowFilter true && git clone -qn --filter=blob:none file://$PWD ../c"
            + " && git -C ../c config remote.origin.uploadpack $PWD/.git/mark");

    assertThat(git.read(project.root.resolveSibling("c"), LIMIT, "show", "HEAD:a.txt").ok())
        .isFalse();
    assertThat(marker).doesNotExist();
    project.sh("GIT_NO_LAZY_FETCH=0 git -C ../c show HEAD:a.txt; true");
    assertThat(marker).exists();
  }

  @Test
  void aCheckoutRunsFiltersButNoHook() throws Exception {
    project.sh(
        "git config filter.own.smudge 'tr a-z A-Z'; cp .git/mark .git/hooks/post-checkout;"
            + " git config hook.own.event post-checkout; git config hook.own.command $PWD/.git/mark");

    assertThat(git.manageCheckout(project.root, LIMIT, "worktree", "add", "../w").ok()).isTrue();
    assertThat(project.root.resolveSibling("w/a.txt")).hasContent("OLD");
    assertThat(marker).doesNotExist();
  }

  @Test
  void ignoresVariablesThatPointAtAnotherRepository() {
    for (String name : List.of("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "CONFIG")) {
      project.environment.put("GIT_" + name, project.home.resolve("other").toString());
    }
    assertThat(git.read(project.root, LIMIT, "status", "--porcelain").out())
        .isEqualTo(" M a.txt\n");
  }

  @Test
  void neverTakesGitFromTheProject() throws Exception {
    project.sh("mkdir bin sub ~/bin; cp .git/mark bin/git; ln -s $PWD/bin/git ~/bin/git");
    project.environment.compute(
        "PATH", (name, path) -> project.root + "/bin:" + project.home + "/bin:../bin:" + path);
    Path workspace = project.root.resolve("sub");

    assertThat(new Git(workspace, project.environment).read(workspace, LIMIT, "version").out())
        .startsWith("git version");
    assertThat(marker).doesNotExist();
  }

  @Test
  void givesUpAtTheTimeLimit() throws Exception {
    project.sh("rm .git/index; mkfifo .git/index");

    assertThat(git.read(project.root, Duration.ofMillis(300), "status").error())
        .contains("did not finish");
    assertThat(git.mayTrack("b.txt", Duration.ofMillis(100))).isTrue();
  }

  @Test
  void findsTheCommonFolderAndSurvivesABrokenGitFile() throws Exception {
    project.sh("git worktree add -q ../w");
    Path linked = project.root.resolveSibling("w");
    assertThat(GitRepository.commonFolder(linked)).isEqualTo(project.root.resolve(".git"));
    assertThat(GitRepository.gitFolder(linked)).isEqualTo(project.root.resolve(".git/worktrees/w"));

    for (String text : List.of("gitdir: a\0b", "gitdir: " + project.home, "gitdir:", "")) {
      Files.writeString(linked.resolve(".git"), text);
      assertThat(GitRepository.commonFolder(linked)).isEqualTo(linked.resolve(".git"));
    }
  }

  /** A class that can start a process must not have git's name as a word of a command. */
  @Test
  void noOtherClassStartsGit() throws IOException {
    Pattern starts = Pattern.compile("new ProcessBuilder\\(|\\.spawn\\(|\\.exec\\(");
    Pattern namesGit = Pattern.compile("(\"|/|exec |[;|&] )git[\" ]");
    List<String> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String source = Files.readString(file);
        if (starts.matcher(source).find() && namesGit.matcher(source).find()) {
          found.add(file.getFileName().toString());
        }
      }
    }
    assertThat(found).containsExactly("Git.java");
  }
}
