package dev.lungo.context.repomap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the first request says about the project. */
class FirstRequestTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "4"})
  void gitsStateIsReadFromItsFiles(String indexVersion) throws Exception {
    for (String name : new String[] {"same", "touched", "longer", "gone", "src/é.txt"}) {
      project.write(name, "one\n");
    }
    project.write(".gitignore", "out/\n*.log\n");
    project.commitAll();
    project.sh("git update-index --index-version " + indexVersion);
    project.sh("mkdir out empty && touch out/a src/a.log && touch -t 200101010000 touched");
    assertThat(line("Git:")).isEqualTo("Git: branch main; clean.");

    project.write("longer", "three\n");
    project.write("src/new/a", "");
    project.sh("rm gone && touch notes && git checkout -q -b fix/it && git status -s");
    String seen =
        "Git: branch fix/it; deleted: gone; modified: longer; untracked: notes, src/new/.";
    assertThat(line("Git:")).isEqualTo(seen);
    String path = project.environment.put("PATH", project.home.toString());
    assertThat(line("Git:")).as("without git").isEqualTo(seen);
    project.environment.put("PATH", path);

    project.write("same", "two\n");
    assertThat(line("Git:")).contains("modified: longer, same;");
    project.sh("git add longer gone && echo more >> longer");
    assertThat(line("Git:")).contains("modified: longer, same; staged: gone, longer; untracked");
    project.sh("git add -A && git commit -qm all && git reset -q --soft HEAD~");
    assertThat(line("Git:"))
        .isEqualTo("Git: branch fix/it; staged: gone, longer, notes, same, 1 more.");
  }

  @Test
  void aRebaseWithAConflictIsNamed() throws Exception {
    project.write("a", "one\n");
    project.commitAll();
    project.sh(
        "git branch other && echo two > a && git commit -qam two && git checkout -q other"
            + " && echo three > a && git commit -qam three && ! git rebase main");
    assertThat(line("Git:")).matches("Git: detached at \\w{8}, rebase in progress; conflicts: a.*");
  }

  @Test
  void noRepositoryAnEmptyOneAndADamagedOneAllWork() throws Exception {
    project.write("src/a", "");
    assertThat(system()).contains("Git: no repository.", "./: src/");
    project.sh("git init -q -b trunk");
    assertThat(line("Git:")).isEqualTo("Git: branch trunk; untracked: src/.");
    project.sh("git add -A");
    assertThat(line("Git:")).isEqualTo("Git: branch trunk; staged: src/a.");
    project.sh("echo DIRC > .git/index");
    assertThat(line("Git:")).isEqualTo("Git: branch trunk; files not checked.");
  }

  @Test
  void aLargeRepositoryGetsItsBranchAndTopFolders() throws Exception {
    project.write("src/a", "");
    project.commitAll();
    String add =
        "id=$(git rev-parse :src/a); seq %d | sed \"s|.*|100644 $id\tsrc/file&|\""
            + " | git update-index --index-info";
    project.sh(add.formatted(4000));
    assertThat(line("Git:")).contains("staged: src/file1, ", "3996 more");
    project.sh(add.formatted(16000));
    assertThat(system()).contains("Git: branch main; files not checked.", "./: src/");
  }

  @Test
  void theTreeHasFoldersWithCountsAndFollowsItsSettings() throws Exception {
    for (int at = 0; at < 20; at++) {
      project.write("src/main/java/shop/A" + at + ".java", "");
      project.write("src/test/java/shop/A" + at + "Test.java", "");
      project.write("locale/l" + at + "/messages", "");
    }
    project.write("closed/plans/a", "");
    project.commitAll();
    project.write("closed/new", "");
    project.settings("{\"permissions\":{\"deny\":[\"Read(./closed/**)\"]}}");
    assertThat(system())
        .contains("src/: main/java/shop/(20) test/java/shop/(20)")
        .doesNotContain("A1", "l1/", "plans", "closed/new");
    project.settings("{\"repoMap\":{\"tokens\":1}}");
    assertThat(system()).contains("src/(40)").doesNotContain("shop");
    project.settings("{\"repoMap\":{\"enabled\":false}}");
    assertThat(system()).contains("Git: branch main").doesNotContain("Folders");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pom.xml||mvn test",
        "pom.xml mvnw||./mvnw test",
        "build.gradle.kts gradlew||./gradlew test",
        "package.json|{\"scripts\":{\"test\":\"jest\"}}|npm test (jest)",
        "package.json yarn.lock|{\"scripts\":{\"test\":\"a\"},\"dependencies\":{}}|yarn test (a; no node_modules here)",
        "pyproject.toml uv.lock|[tool.pytest.ini_options]|uv run python -m pytest",
        "pytest.ini .venv/bin/python||.venv/bin/python -m pytest",
        "setup.py tests/test_a.py||python3 -m unittest discover -s tests",
        "Makefile go.mod|test: all|go test ./...; make test",
        "Cargo.toml||cargo test"
      })
  void theTestCommandComesFromTheBuildFiles(String names, String text, String command)
      throws IOException {
    for (String name : names.split(" ")) {
      project.write(name, text == null ? "" : text);
    }
    assertThat(line("Tests")).endsWith(": " + command);
  }

  @Test
  void withoutABuildFileAtTheTopTheNearestOnesServe() throws Exception {
    project.write("api/pom.xml", "");
    project.write("api/src/A.java", "");
    project.write("closed/go.mod", "");
    project.write("web/package.json", "{\"scripts\":{\"test\":\"jest\"}}");
    project.commitAll();
    project.settings("{\"permissions\":{\"deny\":[\"Read(./closed/**)\"]}}");
    assertThat(line("Tests")).endsWith(": mvn test in api/; npm test (jest) in web/");
    assertThat(
            new BuildTools(project.root.resolve("api/src"), project.root, Map.of())
                .describe(path -> true))
        .endsWith(": mvn test in ../\n");
  }

  @Test
  void toolchainsHaveTheirVersionsAndAMissingOneIsNamed() throws IOException {
    project.write("pom.xml", "");
    project.write("package.json", "{broken");
    project.environment.put("PATH", project.home.toString());
    assertThat(line("Toolchains"))
        .contains("java " + Runtime.version().feature(), "mvn (not on PATH)", "node (not on PATH)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<!---\n Licensed to the Foundation\n\n under one or more agreements\n-->\nThe Big Shop\n===\n\n"
            + "[![Build](https://a/b.svg)](https://a) [![Docs are here][d]][e]\n\n@\n\nMore words here.",
        "Copyright 2020 by some people.\n\n<h1><img src=\"a\"></h1>\n\n```\nnpm i the shop\n\nrun it right now\n```\n@",
        "@ It has:\n- tea",
        "# Shop\r\n\r\n[Docs](a) | [Chat](b) | [Blog](c)\r\n\r\n> @\r\n"
      })
  void theReadmeGivesItsFirstProse(String readme) throws IOException {
    project.write("README.md", readme.replace("@", "Shop sells [tea](https://tea)\nto people."));
    assertThat(line("README")).isEqualTo("README.md says: Shop sells tea to people.");
  }

  @Test
  void aSecretInTheReadmeIsHiddenBeforeItsLinesAreJoined() throws IOException {
    project.write("README.md", "Log in to the shop with\npassword=Mari[gold]1987!\n");
    assertThat(line("README")).endsWith("with password=[secret:password]");
  }

  private String system() {
    return project.play().lastRequest().system();
  }

  private String line(String start) {
    return system().lines().filter(line -> line.startsWith(start)).findFirst().orElse("");
  }
}
