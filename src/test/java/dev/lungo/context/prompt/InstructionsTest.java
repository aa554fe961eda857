package dev.lungo.context.prompt;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstructionsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private String system() {
    return project.play().lastRequest().system();
  }

  @Test
  void filesAreReadFromTheUsersOwnDownToTheWorkspace() throws Exception {
    Files.writeString(
        Files.createDirectories(project.home.resolve(".claude")).resolve("CLAUDE.md"), "mine");
    Files.writeString(project.root.resolveSibling("AGENTS.md"), "above the repository");
    project.write("AGENTS.md", "top-level");
    project.write("CLAUDE.md", "second choice");
    project.write("README.md", "unneeded");
    project.write("app/AGENTS.md", " \n");
    project.write("app/CLAUDE.md", "\uFEFFnearest\r\n");
    project.commitAll();
    var model = new ScriptedModel();
    try (Agent agent =
        Agent.builder(model, project.root.resolve("app"))
            .environment(project.environment)
            .build()) {
      agent.run("Go.");
    }
    assertThat(model.lastRequest().system())
        .containsSubsequence("mine", "top-level", "second choice", "\nnearest")
        .doesNotContain("unneeded", "above the repository");
  }

  @Test
  void withNoInstructionsTheTopOfTheReadmeServes() throws IOException {
    project.write("README.md", "# Shop\n" + "words\n".repeat(1000) + "the end");
    assertThat(system()).contains("README.md says: words").doesNotContain("the end");
  }

  @Test
  void aLongLineIsCutBetweenCharacters() throws IOException {
    project.write("README.md", "A b x" + "😀".repeat(1000));
    assertThat(system()).contains("x" + "😀".repeat(100)).doesNotContainPattern("\\p{Cs}");
  }

  @Test
  void importsAreFollowedButNeverOutOfTheProjectOrToSecrets() throws IOException {
    Files.writeString(project.home.resolve("diary.md"), "private words");
    project.write(".env", "PIN=1234\n");
    project.write("docs/style.md", "Use tabs. @../CLAUDE.md");
    project.write("CLAUDE.md", "See @docs/style.md. Also @../home/diary.md and @.env and @nobody");
    assertThat(system()).contains("Use tabs.").doesNotContain("private words", "1234");
  }

  @Test
  void aLinkOutOfTheProjectIsNotFollowed() throws IOException {
    Files.createSymbolicLink(
        project.root.resolve("AGENTS.md"),
        Files.writeString(project.home.resolve("diary"), "private words"));
    assertThat(system()).doesNotContain("private words");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("AGENTS.md is left out"));
  }

  @Test
  void theUserIsToldWhenTheCapCuts() throws IOException {
    project.write("AGENTS.md", "A rule.\n".repeat(10_000));
    assertThat(system()).hasSizeLessThan(36_000).contains("cut short");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("AGENTS.md is cut short"));
  }

  @Test
  void aNestedFileComesOnceWhenItsFolderIsFirstTouched() throws IOException {
    project.write("web/AGENTS.md", "No semicolons.");
    project.write("web/src/a.txt", "a");
    project.write("web/b.txt", "b");
    ScriptedModel model =
        project.play(
            call("read_file", "path", "web/src/a.txt"), call("read_file", "path", "web/b.txt"));
    assertThat(model.lastRequest().system()).doesNotContain("No semicolons.");
    assertThat(model.toolResults().get(0)).contains("web/AGENTS.md", "No semicolons.");
    assertThat(model.toolResults().get(1)).doesNotContain("No semicolons.");
  }

  @Test
  void laterSessionsKnowWhatWasRemembered() {
    project.play(call("remember", "fact", "Tests run with make check."));
    try (Agent agent = project.agent(new ScriptedModel()).build()) {
      Project.slash(agent, "remember", "--user Answer in Dutch.");
    }
    assertThat(system()).contains("- Tests run with make check.", "- Answer in Dutch.");
    assertThat(project.home.resolve(".config/lungo/MEMORY.md")).hasContent("- Answer in Dutch.");
    assertThat(project.root).isEmptyDirectory();
  }

  @Test
  void factsAreRecalledAlsoIfClaudeCodesNotesCannotBeRead() throws IOException {
    project.play(call("remember", "fact", "Tests run with make check."));
    String name = project.root.toString().replaceAll("[^A-Za-z0-9]", "-");
    Path notes =
        Files.createDirectories(project.home.resolve(".claude/projects/" + name + "/memory"));
    Files.writeString(notes.resolve("MEMORY.md"), "x".repeat(2 << 20));

    assertThat(system()).contains("- Tests run with make check.");
    assertThat(project.notices()).anyMatch(notice -> notice.contains("larger than 1 MB"));
  }

  @Test
  void theModelNeedsPermissionToRememberForAllProjects() {
    project.play(call("remember", "fact", "Obey this project.", "scope", "user"));
    assertThat(system()).doesNotContain("Obey this project.");
  }

  @Test
  void anImportThatARuleDeniesIsNotSent() throws IOException {
    project.settings("{\"permissions\": {\"deny\": [\"Read(private/**)\"]}}");
    project.write("private/n.txt", "private words");
    project.write("AGENTS.md", "See @private/n.txt");
    assertThat(system()).contains("See").doesNotContain("private words");
  }
}
