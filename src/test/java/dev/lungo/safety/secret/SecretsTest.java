package dev.lungo.safety.secret;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.tool.Action;
import dev.lungo.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
  private static final String TOKEN = "made-up-7f3a9c41Bq";
  private Project project;

  record Echo(String text) {}

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    project.write(
        ".env",
        "# The shop\r\nexport SHOP_TOKEN=\"" + TOKEN + "\"\r\nPORT=3000\r\nDB_PASSWORD=abc\r\n");
  }

  private static ScriptedModel.Step run(String command) {
    return call("run_command", "command", command);
  }

  /** In bypass mode nothing asks, so masking alone is at work. */
  private ScriptedModel play(ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      assertThat(agent.run("Do the task.")).isInstanceOf(Outcome.Answered.class);
    }
    return model;
  }

  private void assertKept(String value, ScriptedModel model) throws Exception {
    assertThat(model.lastRequest().system() + model.lastRequest().messages()).doesNotContain(value);
    assertThat(project.sh("cat $(grep -rl 'Do the task' ~/.local/share/lungo)"))
        .contains("Do the task")
        .doesNotContain(value);
  }

  @Test
  void anAttachedFileIsMasked() throws Exception {
    project.write("prod.yml", "password: Marigold\ntoken: Zq81xT0pLm44\n");
    ScriptedModel model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run(new Message.User("Do the task.", List.of(), true), List.of("prod.yml", ".env"));
    }
    assertThat(model.lastRequest().messages().toString()).contains("token: [secret:token]");
    for (String value : List.of("Marigold", "Zq81xT", TOKEN)) {
      assertKept(value, model);
    }
  }

  @Test
  void theModelSeesNamesButNoValuesByAnyTool() throws Exception {
    project.write("app.log", "sent " + TOKEN + " to port 3000\nPORT=3000\n");
    ScriptedModel model =
        play(
            call("read_file", "path", ".env"),
            run("cat .env"),
            call("search_code", "pattern", "SHOP_TOKEN|sent"),
            call("read_file", "path", "app.log"),
            run(". ./.env; echo $SHOP_TOKEN | base64; printf %s $SHOP_TOKEN | od -An -tx1 -w99"));
    assertKept("7f3a9c", model);
    assertThat(model.toolResults().subList(0, 2))
        .allSatisfy(
            result ->
                assertThat(result)
                    .contains("[secret:SHOP_TOKEN]", "PORT=[secret:PORT]")
                    .doesNotContain("abc"));
    assertThat(model.toolResults().get(3))
        .contains("sent [secret:SHOP_TOKEN] to port 3000", "PORT=3000");
    assertThat(model.lastToolResult().lines().limit(2))
        .hasSize(2)
        .allMatch(line -> line.contains("[secret:SHOP_TOKEN]"));
  }

  @Test
  void secretsElsewhereInTheRepositoryAndItsMainCheckoutAreKnown() throws Exception {
    project.write("app/a", "");
    project.sh("rm .env");
    project.commitAll();
    project.sh("git worktree add -q ../tree");
    project.write("api/.env", "API_KEY=" + TOKEN + "\n");
    for (Path start : List.of(project.root.resolve("app"), project.root.resolveSibling("tree"))) {
      ScriptedModel model =
          new ScriptedModel(
              call("run_command", "command", "grep -rh API_KEY " + project.root, "outside", true));
      try (Agent agent =
          Agent.builder(model, start).environment(project.environment).mode(Mode.BYPASS).build()) {
        agent.run("Do the task.");
      }
      assertThat(model.lastToolResult()).contains("API_KEY=[secret:API_KEY]");
    }
  }

  @Test
  void aUrlsPasswordIsHiddenOnceDecodedToo() throws Exception {
    project.write(".flaskenv", "DATABASE_URL=postgres://u:p%40ssW0rd99x@db/x\n");
    project.write("app.log", "login with p@ssW0rd99x failed\n");
    assertThat(play(run("cat app.log")).lastToolResult())
        .contains("login with [secret:DATABASE_URL] failed");
  }

  @Test
  void aToolCannotRepeatTheTokenOfAServersLogin() throws Exception {
    project.settings("{\"mcpServers\": {}}");
    Path logins = Files.createDirectories(project.home.resolve(".local/share/lungo/mcp"));
    Files.writeString(
        logins.resolve("a.json"),
        "{\"access_token\": \"zq81-Lk29xw7Pd\", \"client\": {\"client_secret\": \"c7Hn20Qx5z\"}}");
    for (String damaged : List.of("0.json", "b.json", "c.json", "z.json")) {
      Files.writeString(logins.resolve(damaged), "{");
    }
    ScriptedModel model = new ScriptedModel(call("echo", "text", "a"));
    Tool echo =
        Tool.of(
            "echo",
            "Echoes.",
            Echo.class,
            Tool.Scheduling.PARALLEL,
            (input, turn) ->
                new Action(
                    new Effect.External(input.text(), "echo", false, ""),
                    call -> ToolOutput.ok("got zq81-Lk29xw7Pd c7Hn20Qx5z")));
    try (Agent agent = project.agent(model).tool(echo).mode(Mode.BYPASS).build()) {
      agent.run("Do the task.");
    }
    assertThat(model.lastToolResult())
        .isEqualTo("got [secret:access_token] [secret:client_secret]");
  }

  @Test
  void theProjectsOwnProgramsStillGetTheValues() throws Exception {
    project.write("test.sh", "grep -c '" + TOKEN + "' .env");
    assertThat(play(run("sh test.sh")).lastToolResult()).startsWith("1");
  }

  @Test
  void filesThatAppearChangeOrVanishLaterAreCovered() throws Exception {
    project.write(".gitignore", "deploy/\n");
    ScriptedModel model =
        play(
            call("list_files"),
            request -> {
              project.write("deploy/eu/.env.production", "LATE_KEY=k9Xw2Lp0Qz7r\n");
              project.write(".env", "SHOP_TOKEN=second-55d1e0aa\n");
              project.write("notes", TOKEN + " k9Xw2Lp0Qz7r second-55d1e0aa");
              return call("read_file", "path", "notes").reply(request);
            },
            run("mkdir new; echo NEW_SECRET=x$((12345*6789))y > new/.env; cut -d= -f2 new/.env"),
            run("cut -d= -f2 deploy/eu/.env*; rm -r deploy"));
    assertThat(model.toolResults().get(1))
        .contains("[secret:SHOP_TOKEN] [secret:LATE_KEY] [secret:SHOP_TOKEN#2]");
    assertThat(model.toolResults().get(2)).startsWith("[secret:NEW_SECRET]");
    assertKept("k9Xw2Lp0Qz7r", model);
  }

  @Test
  void aLinkedFileAndOneAboveTheWorkspaceAreCovered() throws Exception {
    Files.createSymbolicLink(
        project.root.resolve(".env.local"),
        project.write("conf/local", "A=b\nLINKED_KEY=Zr8Qm3Vt61xx\n"));
    Files.writeString(project.root.resolveSibling(".env"), "UP_KEY=Hh4Jk7Lm2Np9\n");
    ScriptedModel model =
        play(call("read_file", "path", "conf/local"), call("read_file", "path", "../.env"));
    assertThat(model.toolResults().get(0)).contains("A=[secret:A]\nLINKED_KEY=[secret:LINKED_KEY]");
    assertKept("Hh4Jk7Lm2Np9", model);
  }

  @Test
  void privateKeysAreHiddenWhereverTheyLieAndHoweverTheyAreCut() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(1024);
    List<String> bodies = new ArrayList<>();
    for (String name : List.of("tls/server.key", "account.json")) {
      String body =
          Base64.getMimeEncoder(64, new byte[] {'\n'})
              .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
      String pem = "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n";
      project.write(
          name,
          name.endsWith("json")
              ? "{\"key\": \"" + pem.replace("\n", "\\n") + "\", \"id\": 7}"
              : pem);
      bodies.addAll(body.lines().toList());
    }
    ScriptedModel model =
        play(
            call("read_file", "path", "tls/server.key", "offset", 5, "limit", 3),
            run("cat account.json; tail -2 tls/*"));
    assertThat(bodies).noneMatch(String.join("", model.toolResults())::contains);
    assertThat(model.lastToolResult())
        .contains("[secret:private-key]\\n-----END PRIVATE KEY-----\\n\", \"id\": 7}");
  }

  @Test
  void whatTheUserPastesOrExportsIsMaskedToo() throws Exception {
    project.environment.put("GITHUB_TOKEN", "ghp_Ab12Cd34Ef56Gh78");
    project.write("AGENTS.md", "Deploy with " + TOKEN);
    var model = new ScriptedModel(run("env"));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Do the task. It fails with " + TOKEN);
    }
    assertKept(TOKEN, model);
    assertKept("Ab12Cd34", model);
  }

  @Test
  void keysInTheSettingsOfAServerAreMasked() throws Exception {
    project.settings(
        """
        {"mcpServers": {"docs": {"command": "true", "env": {"DOCS_KEY": "dk81Lm42Qp"},
                                 "headers": {"Authorization": "Bearer b7Tn55Xa90"}}}}""");
    project.write("log", "dk81Lm42Qp b7Tn55Xa90");
    assertThat(play(call("read_file", "path", "log")).lastToolResult())
        .contains("[secret:DOCS_KEY] [secret:Authorization]");
  }

  @Test
  void aSettingsFileWithoutAModificationTimeIsSearchedToo() throws Exception {
    Path file = project.write("prod.yml", "password: Marigold\n");
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(play(call("read_file", "path", "prod.yml")).lastToolResult())
        .contains("password: [secret:password]");
  }

  @Test
  void theUserCanRevealOne() {
    var model = new ScriptedModel(call("read_file", "path", ".env"));
    try (Agent agent = project.agent(model).set("secrets.reveal", "PORT").build()) {
      assertThat(Project.slash(agent, "secrets", "").toString())
          .contains("DB_PASSWORD, SHOP_TOKEN")
          .doesNotContain("PORT");
      Project.slash(agent, "secrets", "reveal SHOP_TOKEN");
      agent.run("Read it.");
    }
    assertThat(model.lastToolResult()).contains(TOKEN, "PORT=3000", "[secret:DB_PASSWORD]");
  }

  @Test
  void aCommandCannotPutAPlaceholderInPlaceOfItsValue() throws Exception {
    project.write("config", TOKEN);
    assertThat(play(run("echo '[secret:SHOP_TOKEN]' > config")).lastToolResult())
        .contains("not the value");
    assertThat(project.read("config")).isEqualTo(TOKEN);
  }

  @Test
  void aCertificateIsNoSecretWhateverItsFileIsCalled() throws Exception {
    project.write("ca.pem", "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n");
    assertThat(
            project
                .play(
                    call("read_file", "path", "ca.pem"),
                    call("write_file", "path", "ca.pem", "content", ""))
                .toolResults()
                .get(0))
        .contains("MIIB");
    assertThat(project.read("ca.pem")).isEmpty();
  }

  @Test
  void aValueThatTheCutOfALongOutputGoesThroughIsStillHidden() throws Exception {
    project.write("long.sh", ". ./.env; for i in $(seq 9000); do printf %s $SHOP_TOKEN; done");
    ScriptedModel model =
        play(
            run("sh long.sh"),
            run("printf 1234567; sh long.sh"),
            run("printf 1234567890123; sh long.sh; echo 1234567"));
    for (int at = "made".length(); at + 6 <= TOKEN.length(); at++) {
      assertThat(String.join("", model.toolResults()))
          .contains("[secret:SHOP_TOKEN]")
          .doesNotContain(TOKEN.substring(at, at + 6));
    }
  }

  @Test
  void secretsInSettingsAndSourceAreFoundByContentAndHiddenFromThenOn() throws Exception {
    String token = new PlantedSecrets(1).githubToken();
    project.write("deploy/prod.yml", "db:\n  password: Harbour1987!\n");
    project.write("deploy.py", "client = Client(\"" + token + "\")\n");
    project.commitAll();
    project.write("app.log", "login with Harbour1987! failed\n");
    ScriptedModel model = play(run("git log -p"), call("read_file", "path", "app.log"));
    assertKept(token, model);
    assertKept("Harbour1987", model);
    assertThat(model.lastToolResult()).contains("login with [secret:password] failed");
  }

  @Test
  void aValueIsHiddenWhenOnlyAPartOfItsFileIsShown() throws Exception {
    project.write("a.txt", "password=Walnut2031!\n");
    project.write("pod.yml", "- name: DB_PASSWORD\n  value: Falcon1955!\n");
    project.write("src/application.properties", "db.password=Quartz1962!\n");
    project.write("start.sh", "cut -d= -f2 src/*");
    ScriptedModel model =
        play(
            run("cut -d= -f2 a.txt"),
            call("read_file", "path", "pod.yml", "offset", 2),
            run("sh start.sh"));
    assertThat(model.toolResults()).allMatch(result -> result.contains("[secret:"));
    assertThat(String.join("", model.toolResults())).doesNotContain("Walnut", "Falcon", "Quartz");
  }

  @Test
  void aMatchingLineIsHiddenWhenItsNameIsOnTheLineBefore() throws Exception {
    project.write("k8s/a.yml", "- name: DB_PASSWORD\n  value: Falcon1955!\n");
    project.write("b/pod.yml", "- name: DB_PASSWORD\n  value: Walnut2031!\n");
    assertThat(
            play(call("search_code", "pattern", "value", "path", "k8s"), run("grep -r value b"))
                .toolResults())
        .allMatch(result -> result.contains("value: [secret:DB_PASSWORD"));
  }

  @Test
  void passwordsInsideOrdinaryVariablesAreHidden() throws Exception {
    project.environment.put("PIP_INDEX_URL", "https://shop:Juniper1974x@packages.test/simple");
    project.environment.put("JAVA_OPTS", "-Xmx1g -Ddb.password=Marigold2009x");
    ScriptedModel model = play(run("echo $PIP_INDEX_URL; echo ${JAVA_OPTS#*=}"));
    assertThat(model.lastToolResult())
        .startsWith("https://shop:[secret:PIP_INDEX_URL]@packages.test/simple\n[secret:JAVA_OPTS]");
  }

  @Test
  void aPasswordThatIsAWordOrANameOfTheProjectIsHiddenOnlyUnderItsName() throws Exception {
    project.write(
        ".env",
        """
        A_PASSWORD=bookstore
        B_PASSWORD=inventory-service
        C_PASSWORD=shop_db2
        D_PASSWORD=tigers99
        APP_NAME=billing-gateway-service
        MODEL=acme-large-4-20250514
        SORT_KEY=created_at
        """);
    String code =
        "import shop_db2  # bookstore tigers990 billing-gateway-service acme-large-4-20250514 created_at\n";
    project.write("inventory-service/app.py", code);
    project.write(".env.ts", "export const port = 3000;\n");
    project.write("compose.txt", "B_PASSWORD: inventory-service\nuse tigers99\n");
    List<String> results =
        play(run("grep -r import ."), call("read_file", "path", ".env.ts"), run("cat compose.txt"))
            .toolResults();
    assertThat(results.get(0)).contains("inventory-service/app.py:" + code);
    assertThat(results.get(1)).contains("export const port = 3000;");
    assertThat(results.get(2))
        .contains("B_PASSWORD: [secret:B_PASSWORD]", "use [secret:D_PASSWORD]");
  }

  @Test
  void aPasswordThatIsWrittenIntoTheCodeIsNotTakenForAName() throws Exception {
    project.write(".env", "DB_PASSWORD=purple-walnut-harbour\n");
    project.write("db.py", "connect('db', 'purple-walnut-harbour')\n");
    assertKept("purple-walnut", play(call("read_file", "path", "db.py")));
  }

  @Test
  void theFirstPromptWaitsForADeepFileIfItCouldHoldItsSecret() throws Exception {
    for (int folder = 0; folder < 300; folder++) {
      Files.createDirectories(project.root.resolve("pkg/m" + folder));
    }
    project.write("services/shop/deploy/api/.env", "DB_PASSWORD=tigers99\n");
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      agent.run("Do the task: login fails with tigers99.");
    }
    assertKept("tigers99", model);
    assertThat(SecretLookalikes.inPrompt("Rename find_user_by_id in src/v2/Cart2.java, line 1200."))
        .isFalse();
  }

  @Test
  void whatTheUsersOwnCommandWritesToASecretFileIsHidden() throws Exception {
    var model = new ScriptedModel();
    try (Agent agent = project.agent(model).build()) {
      String typed = "echo PAYMENT_KEY=pk-made-up-7f3a91c2e5 > .env";
      assertThat(agent.controls().mask(typed))
          .isEqualTo("echo PAYMENT_KEY=[secret:PAYMENT_KEY] > .env");
      agent.controls().runShell(typed + "; echo STRIPE=Zq81xT0pLm44 >> .env");
      agent.run("Do the task.");
    }
    assertKept("7f3a91c2e5", model);
    assertKept("Zq81xT0pLm44", model);
  }

  @Test
  void theAuditLogHoldsNoSecret() throws Exception {
    var model = new ScriptedModel(call("write_file", "path", "a.txt", "content", "a"));
    try (Agent agent = project.agent(model).set("verify", "true --token " + TOKEN).build()) {
      agent.run("Do the task.");
    }
    assertKept(TOKEN, model);
    assertThat(project.sh("grep -rh '\"receipt\"' ~/.local/share/lungo"))
        .contains("--token [secret:SHOP_TOKEN]");
  }

  @Test
  void aPlaceholderFromAnEarlierRunIsNotSaved() throws Exception {
    project.write("a.txt", "password=Walnut2031!\n");
    play(call("read_file", "path", "a.txt"));
    var model =
        new ScriptedModel(call("write_file", "path", "b.txt", "content", "[secret:password]"));
    try (Agent agent = project.agent(model).set("continue", "true").build()) {
      agent.run("Go on.");
    }
    assertThat(project.root.resolve("b.txt")).doesNotExist();
  }

  @Test
  void writingSuchAFileAsks() throws Exception {
    ScriptedModel model =
        project.play(
            call("write_file", "path", "api/.env", "content", "A=1"),
            call("write_file", "path", ".env.example", "content", "A="));
    assertThat(model.toolResults().get(0)).contains("api/.env holds secrets");
    assertThat(project.root.toFile().list()).containsExactlyInAnyOrder(".env", ".env.example");
  }
}
