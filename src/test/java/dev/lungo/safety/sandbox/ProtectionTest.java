package dev.lungo.safety.sandbox;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A path is protected for what it is, and the model is told what stood in its way. */
@EnabledOnOs(OS.LINUX)
class ProtectionTest {
  private Path folder;
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    Shells.requireSandbox();
    folder = temporary.toRealPath();
    project = new Project(temporary);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env/lib/site.py",
        "src/secrets/Vault.java",
        "certs/cert.pem",
        "tests/sample/.claude/settings.json",
        "tests/sample/.mcp.json"
      })
  void aProtectedNameAloneStopsNothing(String name) throws IOException {
    project.write(".env/pyvenv.cfg", "home = /usr/bin\n");

    ScriptedModel model =
        project.play(
            call(
                "write_file",
                "path",
                name,
                "content",
                "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"),
            run("echo >> " + name + "; touch .env; wc -l < " + name));

    assertThat(model.lastToolResult()).isEqualTo("4\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tools/pre-commit",
        "shared.cfg",
        "web/.husky/pre-commit",
        "inner/.claude/settings.json",
        ".Claude/settings.json",
        "dotfiles/bashrc"
      })
  void realSettingsAreProtectedUnderAnyName(String name) throws Exception {
    project.commitAll();
    project.sh(
        "git init -q inner; git config include.path ../shared.cfg; mkdir dotfiles; touch dotfiles/bashrc;"
            + " ln -s $PWD/dotfiles/bashrc ~/.bashrc; git config core.hooksPath "
            + (name.contains("husky") ? "web/.husky/_" : "tools"));

    assertThat(project.play(call("write_file", "path", name, "content", "x")).lastToolResult())
        .contains("Not run", "configures git");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~/conf/gh/hosts.yml",
        "~/docker/config.json",
        "~/keys/work",
        "~/dotfiles/aws",
        "~/git-logins",
        "cluster.yaml"
      })
  void movedCredentialsAreHidden(String name) throws Exception {
    project.environment.put("XDG_CONFIG_HOME", project.home + "/conf");
    project.environment.put("DOCKER_CONFIG", project.home + "/docker");
    project.environment.put("KUBECONFIG", "/nowhere:" + project.root + "/cluster.yaml");
    project.sh(
        """
        mkdir -p $(dirname %1$s) ~/.ssh ~/.aws; echo hush > %1$s
        git config -f ~/.gitconfig credential.helper 'store --file ~/git-logins'
        echo '  IdentityFile "~/keys/work"' > ~/.ssh/config; ln -s ~/dotfiles/aws ~/.aws/credentials
        """
            .formatted(name));

    ScriptedModel model =
        project.play(
            run("cat " + name),
            call("read_file", "path", name),
            call("search_code", "pattern", "hu.h"));

    assertThat(model.toolResults()).noneMatch(text -> text.contains("hush"));
    assertThat(model.toolResults().get(1)).contains("holds credentials");
  }

  @Test
  void publicKeysAndKnownHostsCanBeReadButNotChanged() throws Exception {
    project.sh(
        "mkdir ~/.ssh; cd ~/.ssh; echo open | tee id.pub known_hosts; echo 'PRIVATE KEY' | tee id wrong.pub");

    ScriptedModel model =
        project.play(
            run("cat ~/.ssh/*"),
            call("read_file", "path", "~/.ssh/id.pub"),
            call("write_file", "path", "~/.ssh/known_hosts", "content", ""));

    assertThat(model.toolResults().get(0)).isEqualTo("open\nopen\n");
    assertThat(model.toolResults().get(1)).doesNotContain("credentials");
    assertThat(model.lastToolResult()).doesNotContain("Wrote");
  }

  @Test
  void whatTheUsersSettingsNameWorksInHiddenPlaces() throws Exception {
    project.environment.put("SSL_CERT_FILE", folder + "/ca.pem");
    project.environment.put("NODE_EXTRA_CA_CERTS", project.home + "/.aws/ca.pem");
    project.environment.put("GOROOT", folder + "/go");
    project.commitAll();
    project.write("a.skip", "");
    project.sh(
        """
        mkdir ../go ~/.aws ~/.ssh; echo open | tee ../ca.pem ~/.aws/ca.pem ../go/VERSION; echo '*.skip' > ../ignore
        printf '[include]\\npath = .ssh/work\\n' > ~/.gitconfig
        printf '[core]\\nexcludesFile = %s/ignore\\n[github]\\ntoken = hush\\n' "${PWD%/*}" > ~/.ssh/work
        """);

    ScriptedModel model =
        play(
            project,
            run(
                "cat $SSL_CERT_FILE $NODE_EXTRA_CA_CERTS $GOROOT/VERSION; git status -s; git config github.token"));

    assertThat(model.lastToolResult()).isEqualTo("open\nopen\nopen\n\n");
  }

  @Test
  void aSettingThatNamesAHiddenSocketIsGivenAsTheCause() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(project.home.resolve("s")));
      project.environment.put("DOCKER_HOST", "unix://" + project.home + "/s");
      project.write("bin/docker", "#!/bin/sh\nexit 1\n").toFile().setExecutable(true);

      ScriptedModel model = play(project, run("bin/docker ps"), run("false"));

      assertThat(model.toolResults().get(0))
          .contains("/s, which DOCKER_HOST names", "outside=true");
      assertThat(model.lastToolResult()).isEqualTo("[exit 1]");
    }
  }

  @Test
  void aProgramThatFailsWithoutItsLoginsIsToldWhereTheyAre() throws Exception {
    project.sh("mkdir ~/.kube");
    project.environment.put("BASH_FUNC_kubectl%%", "() {  return 1\n}");

    assertThat(play(project, run("kubectl get pods")).lastToolResult())
        .contains("hides " + project.home + "/.kube.");
  }

  @Test
  void aUrlBesideAnErrorIsNotTakenForThePath() {
    String command = "echo \"cannot add https://a.test/x.tgz: $(touch ~/store 2>&1)\"";

    assertThat(play(project, run(command)).lastToolResult())
        .contains("keeps " + project.home + "/store read-only");
  }

  @Test
  void whenNobodyCanBeAskedTheHintNamesTheSettingInstead() throws Exception {
    project.sh("mkdir ~/.kube; touch ~/.kube/config");

    ScriptedModel model = new ScriptedModel(run("sh -c 'cat ~/.kube/config'"), run("touch ~/new"));
    try (Agent agent = project.agent(model).set("unattended", "true").build()) {
      agent.run("Go.");
    }

    assertThat(model.toolResults()).noneMatch(text -> text.contains("outside=true"));
    assertThat(model.toolResults().get(0))
        .contains("hides " + project.home + "/.kube/config", "sandbox.read");
    assertThat(model.lastToolResult()).contains("sandbox.write");
  }

  @Test
  void theSandboxIsBlamedOnlyForWhatTheHostHas() throws IOException {
    int port;
    String connect = "echo > /dev/tcp/127.0.0.1/";
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      port = server.getLocalPort();
      assertThat(play(project, run(connect + port)).lastToolResult())
          .contains("Network(localhost:" + port + ")");
    }

    assertThat(
            play(project, run(connect + port), run("cat ~/.kube/config /tmp/absent")).toolResults())
        .noneMatch(text -> text.contains("sandbox"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "getaddrinfo EAI_AGAIN example.test",
        "[Errno -3] Temporary failure in name resolution"
      })
  void aProgramThatIgnoresTheProxyIsToldOfTheNetwork(String error) {
    String command = "echo '" + error + "'; exit 1";

    ScriptedModel model = play(project, run(command), run(command, "network", true));

    assertThat(model.toolResults().get(0)).contains("network=true");
    assertThat(model.lastToolResult()).doesNotContain("sandbox");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ln -s ../../other .git/hooks/pre-push",
        "ln other .git/hooks/pre-push",
        "ln -s $PWD/other ~/.bashrc",
        "ln other ~/.profile",
        "mkdir ~/.aws; ln other ~/.aws/credentials"
      })
  void aLinkToAProtectedFileIsProtected(String linking) throws Exception {
    project.write("other", "# mine\n");
    project.commitAll();
    project.sh(linking);

    ScriptedModel model =
        project.play(
            call("read_file", "path", "other"),
            call("write_file", "path", "other", "content", "x"),
            run("awk 'BEGIN { print > \"other\" }'"));

    assertThat(project.root.resolve("other")).hasContent("# mine");
    assertThat(model.toolResults().get(0).contains("mine")).isEqualTo(!linking.contains("aws"));
    assertThat(model.toolResults().get(1)).containsAnyOf("Not run", "permission");
    assertThat(model.lastToolResult()).doesNotContain("write only the workspace");
  }

  @Test
  void aProgramOnThePathFindsTheLibrariesBesideIt() throws Exception {
    project.sh(
        "mkdir -p %1$s/kit/bin %1$s/kit/lib; cd %1$s/kit; echo 42 > lib/x; echo 'cat ${0%%/*}/../lib/x' > bin/kit; chmod +x bin/kit"
            .formatted(folder));
    project.environment.put("PATH", folder + "/kit/bin:" + System.getenv("PATH"));

    assertThat(project.play(run("kit")).lastToolResult()).isEqualTo("42\n");
  }

  @Test
  void aHiddenPathIsNamedWhateverTheLanguageOfTheError() throws Exception {
    project.sh(
        "mkdir ~/.aws; touch ~/.aws/config; echo 'echo $HOME/.aws/config fehlt; false' > x.sh");

    assertThat(project.play(run("sh x.sh")).lastToolResult()).contains("The sandbox hides");
  }
}
