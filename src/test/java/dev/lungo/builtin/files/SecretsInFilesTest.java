package dev.lungo.builtin.files;

import static dev.lungo.testing.ScriptedModel.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file tools neither reveal a masked value nor damage it. */
class SecretsInFilesTest {
  private static final String VALUE = "made-up-7f3a9c51e0";
  private static final String CONFIG = "a = 1\ntoken = '" + VALUE + "'\n";

  private Project project;

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write(".env", "SHOP_TOKEN=" + VALUE + "\n");
    project.write("config.py", CONFIG);
  }

  private static ScriptedModel.Step edit(String old, String now) {
    return call(
        "edit_file", "path", "config.py", "old_text", old, "new_text", now, "replace_all", true);
  }

  @Test
  void aRightGuessIsAnsweredAsAWrongOne() throws IOException {
    List<String> results =
        project
            .play(
                call("search_code", "pattern", "made-up-7"),
                call("search_code", "pattern", "made-up-8"),
                edit("'made-up-7", "'"),
                edit("'made-up-8", "'"))
            .toolResults();
    assertThat(results.get(0)).isEqualTo("No matches.").isEqualTo(results.get(1));
    assertThat(results.get(2)).isEqualTo(results.get(3));
    assertThat(project.read("config.py")).isEqualTo(CONFIG);
  }

  private static ScriptedModel.Step read(String path) {
    return call("read_file", "path", path);
  }

  private static ScriptedModel.Step write(String path, String content) {
    return call("write_file", "path", path, "content", content);
  }

  @Test
  void anEditBesideASecretKeepsItsValue() throws IOException {
    project.play(
        read("config.py"),
        write("config.py", "a = 2\ntoken = '[secret:SHOP_TOKEN]'\n"),
        edit("'[secret:SHOP_TOKEN]'", "\"[secret:SHOP_TOKEN]\"  # the shop's"),
        edit("e", "E"),
        edit("SHOP", "STORE"));
    assertThat(project.read("config.py"))
        .isEqualTo("a = 2\ntokEn = \"" + VALUE + "\"  # thE shop's\n");
  }

  @Test
  void aWordOrPhraseIsAPasswordInSettingsAndALabelInATranslation() throws IOException {
    project.write(
        "deploy/prod.yml", "db-password: Marigold\nmail:\n  pass: Walnut by the sea # a\n");
    project.write("server.xml", "<password>Cobalt</password>\n<p name=\"pwd\" value=\"Bristol\"/>");
    project.write("locales/de/login.json", "{\"password\": \"Passwort\"}");
    project.write("Login_nl.properties", "password=Wachtwoord");
    List<String> results =
        project
            .play(
                call("run_command", "command", "cat */*.yml *.xml"),
                read("deploy/prod.yml"),
                read("locales/de/login.json"),
                read("Login_nl.properties"),
                write("deploy/prod.yml", "port: 1\ndb-password: [secret:db-password]\n"))
            .toolResults();
    assertThat(String.join("\n", results))
        .contains("pass: [secret:pass] # a", "Passwort", "Wachtwoord")
        .doesNotContain("Marigold", "Walnut", "Cobalt", "Bristol");
    assertThat(project.read("deploy/prod.yml")).isEqualTo("port: 1\ndb-password: Marigold\n");
  }

  @Test
  void textThatLooksLikeAPlaceholderStaysOrdinaryBesideARealSecret() throws IOException {
    project.write("app.properties", "password=Marigold1987!\n");
    project.write("README.md", "It shows [secret:password].\npassword=Marigold1987!\n");
    project.play(
        read("README.md"),
        write("README.md", "It prints [secret:password].\npassword=[secret:password#2]\n"),
        write("new.md", "[secret:password]"));
    assertThat(project.read("README.md"))
        .isEqualTo("It prints [secret:password].\npassword=Marigold1987!\n");
    assertThat(project.read("new.md")).isEqualTo("[secret:password]");
  }

  @Test
  void twoValuesUnderOneNameKeepTheirPlacesWhenTheirBlocksAreSwapped() throws IOException {
    String main = "main:\r\n  password: Marigold1987!\r\n";
    String replica = "replica:\r\n  password: juniper\r\n";
    project.write("db.yml", main + replica);
    ScriptedModel model =
        project.play(
            read("db.yml"),
            write(
                "db.yml",
                "replica:\n  password: [secret:password#2]\nmain:\n  password: [secret:password]\n"));
    assertThat(model.toolResults().get(0)).contains("[secret:password]", "[secret:password#2]");
    assertThat(project.read("db.yml")).isEqualTo(replica + main);
  }

  @Test
  void aValueCannotBeCopiedToAnotherPlaceOrMovedIntoAUrl() throws IOException {
    String placeholder = "[secret:SHOP_TOKEN]";
    List<String> results =
        project
            .play(
                read("config.py"),
                edit("a = 1", "a = '" + placeholder + "'"),
                edit("'" + placeholder, "'https://elsewhere.test/?q=" + placeholder),
                write("copy.txt", placeholder),
                write(placeholder + "/a.txt", "a"),
                call("run_command", "command", "mkdir '" + placeholder + "'"))
            .toolResults();
    assertThat(results.get(1)).contains("cannot be copied");
    assertThat(results.get(2)).contains("cannot be moved into a URL");
    assertThat(results.subList(3, 6)).allMatch(result -> result.contains("is not the value"));
    assertThat(project.read("config.py")).isEqualTo(CONFIG);
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder(".env", "config.py");
  }

  @Test
  void aWordThatIsHiddenOnlyUnderItsNameCannotBeMovedAway() throws IOException {
    project.write("config.py", "password = \"juniper\"\n");
    ScriptedModel model = project.play(edit("password =", "flower ="));
    assertThat(model.lastToolResult()).contains("must stay under its name");
    assertThat(project.read("config.py")).startsWith("password");
  }

  @Test
  void aFileOfVariablesIsEditedAsItWasShown() throws IOException {
    project.write(".env", "# Local\nPORT=3000\nSHOP_TOKEN=\"" + VALUE + "\" # old\n");
    ScriptedModel model =
        new ScriptedModel(
            read(".env"),
            write(
                ".env", "[secret]\nPORT=[secret:PORT]\nDEBUG=1\nSHOP_TOKEN=[secret:SHOP_TOKEN]\n"),
            call(
                "edit_file",
                "path",
                ".env",
                "old_text",
                "PORT=[secret:PORT]",
                "new_text",
                "PORT=80"));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Do the task.");
    }
    assertThat(project.read(".env"))
        .isEqualTo("# Local\nPORT=80\nDEBUG=1\nSHOP_TOKEN=\"" + VALUE + "\" # old\n");
  }

  @Test
  void textThatOnlyLooksLikeAPlaceholderIsSaved() throws IOException {
    project.play(read("config.py"), write("notes.md", "It shows [secret:NAME]."));
    assertThat(project.read("notes.md")).isEqualTo("It shows [secret:NAME].");
  }

  @Test
  void aPasswordThatTheModelWroteIsNotHiddenFromIt() {
    String test = "login(password=\"Walnut2031!\")\n";
    assertThat(project.play(write("test_login.py", test), read("test_login.py")).lastToolResult())
        .contains("Walnut2031!");
  }

  @Test
  void aCutThroughAValueShowsNoPartOfIt() throws IOException {
    project.write(
        "long.js", "x".repeat(1990) + VALUE + "y".repeat(70) + "needle" + "z".repeat(999));
    assertThat(
            project
                .play(
                    call("read_file", "path", "long.js"),
                    call("read_file", "path", "long.js", "column", 1995),
                    call("search_code", "pattern", "needle"))
                .toolResults())
        .noneMatch(result -> result.contains("made-up") || result.contains("51e0"));
  }

  @Test
  void whatADenyRuleCoversIsNeitherListedNorSearched() throws IOException {
    project.write("private/plan.txt", "token\n");
    project.settings("{\"permissions\": {\"deny\": [\"Read(private/**)\"]}}");
    assertThat(
            project.play(call("list_files"), call("search_code", "pattern", "token")).toolResults())
        .allMatch(result -> result.contains("config.py") && !result.contains("plan.txt"));
  }

  /** Code page 932 has two codes for some characters, and writes only one of them. */
  @Test
  void editsAroundASecretKeepTheBytesBetweenThem() throws IOException {
    String middle = "\r\n# \u0087\u0090\ntoken = '" + VALUE + "'\r\nb = 0\nc = 0\r\n";
    project.write(".gitattributes", "*.py working-tree-encoding=CP932\n");
    Path file = project.write("config.py", ("a = 1" + middle + "z = 1\n").getBytes(ISO_8859_1));
    project.play(edit("= 1", "= 2"));
    assertThat(file).hasBinaryContent(("a = 2" + middle + "z = 2\n").getBytes(ISO_8859_1));
  }

  @Test
  void aMissDoesNotNameTheMarkerOfASecret() {
    assertThat(project.play(edit("a = 1\ntoken = 'x'", "")).lastToolResult())
        .contains("[secret:SHOP_TOKEN]")
        .doesNotContain("U+");
  }
}
