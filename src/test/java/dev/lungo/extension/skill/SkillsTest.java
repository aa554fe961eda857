package dev.lungo.extension.skill;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.testing.NeedsSandbox;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkillsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private SlashCommand.Reply slash(String name, String arguments, boolean trusted) {
    try (Agent agent = project.agent(new ScriptedModel()).set("trust", "" + trusted).build()) {
      return Project.slash(agent, name, arguments);
    }
  }

  private String expand(String template, String arguments) throws IOException {
    project.write(".claude/commands/git/try.md", template);
    return ((SlashCommand.Prompt) slash("git:try", arguments, true)).text();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "---\nname: pdf\ndescription: Use when: filling forms\n---\nThe steps.",
        "\uFEFF--- \r\nname: pdf\r\nDescription: \"Use when: filling forms\"\r\n---\r\nThe steps.",
        "---\ndescription: >-\n  Use when:\n  filling forms\nmetadata:\n  description: other\n---\nThe steps."
      })
  void onlyTheDescriptionIsSentUntilTheSkillIsUsed(String file) throws IOException {
    project.write(".agents/skills/pdf/SKILL.md", file);
    ScriptedModel model = project.play(call("skill", "name", "pdf"));
    assertThat(model.requests().get(0).toString())
        .contains("pdf: Use when: filling forms")
        .doesNotContain("The steps.");
    assertThat(model.lastToolResult()).contains("The steps.", ".agents/skills/pdf");
  }

  @Test
  void theFilesOfTheUsersSkillCanBeRead() throws IOException {
    Path folder = Files.createDirectories(project.home.resolve(".claude/skills/pdf"));
    Files.writeString(folder.resolve("SKILL.md"), "See forms.md");
    Path forms = Files.writeString(folder.resolve("forms.md"), "All about forms.");
    assertThat(project.play(call("read_file", "path", forms.toString())).lastToolResult())
        .contains("All about forms.");
  }

  @Test
  void aSkillHiddenFromTheModelIsStillACommand() throws IOException {
    project.write(
        ".lungo/skills/deploy/SKILL.md",
        "---\ndescription: Ship\ndisable-model-invocation: true\n---\nShip $ARGUMENTS.");
    assertThat(project.play().lastRequest().tools())
        .extracting(ToolSpec::name)
        .doesNotContain("skill");
    assertThat(((SlashCommand.Prompt) slash("deploy", "v2", false)).text()).endsWith("Ship v2.");
  }

  @Test
  void argumentsFillTheirPlaceholders() throws IOException {
    assertThat(expand("Fix $1 for $2: $ARGUMENTS", "12 'Ann Lee'"))
        .isEqualTo("Fix 12 for Ann Lee: 12 'Ann Lee'");
    assertThat(expand("Move $0 to $1, $ARGUMENTS[0]. It costs $1.50", "a b"))
        .isEqualTo("Move a to b, a. It costs $1.50");
    assertThat(expand("Review.", "the cart")).isEqualTo("Review.\n\nthe cart");
  }

  @Test
  @NeedsSandbox
  void pricesAndAScriptsOwnVariablesAreLeftAlone() throws IOException {
    assertThat(
            expand(
                "Fix $1 for $0.50 or $5 with `awk '{print $1, $0}'`: !`echo a b | awk '{print $2}'`",
                "12"))
        .startsWith("Fix 12 for $0.50 or $5 with `awk '{print $1, $0}'`: b");
  }

  @Test
  void filesAreAttachedAndCommandsRun() throws IOException {
    project.write("notes.txt", "the notes");
    assertThat(expand("Sum: !`expr 40 + 2`. See @$1, ask @ann.", "notes.txt"))
        .contains("Sum: 42", "the notes", "ask @ann.");
  }

  @Test
  void anArgumentStaysText() throws IOException {
    assertThat(expand("!`echo \"$ARGUMENTS\" $1` $ARGUMENTS", "$(touch a); touch b' !`touch c`"))
        .contains("$(touch a); touch b'");
    assertThat(project.root).isDirectoryNotContaining("glob:**/[abc]");
  }

  @Test
  void anUntrustedProjectsCommandRunsNoCode() throws IOException {
    project.write(".claude/commands/go.md", "!`touch ran`");
    assertThat(((SlashCommand.Text) slash("go", "", false)).text()).contains("not trusted");
    assertThat(project.root.resolve("ran")).doesNotExist();
  }

  @Test
  void aFileCannotTakeTheNameOfABuiltInCommand() throws IOException {
    project.write(".claude/commands/init.md", "Something else.");
    assertThat(((SlashCommand.Prompt) slash("init", "", true)).text())
        .startsWith("Draft AGENTS.md");
  }

  @Test
  void aDefinitionThatIsALinkToSecretsIsLeftOut() throws IOException {
    Path secrets = project.write(".env", "TOKEN=made-up-7f3a9c\n");
    Files.createSymbolicLink(
        Files.createDirectories(project.root.resolve(".claude/skills/a")).resolve("SKILL.md"),
        secrets);
    Files.createSymbolicLink(
        Files.createDirectories(project.root.resolve(".claude/agents")).resolve("explorer.md"),
        secrets);
    project.write(".claude/skills/b/SKILL.md", "Log in with made-up-7f3a9c.");
    assertThat(
            project
                .play(call("subagent", "agent", "explorer", "prompt", "Look."))
                .requests()
                .toString())
        .doesNotContain("made-up-7f3a9c");
  }

  @Test
  @NeedsSandbox
  void proseAboutMacrosIsNoCommandAndAnApostropheIsNoQuote() throws IOException {
    assertThat(expand("Prefer `assert!` over `debug_assert!`. !`echo \"it's $1\"`", "fine"))
        .startsWith("Prefer `assert!` over `debug_assert!`. it's fine");
  }

  @Test
  @NeedsSandbox
  void argumentsAreKeptWhenOnlyAScriptHasADollarSign() throws IOException {
    assertThat(expand("Review !`echo a b | awk '{print $2}'`", "the cart"))
        .startsWith("Review b")
        .endsWith("\n\nthe cart");
  }

  @Test
  void aPluginsOptionReachesACommandAsText() throws InterruptedException {
    var shell =
        new CommandTemplate.Sources() {
          @Override
          public String run(String command) throws InterruptedException {
            try {
              return project.sh(command);
            } catch (IOException failure) {
              throw new UncheckedIOException(failure);
            }
          }

          @Override
          public Optional<String> read(String path) {
            return Optional.empty();
          }
        };
    var template =
        new CommandTemplate(
            "!`echo \"${user_config.team}\"`",
            "",
            List.of(),
            Map.of("user_config.team", "R&D $(id)"));
    assertThat(template.expand(shell)).isEqualTo("R&D $(id)");
  }
}
