package dev.lungo.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.agent.AllSettings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypoCheckTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'permissions': {'denny': []}}            | 'permissions.denny'  | 'permissions.deny'?
          {'permissions': {'blocked': []}}          | 'permissions.blocked'| allow, ask, deny
          {'permisions': {'deny': []}}              | 'permisions'         | 'permissions'?
          {'permissions.deny': []}                  | 'permissions.deny'   | {'permissions': {'deny':
          {'deny': []}                              | 'deny'               | 'permissions.deny'?
          {'permissions': ['Bash']}                 | 'permissions'        | must be an object
          {'permissions': {'deny': [], 'Deny': []}} | 'permissions.Deny'   | Keep one
          {'sandbox': {'hdie': []}}                 | 'sandbox.hdie'       | 'sandbox.hide'?
          {'secrets': {'revael': []}}               | 'secrets.revael'     | 'secrets.reveal'?
          {'secret': {'reveal': []}}                | 'secret'             | 'secrets'?
          """)
  void aMistakeInASafetySettingStopsTheStart(String json, String named, String advice)
      throws IOException {
    project.write(".lungo/settings.json", quoted(json));
    assertThatThrownBy(this::read)
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll(quoted(named), quoted(advice), ".lungo/settings.json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'modle': 'm'}                                   | 'modle'                    | 'model'?
          {'web': {}}                                      | 'web'                      | settings.md
          {'undo': {'maxFile': 1}}                         | 'undo.maxFile'             | 'undo.maxFiles'?
          {'undo': false}                                  | 'undo'                     | enabled
          {'terminal': {'bel': false}}                     | 'terminal.bel'             | 'terminal.bell'?
          {'storage': {'buckets': 'b'}}                    | 'storage.buckets'          | 'storage.bucket'?
          {'mcpServers': {'a': {'comand': 'x'}}}           | 'mcpServers.a.comand'      | 'mcpServers.a.command'?
          {'mcpServers': {'a': {'oauth': {'scope': 's'}}}} | 'mcpServers.a.oauth.scope' | scopes'?
          """)
  void anyOtherIsNamedWithTheNearestSetting(String json, String named, String advice)
      throws IOException {
    project.settings(quoted(json));
    assertThat(read().warnings())
        .singleElement()
        .asString()
        .contains(quoted(named), quoted(advice));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'providers': {'mine': {'baseUlr': 'http://localhost:1'}}} | providers.mine.baseUlr | 'baseUrl'?
          {'prices': {'m': {'input': 1, 'ouput': 2}}}                | prices.m.ouput         | 'output'?
          """)
  void soIsOneInAProfileOrAPrice(String json, String named, String advice) throws IOException {
    project.settings(quoted(json));
    assertThatThrownBy(() -> project.agent(new ScriptedModel()).build())
        .hasMessageContainingAll(named, quoted(advice));
  }

  @Test
  void letterCaseAndUnderscoresAreCorrectedAtAnyDepth() throws IOException {
    project.settings(
        quoted(
            "{'$schema': 'x', 'Undo': {'max_files': 7}, 'Permissions': {'//': 'why', 'Deny': ['Bash']}, 'sandbox': false}"));
    project.write("a.txt", "a");
    assertThat(read().warnings()).isEmpty();
    assertThat(read().get(Key.count("undo.maxFiles", 1))).isEqualTo(7);
    assertThat(read().get(Key.list("permissions.deny"))).hasSize(1);
  }

  @Test
  void inAnotherProgramsFileOnlyANearMissCounts() throws IOException {
    project.write(
        ".claude/settings.json",
        quoted(
            "{'model': 'opus', 'env': {}, 'sandbox': {'excludedCommands': []}, 'permissions': {'defaultMode': 'plan', 'additionalDirectories': []}}"));
    project.write(
        ".mcp.json",
        quoted("{'mcpServers': {'a': {'command': 'x', 'autoApprove': [], 'arg': []}}}"));
    assertThat(read().warnings()).hasSize(2);
    assertThat(read().warnings().get(0)).contains("mcpServers.a.args");
    assertThat(read().warnings().get(1))
        .isEqualTo("Not used: model, sandbox.excludedCommands in .claude/settings.json.");
    project.write(".claude/settings.json", quoted("{'permissions': {'denny': ['Read(a)']}}"));
    assertThatThrownBy(this::read).hasMessageContainingAll("permissions.denny", ".claude");
  }

  @Test
  void theRepositorysRulesAreCheckedFromASubfolderToo() throws Exception {
    project.write(
        ".lungo/settings.json", quoted("{'permissions': {'allow': [], 'dney': ['Read(a)']}}"));
    Path folder = project.write("app/a", "a").getParent();
    project.commitAll();
    assertThatThrownBy(
            () -> new Settings(AllSettings.CATALOG, folder, folder, project.environment, List.of()))
        .hasMessageContaining("permissions.dney");
  }

  @Test
  void aStartThatFailsNamesTheTypoThatMayBeItsCause() throws IOException {
    project.settings(quoted("{'provider': 'groq', 'apiKey': 'made-up', 'modle': 'm'}"));
    assertThatThrownBy(() -> Agent.builder(project.root).environment(project.environment).build())
        .hasMessageContainingAll("No model is set", "\"modle\"", "Did you mean \"model\"?");
  }

  @Test
  void theBuilderChecksAtAnyDepth() {
    AgentBuilder builder = project.agent(new ScriptedModel());
    assertThatThrownBy(() -> builder.set("undo.keepDay", "3"))
        .hasMessageContaining("undo.keepDays");
    assertThatThrownBy(() -> builder.set("permissions", Json.object().put("denny", "Bash")))
        .hasMessageContaining("permissions.deny");
  }

  private Settings read() {
    return new Settings(
        AllSettings.CATALOG, project.root, project.root, project.environment, List.of());
  }

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }
}
