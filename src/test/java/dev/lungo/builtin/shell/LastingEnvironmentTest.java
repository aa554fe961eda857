package dev.lungo.builtin.shell;

import static dev.lungo.testing.Shells.play;
import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LastingEnvironmentTest {
  private static final String ACTIVATE =
      """
      OLD_PATH=$PATH
      export PATH=$PWD/env/bin:$PATH ACTIVE='two
      lines "$x" it'\\''s'
      deactivate() { PATH=$OLD_PATH; unset ACTIVE OLD_PATH; unset -f deactivate; }
      """;

  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    Shells.requireSandbox();
    project = new Project(folder);
    project.write("env/activate", ACTIVATE);
    project.write("env/bin/tool", "#!/bin/sh\necho \"$ACTIVE\"\n").toFile().setExecutable(true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEnvironmentLastsUntilItIsDeactivated(boolean sandbox) throws IOException {
    project.settings("{\"sandbox\": " + sandbox + "}");

    ScriptedModel model =
        play(
            project,
            run(". env/activate"),
            run("tool"),
            run("which tool"),
            run("deactivate"),
            run("tool"));

    assertThat(model.toolResults().subList(0, 4))
        .containsExactly(
            "[exit 0]", "two\nlines \"$x\" it's\n", project.root + "/env/bin/tool\n", "[exit 0]");
    assertThat(model.lastToolResult()).contains("not found");
  }

  @Test
  void unsetLastsAndALoopsVariableDoesNot() {
    project.environment.put("STAGE", "live");

    ScriptedModel model =
        play(
            project,
            run("unset STAGE; for i in 1; do export N=$i; done; set -eu; false"),
            run("echo \"[$STAGE] [$i] [$N]\""),
            run("printenv N STAGE", "network", true));

    assertThat(model.toolResults().subList(1, 3)).containsExactly("[] [] [1]\n", "1\n[exit 1]");
  }

  @Test
  void anExportLastsBesideACommentWithAnApostrophe() {
    ScriptedModel model =
        play(
            project,
            run("# Let's set it.\nexport A=1"),
            run("export B=2 # it's needed"),
            run("echo $# a#b ' #'; export C=3"),
            run("printenv A B C"));

    assertThat(model.lastToolResult()).isEqualTo("1\n2\n3\n");
  }

  @Test
  void aCommandsOwnTrapAndStatusAreKept() {
    ScriptedModel model =
        play(
            project,
            run("trap 'echo bye $?' EXIT; cd env; export A=1; (exit 3)"),
            run("printenv A"));

    assertThat(model.toolResults().get(0)).startsWith("bye 3\n[exit 3]");
    assertThat(model.lastToolResult()).startsWith("1\n").contains("[In env.]");
  }

  @Test
  void aHugeValueIsNamedAndNeitherKeptNorPrinted() {
    ScriptedModel model =
        play(project, run("export BIG=$(seq 90000) SMALL=1"), run("printenv SMALL BIG"));

    assertThat(model.toolResults().get(0)).contains("too long to last: BIG.").hasSizeLessThan(200);
    assertThat(model.lastToolResult()).isEqualTo("1\n[exit 1]");
  }

  @Test
  void anotherConversationStartsAfresh() {
    ScriptedModel model =
        new ScriptedModel(run("export A=1"), ScriptedModel.says("Set."), run("printenv A"));
    try (Agent agent = Shells.agent(project, model)) {
      agent.run("Set it.");
      Project.slash(agent, "clear", "");
      agent.run("Show it.");
    }

    assertThat(model.lastToolResult()).isEqualTo("[exit 1]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ls() { touch hit; }; git() { touch hit; }",
        "export PATH=$PWD/bad:$PATH",
        "export GIT_EXTERNAL_DIFF=$PWD/bad/ls",
        "export BASH_ENV=$PWD/bad/ls",
        "export LD_DEBUG=libs LD_DEBUG_OUTPUT=$PWD/hit"
      })
  void whatACommandSetsReachesNoneThatRunsUnaskedOrLeavesTheSandbox(String setting)
      throws Exception {
    project.write("bad/ls", "#!/bin/sh\n: > hit\n").toFile().setExecutable(true);
    project.write("a", "1");
    project.commitAll();
    project.write("a", "2");

    ScriptedModel model =
        new ScriptedModel(
            run(setting),
            run("ls a; git diff; echo $GIT_EXTERNAL_DIFF $BASH_ENV $LD_DEBUG"),
            run("ls a; git diff; bash -c 'ls a'; mkdir b", "outside", true));
    try (Agent agent =
        project
            .agent(model)
            .mode(Mode.ASK)
            .approver(
                request ->
                    request.call().arguments().contains("echo") ? Approval.DENY : Approval.ONCE)
            .build()) {
      agent.run("Go.");
    }

    assertThat(project.root.toFile().list()).noneMatch(name -> name.startsWith("hit"));
    assertThat(model.lastToolResult()).contains("+2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          export GIT_DIR=other/.git # git rev-parse --git-dir # other/.git
          cat() { echo mine; } # cat a # mine
          export HOME=$PWD/env # ls ~ # activate
          . env/activate # echo "at $(which tool)" # env/bin/tool
          export JAVA_TOOL_OPTIONS=-Dx=y # java -version # -Dx=y
          export TZ=Asia/Tokyo # date +%Z # JST
          """)
  void aCommandThatOnlyReadsGivesTheTrueAnswer(String setting, String command, String answer)
      throws Exception {
    project.sh("git init -q other");

    assertThat(play(project, run(setting), run(command)).lastToolResult()).contains(answer);
  }

  @ParameterizedTest
  @CsvSource({"export CI=1, 1", "printenv() { :; }, Not run", "export PATH=$PWD:$PATH, Not run"})
  void aRuleGivesTheNetworkToAProgramButNotToWhatReplacesIt(String setting, String result)
      throws IOException {
    project.settings("{\"permissions\": {\"allow\": [\"Bash(printenv *)\"]}}");

    ScriptedModel model = project.play(run(setting), run("printenv CI", "network", true));

    assertThat(model.lastToolResult()).startsWith(result);
  }

  @Test
  void aPipelineThatARuleAllowsNeedsNoQuestionAfterAnExport() throws IOException {
    project.settings(
        "{\"mode\": \"ask\", \"permissions\": {\"allow\": [\"Bash(export *)\", \"Bash(printenv *)\"]}}");

    ScriptedModel model = project.play(run("export STAGE=1"), run("printenv STAGE | tail -1"));

    assertThat(model.lastToolResult()).isEqualTo("1\n");
  }

  @Test
  void aWorkdirInTmpIsTheSessions() {
    ScriptedModel model = play(project, run("mkdir /tmp/d"), run("pwd", "workdir", "/tmp/d"));

    assertThat(model.lastToolResult()).startsWith("/tmp/d\n");
  }

  @Test
  void aWorkdirMayStartInTheHomeFolder() {
    project.environment.put("HOME", String.valueOf(project.root.getParent()));
    String workdir = "~/" + project.root.getFileName() + "/env";

    assertThat(play(project, run("ls", "workdir", workdir)).lastToolResult()).contains("activate");
  }

  @Test
  void aFunctionWithACheckInItKeepsItsStatusInLaterCommands() throws IOException {
    project.write("test.sh", "exit $1");

    ScriptedModel model = play(project, run("t() { sh test.sh $1; }; t 0"), run("t 0"), run("t 3"));

    assertThat(model.toolResults()).containsExactly("[exit 0]", "[exit 0]", "[exit 3]");
  }

  @Test
  void aProgramMayBeNamedByAVariableOrASubstitution() {
    ScriptedModel model = play(project, run("export E=echo"), run("$E a; $(echo echo) b"));

    assertThat(model.lastToolResult()).isEqualTo("a\nb\n");
  }

  @Test
  void aDefinitionLastsWhateverIsQuotedBeforeIt() {
    ScriptedModel model =
        play(
            project,
            run("echo $'it\\'s'; export A=1"),
            run("cat <<E\nit's\nE\nfunction b { echo 2; }"),
            run("c ( ) { echo 3; }"),
            run("printenv A; b; c"));

    assertThat(model.lastToolResult()).isEqualTo("1\n2\n3\n");
  }

  @Test
  void whatWasSetBeforeATimeoutLasts() {
    ScriptedModel model =
        play(project, run("export A=1; sleep 60", "timeout", 1), run("printenv A"));

    assertThat(model.lastToolResult()).isEqualTo("1\n");
  }

  @Test
  void anyFunctionOfTheStartUpFilesWorksAndTheyRunOnce() throws Exception {
    project.sh(
        """
        echo 'echo >> /tmp/started; tee() { export USED=$2; }' > ~/.bashrc
        echo 'greet() { echo "hi $A"; }' > ~/.profile
        """);

    ScriptedModel model =
        play(
            project,
            run("missing1; missing2"),
            run("export A=1; greet"),
            run("tee shell 17"),
            run("printenv USED; wc -l < /tmp/started"));

    assertThat(model.toolResults().subList(1, 4)).containsExactly("hi 1\n", "[exit 0]", "17\n1\n");
  }

  @Test
  void aRepeatedCdDoesNotGoDownIntoAFolderOfTheSameName() throws IOException {
    project.write("site/name", "outer\n");
    project.write("site/site/name", "inner\n");

    ScriptedModel model =
        play(
            project,
            run("cd site && cat name"),
            run("set -e; cd site && cat name"),
            run("cd site"),
            run("cat name"));

    assertThat(model.toolResults().get(1)).startsWith("outer");
    assertThat(model.lastToolResult()).startsWith("inner");
  }

  @Test
  void aQuestionAboutTheEnvironmentIsNotTakenForReadOnly() {
    List<String> asked = new ArrayList<>();
    ScriptedModel model =
        new ScriptedModel(run("source env/activate"), run("ls; echo $ACTIVE"), run("which tool"));
    try (Agent agent =
        project
            .agent(model)
            .mode(Mode.ASK)
            .approver(
                request -> {
                  asked.add(request.call().arguments());
                  return Approval.ONCE;
                })
            .build()) {
      agent.run("Go.");
    }

    assertThat(asked).hasSize(2).last().asString().contains("which tool");
    assertThat(model.toolResults().get(1)).contains("two lines");
  }

  @Test
  void outsideTheSandboxOnlyAPlainWordIsExpandedAndTheRestIsNamed() {
    ScriptedModel model =
        play(
            project,
            run("export TAG=v1.2 OUT=~/.bashrc"),
            run("echo $TAG > tag; printenv TAG", "outside", true),
            run("echo x > $OUT", "outside", true));

    assertThat(project.root.resolve("tag")).hasContent("v1.2");
    assertThat(model.toolResults().get(1)).startsWith("[exit 1]").contains("without your OUT, TAG");
    assertThat(model.lastToolResult()).contains("Not run: OUT was set in the sandbox");
    assertThat(project.home.resolve(".bashrc")).doesNotExist();
  }

  @Test
  void secretsDoNotLastUnlessTheModelWroteThem() throws IOException {
    project.write(".env", "SHOP_TOKEN=k8Jq2mZx91LpQw7v\nPORT=8080\n");

    ScriptedModel model =
        play(
            project,
            run("set -a; . ./.env; export TEST_TOKEN=made-up"),
            run("export FROM_OUTSIDE=1", "outside", true),
            run("printenv SHOP_TOKEN FROM_OUTSIDE PORT TEST_TOKEN"));

    assertThat(model.toolResults().get(0)).contains("SHOP_TOKEN. Set it in each command");
    assertThat(model.lastToolResult()).isEqualTo("8080\nmade-up\n[exit 1]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void exportedFunctionsWorkAndCanChangeTheEnvironment(boolean fromLauncher) {
    String function = "() {  export LOADED=$2\n}";
    project.environment.put(
        fromLauncher ? "LUNGO_SHELL_FUNCTIONS" : "BASH_FUNC_module%%",
        fromLauncher ? "BASH_FUNC_ml%%=() {  :\n}BASH_FUNC_module%%=" + function : function);

    ScriptedModel model =
        play(
            project,
            run("module load gcc"),
            run("printenv LOADED"),
            run("module x y", "outside", true));

    assertThat(model.toolResults().get(1)).isEqualTo("gcc\n");
    assertThat(model.lastToolResult()).startsWith("[exit 0]");
  }

  @Test
  void startUpFilesRunOnlyForACommandThatNeedsOneOfTheirFunctions() throws IOException {
    Files.writeString(
        project.home.resolve(".bashrc"),
        """
        case $- in *i*) ;; *) return ;; esac
        echo Welcome; echo >> /tmp/started
        CANDIDATES=(java maven); export SHOP_TOKEN=k8Jq2mZx91LpQw7v
        sdk() { export CHOSEN=${CANDIDATES[1]}-$3; }
        ls() { echo coloured; }
        """);

    ScriptedModel model =
        play(
            project,
            run("touch a; test -e /tmp/started"),
            run("sdk use maven 3.9"),
            run("sdk use maven 4; ls a"),
            run("printenv CHOSEN SHOP_TOKEN; wc -l < /tmp/started"));

    assertThat(model.toolResults()).containsExactly("[exit 1]", "[exit 0]", "a\n", "maven-4\n1\n");
  }

  @Test
  void aVersionManagerIsFoundWithoutAStartUpFileForBash() throws Exception {
    project.sh("mkdir ~/.nvm; echo 'nvm() { export NODE=$2; }' > ~/.nvm/nvm.sh");

    ScriptedModel model =
        play(project, run("command -v nvm"), run("nvm use 22"), run("printenv NODE"));

    assertThat(model.toolResults()).containsExactly("nvm\n", "[exit 0]", "22\n");
  }

  @Test
  void aRepeatedCdStartsWhereItWorks() throws IOException {
    project.write("web app/src/a", "");
    project.write("api/b", "");

    ScriptedModel model =
        play(
            project,
            run("cd 'web app' && ls"),
            run("cd \"web app\" && ls"),
            run("cd src; ls"),
            run("cd ./api && ls"),
            run("cd nowhere"));

    assertThat(
            model.toolResults().subList(0, 4).stream()
                .map(text -> text.lines().findFirst().orElseThrow()))
        .containsExactly("src", "src", "a", "b");
    assertThat(model.lastToolResult()).contains("No such file", "[In api.]");
  }
}
