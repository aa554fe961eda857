package dev.lungo.config;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.extension.mcp.FakeServer;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Claude Code's settings, rules, notes, servers and plugins, as its users have them on disk. */
class ClaudeFilesTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private static ScriptedModel.Step write(String path) {
    return call("write_file", "path", path, "content", "a");
  }

  /** Writes a file, at a path that may begin with {@code ~/}. Backticks stand for quotes. */
  private Path file(String name, String text) throws IOException {
    return project.write(name.replace("~", project.home.toString()), text.replace('`', '"'));
  }

  private Agent agent(boolean trusted, ScriptedModel model) {
    return project.agent(model).set("trust", "" + trusted).build();
  }

  private String status(boolean trusted) {
    try (Agent agent = agent(trusted, new ScriptedModel())) {
      return ((SlashCommand.Text) Project.slash(agent, "status", "")).text();
    }
  }

  /** Installs the plugin {@code kit}, whose hook refuses every write. */
  private void install(String scope) throws IOException {
    Path root = file("~/kit/.claude-plugin/plugin.json", "{`name`: `kit`}").getParent().getParent();
    file(
        "~/.claude/plugins/installed_plugins.json",
        "{`version`: 2, `plugins`: {`kit@shop`: [{`scope`: `"
            + scope
            + "`, `installPath`: `"
            + root
            + "`}]}}");
    file("~/kit/guard.sh", "echo $CLAUDE_PLUGIN_ROOT says no >&2; exit 2");
    file(
        "~/kit/hooks/hooks.json",
        "{`hooks`: {`PreToolUse`: [{`matcher`: `Write`, `hooks`: [{`command`: `sh ${CLAUDE_PLUGIN_ROOT}/guard.sh`}]}]}}");
  }

  @Test
  void aLoneRuleAddsUpWithThoseOfTheSandboxSection() throws IOException {
    file(
        ".claude/settings.json",
        "{`permissions`: {`allow`: `Edit`}, `sandbox`: {`network`: {`allowedDomains`: [`a.test`]}}}");
    try (Agent agent = agent(true, new ScriptedModel())) {
      assertThat(agent.controls().settings().get(Key.list("permissions.allow")))
          .extracting(SettingValue::text)
          .containsExactly("Edit", "Network(a.test)");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatWidensNeedsTrust(boolean trusted) throws IOException {
    file("~/more/a", "a");
    file(
        ".claude/settings.json",
        """
        {`env`: {`TOOLS`: `~/bin`}, `sandbox`: {`network`: {`allowedDomains`: [`example.test`]}},
         `permissions`: {`defaultMode`: `bypassPermissions`, `additionalDirectories`: [`~/more`]}}""");
    try (Agent agent = agent(trusted, new ScriptedModel())) {
      Settings settings = agent.controls().settings();
      assertThat(settings.environment().get("TOOLS"))
          .isEqualTo(trusted ? project.home + "/bin" : null);
      assertThat(agent.controls().status().mode()).isEqualTo(trusted ? Mode.BYPASS : Mode.AUTO);
      assertThat(agent.controls().workspace().contains(project.home.resolve("more/a")))
          .isEqualTo(trusted);
      assertThat(settings.get(Key.list("permissions.allow")))
          .extracting(SettingValue::text)
          .isEqualTo(trusted ? List.of("Network(example.test)") : List.of());
      if (!trusted) {
        assertThat(settings.withheldKinds())
            .contains("env", "addDirs", "mode", "permissions.allow");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{`permissions`: {`defaultMode`: `dontAsk`}}",
        "{`permissions`: {`deny`: [`Edit(gen/**)`]}}",
        "{`permissions`: {`deny`: [`Write(content:a)`]}}",
        "{`sandbox`: {`filesystem`: {`denyWrite`: [`sub/gen/`]}}}"
      })
  void whatNarrowsAppliesAtOnce(String json) throws IOException {
    file(".claude/settings.local.json", json);
    assertThat(project.play(write("sub/gen/a")).lastToolResult()).startsWith("Not run");
    assertThat(project.root.resolve("sub")).doesNotExist();
  }

  @Test
  void whatItsSandboxHidesCannotBeRead() throws IOException {
    file(
        "~/.claude/settings.json",
        "{`sandbox`: {`filesystem`: {`denyRead`: [`" + project.root + "/diary`]}}}");
    file("diary", "private words");
    assertThat(project.play(call("read_file", "path", "diary")).lastToolResult())
        .startsWith("Not run");
  }

  @ParameterizedTest
  @CsvSource({
    "Bash(run_in_background:true),run_command,background,true",
    "Bash(dangerouslyDisableSandbox:true),run_command,outside,true",
    "Agent(Explore),subagent,agent,Explore",
    "Agent(general-purpose),subagent,agent,implementer"
  })
  void aRuleMayNameAnArgumentOrARole(String rule, String tool, String name, String value)
      throws IOException {
    file(".claude/settings.json", "{`permissions`: {`deny`: [`" + rule + "`, `Bash(timeout:*)`]}}");
    var model =
        new ScriptedModel(
            call("run_command", "command", "echo fine", "timeout", 600),
            call(tool, name, value, tool.equals("subagent") ? "prompt" : "command", "true"));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Go.");
    }
    assertThat(model.toolResults().get(0)).startsWith("fine");
    assertThat(model.lastToolResult()).startsWith("Not run").contains(rule);
  }

  @Test
  void allThatIsNotUsedIsNamedInOneNotice() throws IOException {
    install("user");
    file("~/kit/.lsp.json", "{}");
    file(
        "~/.claude/settings.json",
        """
        {`$schema`: `x`, `statusLine`: {}, `enabledPlugins`: {`gone@shop`: true},
         `sandbox`: {`enabled`: true, `excludedCommands`: [`docker`],
                     `filesystem`: {`denyRead`: [`~/`], `allowRead`: [`.`]}}}""");
    project.play();
    assertThat(project.notices())
        .singleElement()
        .asString()
        .contains("statusLine", "sandbox.excludedCommands", "denyRead", "gone@shop", "lspServers")
        .doesNotContain("schema", "enabled");
  }

  @Test
  void aSubfolderKeepsTheRestrictionsAndNamesTheRest() throws IOException {
    file(".git/HEAD", "ref: refs/heads/main\n");
    file(".mcp.json", "{}");
    file(
        ".claude/settings.json",
        "{`hooks`: {}, `permissions`: {`defaultMode`: `plan`, `deny`: [`Edit(gen/**)`]}}");
    var model = new ScriptedModel(write("gen/a"));
    try (Agent agent =
        Agent.builder(model, file("sub/x", "x").getParent())
            .environment(project.environment)
            .listener(project.events::add)
            .build()) {
      agent.run("Go.");
    }
    assertThat(model.lastToolResult()).startsWith("Not run");
    assertThat(project.notices().get(0)).contains("hooks, defaultMode in", "mcpServers in");
  }

  @Test
  void bothInstructionFilesAreSentAndWhatTheyShareOnlyOnce() throws IOException {
    String shared = "Prices are in cents, and are never rounded before the last step.";
    file("AGENTS.md", shared + "\n\nUse tabs.");
    file("CLAUDE.md", shared + "\n\n<!-- a private remark -->\nUse British spelling.");
    assertThat(project.play().lastRequest().system())
        .contains("Use tabs.", "British")
        .containsOnlyOnce(shared)
        .doesNotContain("remark");
  }

  @Test
  void aRuleIsSentAtTheStartOrWithItsFirstFile() throws IOException {
    file("~/.claude/rules/mine.md", "Be brief.");
    file(".claude/rules/team/all.md", "Use tabs.");
    file(".claude/rules/old.md", "Use spaces.");
    file(
        ".claude/rules/api.md",
        "\uFEFF---\r\npaths:\r\n  - `src/**/*.{ts,tsx}`\r\n---\r\nCheck input.");
    file(".claude/settings.json", "{`claudeMdExcludes`: [`**/old.md`, `~/.claude/**`]}");
    var model = project.play(write("a.ts"), write("src/b/c.tsx"), write("src/d.ts"));
    assertThat(model.lastRequest().system())
        .contains("Be brief.", "Use tabs.")
        .doesNotContain("Check input.", "Use spaces.");
    assertThat(model.toolResults())
        .extracting(result -> result.contains("Check input."))
        .containsExactly(false, true, false);
  }

  @Test
  void itsNotesAboutTheProjectAreSentAndCanBeRead() throws IOException {
    project.environment.put("CLAUDE_CONFIG_DIR", "~/work");
    String folder =
        "~/work/projects/" + project.root.toString().replaceAll("[^A-Za-z0-9]", "-") + "/memory/";
    file(folder + "MEMORY.md", "- [Builds](builds.md)");
    Path more = file(folder + "builds.md", "Use make.");
    var model = project.play(call("read_file", "path", more.toString()));
    assertThat(model.lastRequest().system()).contains("[Builds]");
    assertThat(model.lastToolResult()).contains("Use make.");
  }

  @Test
  void serversComeFromItsStateFileAndFromPluginsUnlessSwitchedOff() throws IOException {
    install("user");
    ObjectNode server = FakeServer.entry(FakeServer.offering("look"));
    ObjectNode state = Json.object();
    for (String name : List.of("mine", "off", "denied")) {
      state.withObjectProperty("mcpServers").set(name, server);
    }
    ObjectNode projects = state.putObject("projects");
    projects.putObject("/elsewhere").putObject("mcpServers").set("other", server);
    ObjectNode here = projects.putObject(project.root.toString());
    here.putObject("mcpServers").set("local", server);
    here.putArray("disabledMcpServers").add("off");
    file("~/.claude.json", Json.write(state));
    file("~/kit/.mcp.json", Json.write(Json.object().set("db", server)));
    file(".claude/settings.json", "{`deniedMcpServers`: [{`serverName`: `denied`}]}");
    var model = new ScriptedModel();
    try (Agent agent =
        project.agent(model).set("unattended", "true").set("mcp.wait", "10m").build()) {
      agent.run("Go.");
    }
    assertThat(
            model.lastRequest().tools().stream()
                .map(tool -> tool.name())
                .filter(name -> name.endsWith("__look")))
        .containsExactlyInAnyOrder(
            "mcp__mine__look", "mcp__local__look", "mcp__plugin_kit_db__look");
  }

  @Test
  void aPluginBringsHooksSkillsCommandsAndSubagents() throws IOException {
    install("user");
    file(
        "~/kit/skills/tidy/SKILL.md",
        "---\ndescription: Tidy\n---\nRun ${CLAUDE_PLUGIN_ROOT}/tidy.");
    file("~/kit/skills/ship/SKILL.md", "Ship it.");
    file("~/kit/commands/commit.md", "Commit.");
    file("~/kit/agents/critic.md", "---\ndescription: Finds faults\n---\nCriticise.");
    file(".claude/settings.json", "{`permissions`: {`deny`: [`Skill(kit:ship)`]}}");
    var model =
        project.play(call("skill", "name", "kit:tidy"), call("skill", "name", "ship"), write("a"));
    assertThat(model.toolResults().get(0)).contains("Run " + project.home + "/kit/tidy.");
    assertThat(model.toolResults().get(1)).startsWith("Not run");
    assertThat(model.lastToolResult()).contains("/kit says no");
    assertThat(status(false)).contains("kit@shop", "kit:commit", "kit:critic");
  }

  @ParameterizedTest
  @CsvSource({
    "project,true,false,false",
    "project,true,true,true",
    "user,false,false,true",
    "user,false,true,false"
  })
  void onlyTrustLetsAProjectSwitchAPluginsHooksOnOrOff(
      String scope, boolean asked, boolean trusted, boolean runs) throws IOException {
    install(scope);
    file(".claude/settings.json", "{`enabledPlugins`: {`kit@shop`: " + asked + "}}");
    try (Agent agent = agent(trusted, new ScriptedModel(write("a")))) {
      agent.run("Go.");
    }
    assertThat(Files.exists(project.root.resolve("a"))).isEqualTo(!runs);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~/.claude.json",
        "~/.claude/plugins/installed_plugins.json",
        "~/kit/hooks/hooks.json"
      })
  void aBrokenFileIsNamedAndTheRestWorks(String name) throws IOException {
    install("user");
    Path broken = file(name, "{`a`: ");
    status(false);
    assertThat(project.notices()).singleElement().asString().contains(broken.toString());
  }
}
