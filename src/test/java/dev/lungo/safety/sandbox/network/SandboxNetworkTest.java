package dev.lungo.safety.sandbox.network;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.Shells.after;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.process.HostShell;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real commands in the real sandbox. Two addresses that are reserved for documentation stand for
 * the internet. They need no look-up, and the user's proxy answers for them from the loopback.
 */
@EnabledOnOs(OS.LINUX)
class SandboxNetworkTest {
  private static final String ONE = "203.0.113.1";
  private static final String TWO = "203.0.113.2";

  private final List<Approver.Request> asked = new CopyOnWriteArrayList<>();
  private Approver user = request -> Approval.UNATTENDED;
  private Project project;
  private LoopbackSite site;
  private CompanyProxy company;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Shells.requireSandbox();
    Machine.require("curl");
    project = new Project(folder);
    site = new LoopbackSite();
    company = new CompanyProxy(site);
    project.environment.put("ALL_PROXY", company.url());
  }

  @AfterEach
  void stop() throws IOException {
    if (site != null) {
      site.close();
      company.close();
    }
  }

  @Test
  void parallelConnectionsShareOneQuestionAndTheTimeoutWaitsForIt() {
    user =
        request -> {
          Thread.sleep(5000);
          return Approval.ONCE;
        };
    String four = "for i in 1 2 3 4; do " + curl(ONE) + " & done; wait";

    assertThat(play(run(four, "timeout", 4))).containsExactly("pong".repeat(4));
    assertThat(asked)
        .singleElement()
        .extracting(Approver.Request::always)
        .isEqualTo("connecting to " + ONE);
  }

  @Test
  void onceLastsForTheCommandAndAlwaysForTheSession() {
    user = request -> asked.size() == 1 ? Approval.ONCE : Approval.ALWAYS;
    String twice = curl(ONE) + "; " + curl("-p " + ONE);

    assertThat(play(run(twice), run(twice), run(twice))).containsOnly("pongpong");
    assertThat(asked).hasSize(2);
  }

  @Test
  void registriesAreOneQuestionForEverySessionAndProject(@TempDir Path other) throws IOException {
    project.environment.put("GOPROXY", "http://" + ONE + ",http://" + TWO);
    user = request -> request.everywhere() ? Approval.ALWAYS_EVERYWHERE : Approval.DENY;
    play(run(curl(ONE)));
    Map<String, String> sameUser = project.environment;
    project = new Project(other);
    project.environment.putAll(sameUser);

    assertThat(play(run(curl(TWO)))).containsExactly("pong");
    assertThat(asked).hasSize(1);
  }

  @Test
  void portThatWasAllowedAlwaysIsOpenToAnyClientInTheNextSession() {
    user = request -> Approval.ALWAYS_IN_PROJECT;
    play(run(curl("--noproxy '' " + local())));

    assertThat(play(run(curl(local())))).containsExactly("pong");
    assertThat(asked).hasSize(1);
  }

  @Test
  void planModeDownloadsButDoesNotPublish() throws IOException {
    project.settings(
        "{\"mode\": \"plan\", \"permissions\": {\"allow\": [\""
            + rule(ONE)
            + "\", \"Bash(curl *)\"]}}");
    List<String> results =
        play(run(curl(ONE)), run(curl(ONE) + "; false && npm publish"), run(curl(TWO)));

    assertThat(results.get(0)).startsWith("pong");
    assertThat(results.get(1)).contains("plan mode");
    assertThat(results.get(2)).contains(rule(TWO));
    assertThat(company.requests).hasSize(1);
  }

  @Test
  void subagentsConnectionAsksTheUserAndSharesTheAnswer() {
    user = request -> Approval.ALWAYS_IN_PROJECT;
    play(
        call("subagent", "agent", "implementer", "prompt", "Fetch it."),
        run(curl(ONE)),
        ScriptedModel.says("Got it."),
        run(curl(ONE)));

    assertThat(asked).hasSize(1);
    assertThat(company.requests).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .npmrc                    | https-proxy=http://me:hush@127.0.0.1:PORT/
          .config/pip/pip.conf      | [global]¶proxy = me:hush@127.0.0.1:PORT
          .cargo/config.toml        | [http]¶proxy = "http://me:hush@127.0.0.1:PORT"
          .gitconfig                | [http "https://a.test"]¶proxy = a.invalid¶[http]¶  proxy = http://me:hush@127.0.0.1:PORT
          .gradle/gradle.properties | systemProp.https.proxyHost=127.0.0.1¶systemProp.https.proxyPort=PORT¶systemProp.https.proxyUser=me¶systemProp.https.proxyPassword=hush
          .m2/settings.xml          | <proxy><active>false</active><host>a.invalid</host></proxy><proxy><host>127.0.0.1</host><port>PORT</port><username>me</username><password>hush</password></proxy>
          """)
  void proxyThatOnlyAToolsSettingsNameIsUsed(String name, String text) throws IOException {
    String port = project.environment.remove("ALL_PROXY").replaceFirst(".*:", "");
    Path file = project.home.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text.replace("PORT", port).replace('¶', '\n'));
    rules("'allow': ['" + rule(ONE) + "']");

    assertThat(play(run(curl("-p " + ONE)))).containsExactly("pong");
    assertThat(company.requests).containsExactly("CONNECT " + ONE + ":80");
  }

  @Test
  void clientWithAShortReadTimeoutOutlastsASlowAnswer() throws IOException {
    user =
        request -> {
          Thread.sleep(9000);
          return Approval.ONCE;
        };
    project.write(
        "get.sh",
        """
        exec 3<>/dev/tcp/127.0.0.1/${HTTPS_PROXY##*:}
        printf 'CONNECT %s:80 HTTP/1.1\\r\\n\\r\\n' $1 >&3
        until [[ $head = *$'\\r\\n\\r\\n' ]]; do read -r -N 1 -t 7 byte <&3 || exit 1; head+=$byte; done
        printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; tail -1 <&3
        """);

    assertThat(play(run("bash get.sh " + ONE))).containsExactly("pong");
  }

  @Test
  void goWaitsForTheAnswerAtAModuleProxyThatHasNothing() {
    project.environment.put("GOPROXY", "https://" + ONE + "/go,direct");
    user = request -> Approval.ONCE;
    String first = curl("-w '%{http_code} ' ${GOPROXY%%,*}/shop.test/lib/@v/list");

    assertThat(play(run(first + "; echo ${GOPROXY#*,}")).get(0).strip())
        .isEqualTo("404 https://" + ONE + "/go,direct");
    assertThat(asked).singleElement().asString().contains("connect to " + ONE, "registries");
    assertThat(company.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"22, unset", "24, 1"})
  void nodeIsToldToUseTheProxyIfItDoesSoQuietly(int version, String value) throws Exception {
    project.sh("cd; mkdir -p n/bin n/include/node; install /dev/null n/bin/node");
    Files.writeString(
        project.home.resolve("n/include/node/node_version.h"),
        "#define NODE_MAJOR_VERSION " + version);
    project.environment.merge("PATH", project.home + "/n/bin:", (old, first) -> first + old);

    assertThat(play(run("echo ${NODE_USE_ENV_PROXY-unset}"))).containsExactly(value + "\n");
  }

  @Test
  void aCommandThatDoesItsWorkWithoutTheConnectionIsNotRefused() {
    assertThat(play(run(curl("-p " + ONE) + "; echo built")).get(0))
        .contains("built", "was refused");
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().refused()).isEmpty();
  }

  @Test
  void refusalNamesTheRuleAndRetriesDoNotAskAgain() {
    List<String> results = play(run(curl(ONE) + "; " + curl("-p " + ONE)));

    assertThat(results.get(0)).contains(ONE + ":80 was refused", rule(ONE), "Nobody can be asked");
    assertThat(asked)
        .singleElement()
        .extracting(Approver.Request::flag)
        .isEqualTo("--allow '" + rule(ONE) + "'");
    assertThat(company.requests).isEmpty();
    assertThat(project.events(AgentEvent.TurnEnded.class).get(0).receipt().refused())
        .contains("curl");
  }

  @Test
  void oneQuestionCoversAllRegistries() {
    project.environment.put("GOPROXY", "http://" + ONE + ",http://127.0.0.1:" + site.port());
    user = request -> Approval.ONCE;

    assertThat(play(run(curl(ONE) + "; " + curl(local())))).containsExactly("pongpong");
    assertThat(asked)
        .extracting(Approver.Request::always)
        .containsExactly("connecting to package registries");
  }

  @Test
  void commonRegistryAsksAboutAllButTheWorkspacesMirrorOnlyAboutItself() throws IOException {
    project.write(".npmrc", "registry=http://mirror.invalid/\n");
    play(run(curl(Registries.COMMON.get(0))), run(curl("mirror.invalid")));

    assertThat(asked)
        .extracting(Approver.Request::always)
        .containsExactly("connecting to package registries", "connecting to mirror.invalid");
  }

  @Test
  void denyBeatsAskAndAskBeatsAllow() throws IOException {
    rules("'allow': ['Network(*)'], 'ask': ['Network(*.2)'], 'deny': ['Network(*.Shop.invalid)']");
    List<String> results = play(run(curl(ONE)), run(curl(TWO)), run(curl("A.shop.invalid.")));

    assertThat(results.get(0)).isEqualTo("pong");
    assertThat(results.get(2)).contains("denied by the user's rule Network(*.Shop.invalid)");
    assertThat(asked).singleElement().asString().contains("matches the ask rule");
    assertThat(company.requests).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'network': true", "'mode': 'bypass'"})
  void denyRuleHoldsWhereAllElseIsAllowed(String setting) throws IOException {
    project.settings(
        ("{" + setting + ", 'permissions': {'deny': ['" + rule(TWO) + "']}}").replace('\'', '"'));
    List<String> results = play(run(curl(ONE)), run(curl(TWO), "network", true));

    assertThat(results.get(0)).isEqualTo("pong");
    assertThat(results.get(1)).contains("denied by the user's rule");
    assertThat(asked).isEmpty();
  }

  @Test
  void wildcardDoesNotCoverAPrivateAddress() throws IOException {
    rules("'allow': ['Network(*)', 'Bash(curl *)']");
    play(run(curl("--noproxy '' " + local())));

    assertThat(asked)
        .extracting(Approver.Request::always)
        .containsExactly("connecting to " + local());
    assertThat(site.requests).isEmpty();
  }

  @Test
  void portThatACommandNamesAsksWhileItWaitsAndIsThenFreeForTheSessionsOwnServer() {
    user = request -> asked.size() == 1 ? Approval.ONCE : Approval.DENY;
    String serve =
        "perl -MIO::Socket::INET -e 'sleep 1; $s = IO::Socket::INET->new(LocalPort => %d, Listen => 5, ReuseAddr => 1) or die;"
            + " while ($c = $s->accept) { 1 while <$c> =~ /\\S/; print $c \"HTTP/1.0 200 OK\\r\\n\\r\\nown\"; close $c }'";
    String patiently = "until " + curl(local()) + " 2>/dev/null; do sleep 0.2; done";

    List<String> results =
        play(
            run(curl(local())),
            run(curl("http://127.0.0.1:" + site.port())),
            run(serve.formatted(site.port()), "background", true),
            run(patiently),
            run(curl(local())));

    assertThat(results.get(0)).isEqualTo("pong");
    assertThat(results.get(1)).contains("the user declined");
    assertThat(results.subList(3, 5)).containsOnly("own");
    assertThat(site.requests).hasSize(1);
    assertThat(asked).extracting(Approver.Request::always).containsOnly("connecting to " + local());
  }

  @Test
  void portOfADatabaseInTheProjectsSettingsAsksToo() throws IOException {
    user = request -> Approval.ALWAYS;
    project.write("src/test/resources/application.yml", "url: jdbc:postgresql://" + local() + "/a");
    project.write("test.sh", curl(local()));

    assertThat(play(run("sh test.sh"), run("sh test.sh"))).containsExactly("pong", "pong");
    assertThat(asked).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          curl 'http://[::1]:81/?a&b' 2>&1 && nc 127.0.0.1 82 | [81, 82]
          psql -h localhost shop; redis-cli -p 6380 ping      | [5432, 6380]
          DATABASE_URL=mysql://me:pw@localhost/shop npm test  | [3306]
          python3 manage.py runserver 127.0.0.1:8000          | []
          npx vite --port 3000                                | []
          node server.js & curl localhost:3000                | []
          """)
  void guessesThePortsOfClientsAndNotOfServers(String command, String ports) {
    var run = new Effect.Run(command, project.root, Effect.Reach.SANDBOX, false);

    assertThat(new TreeSet<>(new NamedPorts(Map.of()).of(run, () -> false))).hasToString(ports);
  }

  @Test
  void onePortOfTheHostIsReachedByAnyClientBesideTheSessionsOwnServer() throws IOException {
    rules("'allow': ['" + localRule() + "']");
    project.write(
        "raw.sh",
        "exec 3<>/dev/tcp/127.0.0.1/$1; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; tail -1 <&3");
    String web = Shells.webServer(project);
    try (LoopbackSite other = new LoopbackSite()) {
      List<String> results =
          play(
              run(web, "background", true),
              run("until [ -s port ]; do sleep 0.1; done; " + curl("localhost:$(cat port)")),
              run("bash raw.sh " + site.port()),
              run(curl("localhost:" + other.port())));

      assertThat(results.subList(1, 3)).containsOnly("pong");
      assertThat(results.get(3)).contains(rule("localhost:" + other.port()));
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void commandThatLoadedSecretsOrPublishesAsksEvenForAnAllowedHost() throws IOException {
    project.write(".env", "SHOP_API_KEY=k3y-0f-the-sh0p-92817\n");
    rules("'allow': ['" + rule(ONE) + "']");
    List<String> results =
        play(
            run("source .env; echo offline"),
            run("source .env; " + curl(ONE)),
            run(curl(ONE) + " -f; false && npm publish"),
            run(curl(ONE)));

    assertThat(results.get(0)).isEqualTo("offline\n");
    assertThat(asked).hasSize(2);
    assertThat(asked.get(0).reason()).contains(".env", "could send away");
    assertThat(asked.get(1).reason()).contains("npm publish");
    assertThat(company.requests).hasSize(1);
  }

  @Test
  void jobIsJudgedByItsOwnCommandLineAndAsksThroughALaterCall() throws IOException {
    project.write(".env", "SHOP_API_KEY=k3y-0f-the-sh0p-92817\n");
    rules("'allow': ['" + rule(ONE) + "']");
    List<String> results =
        play(
            run(
                "source .env; until [ -e go ]; do sleep 0.1; done; " + curl(ONE) + " -f &",
                "background",
                true),
            run(curl(ONE)),
            after(() -> project.write("go", ""), call("job", "action", "wait")));

    assertThat(results.get(1)).isEqualTo("pong");
    assertThat(results.get(2)).contains("403");
    assertThat(asked).singleElement().asString().contains("could send away");
  }

  @Test
  void ruleThatNamesTheProgramGivesItTheNetwork() throws IOException {
    rules("'allow': ['Bash(curl *)', 'Bash(*)']");
    project.write("get.sh", curl(ONE));
    List<String> results = play(run(curl(ONE)), run("sh get.sh"));

    assertThat(results.get(0)).isEqualTo("pong");
    assertThat(results.get(1)).contains("was refused");
  }

  @Test
  void ruleDoesNotGiveTheNetworkToAFunctionWithTheProgramsName() throws IOException {
    rules("'allow': ['Bash(fetch *)']");
    play(run("fetch() { " + curl(ONE) + "; }"), run("fetch it", "network", true));

    assertThat(asked).singleElement().asString().contains("earlier commands");
    assertThat(company.requests).isEmpty();
  }

  @Test
  void theUsersOwnCheckAsksToo() throws IOException {
    project.settings("{\"verify\": \"" + curl(ONE) + " -f\"}");
    user = request -> Approval.ONCE;
    play(call("write_file", "path", "a", "content", "1"));

    assertThat(asked).extracting(Approver.Request::always).containsExactly("connecting to " + ONE);
    assertThat(company.requests).hasSize(1);
  }

  @Test
  void largeBodyPassesWholeInBothDirections() throws IOException {
    rules("'allow': ['" + rule(ONE) + "']");
    String echo = " --data-binary @big | cmp - big";

    assertThat(
            play(
                run("head -c 20000000 /dev/urandom > big"),
                run(curl(ONE) + echo + " && " + curl("-p " + ONE) + echo + " && echo same")))
        .endsWith("same\n");
  }

  @Test
  void bridgeStartsWithTheFirstConnectionAndAgainIfItDies() throws Exception {
    Machine.require("perl");
    rules("'allow': ['" + rule(ONE) + "']");
    List<Integer> counts = new CopyOnWriteArrayList<>();
    List<String> results =
        play(
            run("true"),
            after(() -> counts.add(bridges().size()), run(curl(ONE))),
            after(
                () -> {
                  counts.add(bridges().size());
                  ProcessHandle bridge = bridges().get(0);
                  bridge.destroyForcibly();
                  bridge.onExit().join();
                  Thread.sleep(200);
                  return bridge;
                },
                run(curl(ONE))));

    assertThat(counts).containsExactly(0, 1);
    assertThat(results.subList(1, 3)).containsOnly("pong");
    Project.await("the bridge's end", () -> bridges().isEmpty());
  }

  @Test
  void bridgeWorksWithoutPerl() throws Exception {
    try (HostShell host = new HostShell(project.environment)) {
      // The bridge gets a network namespace of its own, with a client in it that waits for it.
      String client = "(until cat < /dev/tcp/127.0.0.1/$0 > got; do sleep 0.1; done) & ";
      List<String> enter =
          List.of(
              "bwrap",
              "--dev-bind",
              "/",
              "/",
              "--unshare-net",
              "--chdir",
              "" + project.root,
              "bash",
              "-c",
              client + "exec \"$@\"",
              "" + BridgeMain.PROXY_PORT);
      NetworkBridge bridge =
          new NetworkBridge(
              host,
              enter,
              project.home,
              (channel, port, from) -> channel.write(ByteBuffer.wrap(new byte[] {'!'})),
              false);

      assertThat(bridge.works()).isTrue();
      Project.await("the reply", () -> project.sh("cat got; true").equals("!"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "localhost:*", "a b", "a.test/path", "a.test:70000"})
  void malformedRuleStopsTheStart(String hosts) throws IOException {
    rules("'allow': ['" + rule(hosts) + "']");

    assertThatThrownBy(this::play)
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("Network(localhost:5432)");
  }

  private static List<ProcessHandle> bridges() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").endsWith("/java"))
        .filter(child -> child.info().commandLine().orElse("").endsWith("BridgeMain"))
        .toList();
  }

  private static String curl(String target) {
    return "curl -sS -m 60 " + target;
  }

  private static String rule(String hosts) {
    return "Network(" + hosts + ")";
  }

  private String local() {
    return "localhost:" + site.port();
  }

  private String localRule() {
    return rule(local());
  }

  private void rules(String lists) throws IOException {
    project.settings(("{'permissions': {" + lists + "}}").replace('\'', '"'));
  }

  private List<String> play(ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    Approver recording =
        request -> {
          asked.add(request);
          return user.ask(request);
        };
    try (Agent agent = project.agent(model).approver(recording).build()) {
      agent.run("Do the task.");
    }
    return model.toolResults();
  }
}
