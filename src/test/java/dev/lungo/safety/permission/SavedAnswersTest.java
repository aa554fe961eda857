package dev.lungo.safety.permission;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers that last, across sessions of whole agents. */
class SavedAnswersTest {
  private final List<Approver.Request> asked = new CopyOnWriteArrayList<>();
  private Project project;
  private Path saved;
  private Approval answer = Approval.ALWAYS_IN_PROJECT;
  private Mode mode = Mode.ASK;

  @BeforeEach
  void makeProject(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
    saved = project.home.resolve(".local/share/lungo/permissions");
  }

  private AgentBuilder agent(Path workspace, ScriptedModel model) {
    return Agent.builder(model, workspace)
        .environment(project.environment)
        .listener(project.events::add)
        .mode(mode)
        .approver(
            request -> {
              asked.add(request);
              return answer;
            });
  }

  /** Runs a session, and returns what "always" would have allowed in each of its questions. */
  private List<String> questions(Path workspace, ScriptedModel.Step... steps) {
    asked.clear();
    try (Agent agent = agent(workspace, new ScriptedModel(steps)).build()) {
      agent.run("Do the task.");
    }
    return asked.stream().map(Approver.Request::always).toList();
  }

  private String permissions(Path workspace, String arguments) {
    try (Agent agent = agent(workspace, new ScriptedModel()).build()) {
      return Project.slash(agent, "permissions", arguments).toString();
    }
  }

  private static ScriptedModel.Step write(Object path) {
    return call("write_file", "path", path + "/" + Ids.next(), "content", "new");
  }

  private static ScriptedModel.Step read(Path file) {
    return call("read_file", "path", file.toString());
  }

  private static ScriptedModel.Step run(String command) {
    return call("run_command", "command", command);
  }

