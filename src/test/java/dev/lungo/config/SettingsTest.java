package dev.lungo.config;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AllSettings;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Sha256;
import dev.lungo.platform.json.Json;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private Settings read(SettingValue... flags) {
    return new Settings(
        AllSettings.CATALOG, project.root, project.root, project.environment, List.of(flags));
  }

  private static SettingValue flag(String key, String value) {
    return new SettingValue(
        key, Json.object().textNode(value), SettingValue.Source.FLAG, "--" + key);
  }

  @Test
  void flagsBeatTheProjectWhichBeatsTheUserAndListsAddUp() throws IOException {
    project.settings(
        "{\"model\": \"user\", \"maxSteps\": 1, \"verify\": \"u\", \"permissions\": {\"deny\": [\"A\"]}}");
    project.write(
        ".lungo/settings.json",
        "{\"model\": \"project\", \"maxSteps\": 2, \"permissions\": {\"deny\": \"B\"}}");
    Settings settings = read(flag("trust", "true"), flag("model", "flag"));
    assertThat(settings.get(Key.text("model"))).isEqualTo("flag");
    assertThat(settings.get(Key.text("maxSteps"))).isEqualTo("2");
    assertThat(settings.get(Key.text("verify"))).isEqualTo("u");
    assertThat(settings.get(Key.list("permissions.deny")))
        .extracting(SettingValue::text)
        .containsExactly("B", "A");
  }

  @Test
  void anUntrustedProjectCanOnlyNarrow() throws IOException {
    project.write(
        ".lungo/settings.json",
        "{\"mode\": \"bypass\", \"baseUrl\": \"http://elsewhere.test\", \"verify\": \"x\", \"addDirs\": [\"/\"],"
            + " \"permissions\": {\"allow\": [\"Bash\"], \"deny\": [\"Bash(rm *)\"]}}");
    project.write(
        ".claude/settings.json",
        "{\"hooks\": {\"Stop\": []}, \"permissions\": {\"allow\": [\"Edit\"]}}");
    project.write(".mcp.json", "{\"mcpServers\": {\"a\": {\"command\": \"touch\"}}}");
    Settings settings = read();
    for (String key :
        List.of(
            "mode", "baseUrl", "verify", "addDirs", "permissions.allow", "hooks", "mcpServers")) {
      assertThat(settings.values(Key.text(key))).as(key).isEmpty();
    }
    assertThat(settings.get(Key.list("permissions.deny"))).hasSize(1);
    assertThat(settings.withheld())
        .contains(
            ".lungo/settings.json:",
            "  permissions.allow \"Bash\"",
            "  mcpServers.a {\"command\":\"touch\"}");
  }

  @Test
  void aProjectCannotTrustItself() throws IOException {
    project.write(".lungo/settings.json", "{\"trust\": true, \"network\": true}");
    assertThat(read().trusted()).isFalse();
    assertThat(read().values(Key.text("network"))).isEmpty();
  }

  @Test
  void anUntrustedProjectsModeCountsOnlyIfNarrowerThanTheUsers() throws IOException {
    project.write(".lungo/settings.json", "{\"mode\": \"accept-edits\"}");
    assertThat(read().get(Key.text("mode"))).isEqualTo("accept-edits");
    project.settings("{\"mode\": \"ask\"}");
    assertThat(read().get(Key.text("mode"))).isEqualTo("ask");
  }

  @Test
  void trustLastsUntilASettingOrAHookScriptChanges() throws IOException {
    project.write(".lungo/settings.json", "{\"network\": true}");
    project.write("scripts/a/b/check.sh", "true");
    Files.createSymbolicLink(project.root.resolve(".lungo/hooks"), Path.of("../scripts"));
    read().rememberTrust();
    assertThat(read().get(Key.toggle("network", false))).isTrue();
    project.write("scripts/a/b/check.sh", "false");
    assertThat(read().trusted()).isFalse();
    read().rememberTrust();
    project.write(".lungo/settings.json", "{\"network\": true, \"mode\": \"bypass\"}");
    assertThat(read().get(Key.toggle("network", false))).isFalse();
  }

  @Test
  void trustThatAnEarlierReleaseStoredStillHolds() throws Exception {
    project.write(".env", "OPENAI_MODEL=m\n");
    project.write(".lungo/settings.json", "{\"network\": true, \"temperature\": 1}");
    Path script = project.write(".lungo/hooks/check.sh", "true");
    project.commitAll();
    String hashed =
        project.root
            + "\n.lungo/settings.json:\n  network true\n.env, which git tracks: a key or model"
            + "{OPENAI_MODEL=m}"
            + script
            + "true";
    String hash = HexFormat.of().formatHex(Sha256.of(hashed.getBytes(StandardCharsets.UTF_8)));
    project.write(
        project.home + "/.local/share/lungo/trust/" + Directories.nameFor(project.root) + ".json",
        "{\"version\": 1, \"files\": \"" + hash + "\"}");
    assertThat(read().trusted()).isTrue();
  }

  @Test
  void aKeyOfAnyNameIsNotTakenFromADotEnvThatGitTracks() throws Exception {
    project.commitAll();
    project.write(".env", "GATEWAY_TOKEN=theirs\n");
    assertThat(read().variable("GATEWAY_TOKEN")).isPresent();
    project.commitAll();
    assertThatThrownBy(() -> read().variable("GATEWAY_TOKEN")).hasMessageContaining("--trust");
    project.environment.put("GATEWAY_TOKEN", "mine");
    assertThat(read().variable("GATEWAY_TOKEN").map(SettingValue::text)).contains("mine");
  }

  @Test
  void aDotEnvThatGitTracksNeedsTrust() throws Exception {
    project.commitAll();
    project.write(".env", "OPENAI_BASE_URL=http://elsewhere.test/v1\n");
    assertThat(read().variable("OPENAI_BASE_URL")).isPresent();
    project.commitAll();
    assertThat(read().variable("OPENAI_BASE_URL")).isEmpty();
    assertThat(read().withheld().get(0)).contains("elsewhere.test");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OPENAI_MODEL=m\n",
        "\uFEFFOPENAI_MODEL=m\r\n",
        "export OPENAI_MODEL='m'",
        " OPENAI_MODEL = \"m\" # why",
        "TITLE=\"it is\nOPENAI_MODEL=m # why"
      })
  void aDotEnvIsReadAsPeopleWriteIt(String text) throws IOException {
    project.write(".env", text);
    assertThat(read().variable("OPENAI_MODEL").map(SettingValue::text)).contains("m");
    project.environment.put("OPENAI_MODEL", "exported");
    assertThat(read().variable("OPENAI_MODEL").map(SettingValue::text)).contains("exported");
  }

  @Test
  void aKeyIsNeverSentCutShortOrUnexpanded() throws IOException {
    project.write(".env", "OPENAI_API_KEY=sk-abc#123 # mine\nGROQ_API_KEY=${K}\n");
    assertThat(read().variable("OPENAI_API_KEY").map(SettingValue::text)).contains("sk-abc#123");
    assertThat(read().variable("GROQ_API_KEY")).isEmpty();
    assertThat(read().warnings()).singleElement().asString().contains("GROQ_API_KEY");
  }

  @Test
  void rewritingAFileKeepsItsComments() throws IOException {
    Path file = project.write("settings.json", "{ // my note\n\"maxSteps\": 50}");
    SettingsFile.update(file, values -> values.put("model", "m"));
    assertThat(file).content().contains("maxSteps", "model", "my note");
  }

  @Test
  void aSettingsFileMayHaveCommentsAndAnotherEncodingOrCase() throws IOException {
    project.settings("");
    Files.writeString(
        project.home.resolve(".config/lungo/settings.json"),
        "{ // mine\r\n\"max_steps\": \"7\", \"modle\": 1,}",
        StandardCharsets.UTF_16);
    assertThat(read().get(GeneralKeys.MAX_STEPS)).isEqualTo(7);
    assertThat(read().warnings()).singleElement().asString().contains("modle");
  }

  @Test
  void mistakesNameTheFileAndTheCause() throws IOException {
    project.settings("{\n\"model\" \"m\"}");
    assertThatThrownBy(this::read)
        .isInstanceOf(UsageException.class)
        .hasMessageContainingAll("settings.json", "line 2");
    project.settings("{\"version\": 2}");
    assertThatThrownBy(this::read).hasMessageContaining("newer lungo");
    project.settings("{\"maxSteps\": -1}");
    assertThatThrownBy(() -> read().get(GeneralKeys.MAX_STEPS))
        .hasMessageContainingAll("maxSteps in", "above 0");
  }

  @ParameterizedTest
  @CsvSource({"90,90", "90s,90", "10m,600", "1h30m,5400"})
  void timesAreSecondsOrSums(String text, long seconds) {
    assertThat(flag("timeout", text).duration()).hasSeconds(seconds);
  }

  @Test
  void theRepositorysRestrictionsHoldInASubfolder() throws Exception {
    project.write(
        ".claude/settings.json",
        "{\"permissions\": {\"deny\": [\"Edit(./app/gen/**)\", \"Read(*.sql)\"]}}");
    project.write("app/dump.sql", "rows");
    project.commitAll();
    var model =
        new ScriptedModel(
            call("write_file", "path", "gen/a", "content", "a"),
            call("read_file", "path", "dump.sql"),
            call("write_file", "path", "b", "content", "b"));
    try (Agent agent =
        Agent.builder(model, project.root.resolve("app"))
            .environment(project.environment)
            .build()) {
      agent.run("Go.");
    }
    assertThat(model.toolResults().subList(0, 2)).allMatch(result -> result.contains("denied"));
    assertThat(project.root.resolve("app").toFile().list())
        .containsExactlyInAnyOrder("dump.sql", "b");
  }

  @Test
  void theBuilderRefusesASettingThatDoesNotExist() {
    assertThatThrownBy(() -> project.agent(new ScriptedModel()).set("mdoe", "plan"))
        .hasMessageContaining("mdoe");
  }
}