  private Path inHome(String name) throws IOException {
    Path file = project.home.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "text of " + name);
  }

  @Test
  void aProjectsAnswerHoldsInItsSubfoldersAndWorktreesAndNowhereElse() throws Exception {
    project.write("docs/a.md", "a");
    project.commitAll();
    project.sh("git worktree add -q ../second && mkdir ../forged && cp ../second/.git ../forged");

    assertThat(questions(project.root, write("docs"))).containsExactly("editing files in docs/");
    assertThat(questions(project.root, write("docs/deep"))).isEmpty();
    assertThat(questions(project.root.resolve("docs"), write("."))).isEmpty();
    assertThat(questions(project.root.resolveSibling("second"), write("docs"))).isEmpty();
    assertThat(questions(project.root.resolveSibling("forged"), write("docs"))).hasSize(1);
    assertThat(questions(project.root, write("src"))).hasSize(1);
  }

  @Test
  void aNewCloneKeepsTheAnswersAndAnotherRepositoryInItsFolderOnlyTheDenyRules() throws Exception {
    project.sh("git init -q && git remote add origin https://me:token@host.test/shop/cart.git");
    questions(project.root, write("a"));
    permissions(project.root, "deny Edit(./b)");

    project.sh("rm -rf .git && git init -q && git remote add origin git@host.test:shop/cart");
    assertThat(questions(project.root, write("a"))).isEmpty();
    project.sh("git remote set-url origin git@host.test:stranger/cart");
    assertThat(permissions(project.root, "")).contains("Edit(./b)").doesNotContain("always");
    assertThat(project.sh("grep -r token " + saved + " || true")).isEmpty();
  }

  @Test
  void aHomeFolderUnderGitIsNotOneProject() throws Exception {
    project.sh("git init -q ~ && mkdir ~/one ~/two");
    questions(project.home.resolve("one"), write("."));

    assertThat(questions(project.home.resolve("two"), write("."))).hasSize(1);
  }

  @Test
  void theJavaApisAlwaysLastsOnlyForTheSession() {
    answer = Approval.ALWAYS;

    assertThat(questions(project.root, write("a"), write("a"))).hasSize(1);
    assertThat(saved).doesNotExist();
  }

  @Test
  void aSiblingRepositoryIsOneQuestionAndTheHomeFolderNever() throws Exception {
    Path first = inHome("lib/src/a/A.java");
    project.sh("git init -q ~/lib");

    assertThat(
            questions(
                project.root,
                read(first),
                read(inHome("lib/README")),
                call("list_files", "path", "~/lib/src"),
                read(inHome("library/a")),
                read(inHome("one.txt")),
                read(inHome("two.txt")),
                write(project.home.resolve("lib")),
                read(inHome(".ssh/one")),
                read(inHome(".ssh/two"))))
        .extracting(always -> always.replace(project.home.toString(), "~"))
        .containsExactly(
            "reading files in ~/lib/",
            "reading files in ~/library/",
            "reading ~/one.txt",
            "reading ~/two.txt",
            "reading and editing files in ~/lib/",
            "reading ~/.ssh/one",
            "reading ~/.ssh/two");
  }

  @Test
  void aFoldersAnswerCoversNoProtectedFileAndBeatsNoRule() throws Exception {
    project.settings("{\"permissions\": {\"ask\": [\"Edit(locked)\"]}}");
    questions(project.root, write("."));

    assertThat(questions(project.root, write("a"), write(".claude"), write("locked"))).hasSize(2);
  }

  @Test
  void permissionsListsAndRemovesWhatIsSaved() {
    answer = Approval.ALWAYS_EVERYWHERE;
    questions(project.root, write("a"));
    permissions(project.root, "allow Edit(./b/**)");

    assertThat(permissions(project.root, ""))
        .contains("1  allow  Edit(./b/**)  (this project)")
        .contains("2  always editing files in a/  (all projects)");
    assertThat(questions(project.root, write("a"), write("b"))).isEmpty();
    assertThat(permissions(project.root, "remove 7")).contains("Nothing is saved as '7'");
    permissions(project.root, "remove 2");
    permissions(project.root, "remove Edit(./b/**)");
    assertThat(questions(project.root, write("a"), write("b"))).hasSize(2);
  }

  @Test
  void aSavedRuleMeansTheSamePathInASubfolder() throws Exception {
    project.write("app/private/plan.md", "the merger");
    project.commitAll();
    permissions(project.root, "deny Read(./app/private/**)");
    var model = new ScriptedModel(call("search_code", "pattern", "merger"));
    try (Agent agent = agent(project.root.resolve("app"), model).build()) {
      agent.run("Search.");
    }

    assertThat(model.lastToolResult()).doesNotContain("the merger");
  }

  @Test
  void agentsThatRunAtOnceLoseNoAnswerAndSeeEachOthers() {
    var model = new ScriptedModel(write("f0"), says("Done."), write("f0"));
    try (Agent early = agent(project.root, model).build()) {
      IntStream.range(0, 6)
          .mapToObj(
              at ->
                  BackgroundThreads.call(
                      "agent", () -> permissions(project.root, "allow Edit(./f" + at + ")")))
          .toList()
          .forEach(CompletableFuture::join);
      early.run("One.");
      assertThat(asked).isEmpty();
      assertThat(permissions(project.root, "remove Edit(./f0)")).contains(" 5  allow");
      early.run("Two.");
      assertThat(asked).hasSize(1);
    }
  }

  @Test
  void theModelCannotSaveAnAnswer() {
    mode = Mode.BYPASS;
    questions(project.root, write(saved.resolve("rules/all")));

    assertThat(saved).doesNotExist();
  }

  @Test
  void aDamagedOrNewerFileIsNamedAndTheRestStillHold() throws Exception {
    questions(project.root, write("a"));
    Path all = Files.createDirectories(saved.resolve("rules/all"));
    Files.writeString(all.resolve("empty.json"), "");
    Files.writeString(all.resolve("odd.json"), "{\"kind\": \"deny\", \"rule\": \"Bash(\"}");
    Files.writeString(all.resolve("cut.json"), "{\"version\": 1, \"ki");
    Files.writeString(
        all.resolve("new.json"), "{\"version\": 2, \"kind\": \"allow\", \"rule\": \"Edit\"}");

    assertThat(questions(project.root, write("a"), write("b"))).hasSize(1);
    assertThat(String.join("\n", project.notices()))
        .contains("empty.json", "odd.json", "cut.json", "newer lungo");
    assertThat(all.toFile().list()).hasSize(4);
  }

  @Test
  void anAnswerThatCannotBeSavedLastsForTheSession() throws Exception {
    Files.writeString(Files.createDirectories(saved.getParent()).resolve("permissions"), "");

    assertThat(questions(project.root, write("a"), write("a"))).hasSize(1);
    assertThat(project.notices()).anyMatch(notice -> notice.contains("only for this session"));
  }

  @Test
  void aFileThatTheUserNamesNeedsNoQuestionButItsNeighboursAndCredentialsDo() throws Exception {
    answer = Approval.DENY;
    Path absolute = inHome("notes/a.txt");
    inHome("notes/b c.txt");
    inHome(".ssh/key");
    Files.createSymbolicLink(project.root.resolve("link"), inHome("diary"));
    var model = new ScriptedModel(read(absolute), read(inHome("notes/other.txt")));
    String prompt = "See @" + absolute + ", @\"~/notes/b c.txt\", @~/.ssh/key and @link.";
    try (Agent agent = agent(project.root, model).build()) {
      agent.run(Message.User.of(prompt), agent.controls().mentionedFiles(prompt));
    }

    assertThat(String.join("\n", model.userTexts()))
        .contains("text of notes/a.txt", "text of notes/b c.txt", "text of diary")
        .doesNotContain("text of .ssh");
    assertThat(asked).hasSize(2);
  }

  @Test
  void aNamedFileThatBecomesALinkOpensNothingElse() throws Exception {
    answer = Approval.DENY;
    Path file = project.write("a.txt", "a");
    Path named = Files.createSymbolicLink(project.home.resolve("a.txt"), file);
    var model = new ScriptedModel(read(inHome("private/diary")));
    try (Agent agent = agent(project.root, model).build()) {
      agent.controls().mentionedFiles("@" + named);
      project.sh("ln -sf ~/private a.txt");
      agent.run("Read.");
    }

    assertThat(model.lastToolResult()).doesNotContain("text of");
  }

  @Test
  void onlyMentionsOfRealFilesCount() throws IOException {
    for (String name : List.of("a.py", "b c.txt", "文档.md", "host.com", "d")) {
      project.write(name, "");
    }
    String draft = "See (@a.py), @\"b c.txt\"; 看看@文档.md的内容, me@host.com, @Override, @d.py, @a.py.";
    try (Agent agent = agent(project.root, new ScriptedModel()).build()) {
      assertThat(agent.controls().mentionedFiles(draft))
          .containsExactly("a.py", "b c.txt", "文档.md");
    }
  }

  @Test
  void withNoSandboxOneAnswerRunsCommandsForGoodWithUndoOn() throws Exception {
    mode = Mode.AUTO;
    project.settings("{\"sandbox\": false}");

    String scratch = "echo > /tmp/X; rm /tmp/X".replace("X", "lungo-" + Ids.next());

    assertThat(questions(project.root, run("ls"), run("touch a"), run("echo b > b"), run(scratch)))
        .singleElement()
        .asString()
        .contains("without a sandbox");
    assertThat(asked.get(0).everywhere()).isTrue();
    assertThat(asked.get(0).flag()).isEqualTo("--allow 'Bash'");
    asked.clear();
    try (Agent agent =
        agent(project.root, new ScriptedModel(run("rm a; cat /etc/passwd"))).build()) {
      agent.run("Tidy up.");
      assertThat(asked).isEmpty();
      assertThat(project.root.resolve("a")).doesNotExist();
      Project.slash(agent, "undo", "");
    }
    assertThat(project.root.resolve("a")).exists();

    answer = Approval.DENY;
    assertThat(questions(project.root, run("rm " + inHome("a")), run("echo > ~/b"))).hasSize(2);
    mode = Mode.ASK;
    assertThat(questions(project.root, run("touch c"))).hasSize(1);
    mode = Mode.AUTO;
    project.settings("{\"sandbox\": false, \"undo\": {\"enabled\": false}}");
    assertThat(questions(project.root, run("touch c"))).hasSize(1);
  }

  @Test
  void theOfferToRunWithoutASandboxIsMadeOnce() throws Exception {
    mode = Mode.AUTO;
    project.settings("{\"sandbox\": false}");
    answer = Approval.UNATTENDED;
    questions(project.root, run("touch a"));
    answer = Approval.DENY;

    assertThat(questions(project.root, run("touch a")).get(0)).contains("without a sandbox");
    assertThat(questions(project.root, run("touch a")).get(0)).startsWith("`touch` with any");
  }
}
