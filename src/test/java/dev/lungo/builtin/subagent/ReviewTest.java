package dev.lungo.builtin.subagent;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewTest {
  private Project project;
  private final ScriptedModel model = new ScriptedModel();

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.write("a.txt", "first\n");
    project.write(".env", "TOKEN=old-value-1234\n");
    project.commitAll();
  }

  /** What the reviewer was given, or else what the user was told. */
  private String review(Agent agent, String arguments) {
    SlashCommand.Reply reply = Project.slash(agent, "review", arguments);
    if (reply instanceof SlashCommand.Task task) {
      assertThat(agent.run(task)).isInstanceOf(Outcome.Answered.class);
      return model.userTexts().get(0);
    }
    return ((SlashCommand.Text) reply).text();
  }

  private String review(String arguments) {
    try (Agent agent = project.agent(model).build()) {
      return review(agent, arguments);
    }
  }

  @Test
  void theTurnIsReviewedReadOnlyAndTheFindingsReachTheUserAndTheConversation() throws IOException {
    project.write("mine.txt", "the user's own work");
    model.then(call("write_file", "path", "b.txt", "content", "by the model\n"), says("Written."));
    try (Agent agent = project.agent(model).mode(Mode.BYPASS).build()) {
      agent.run("Write it.");
      model.then(
          call("write_file", "path", "c.txt", "content", "x"),
          call("run_command", "command", "touch d.txt"),
          says("1. b.txt:1 is wrong."));

      assertThat(review(agent, ""))
          .contains("last turn", "+by the model")
          .doesNotContain("mine.txt", "Write it.");
      assertThat(project.root.toFile().list()).doesNotContain("c.txt", "d.txt");
      assertThat(project.events(AgentEvent.Text.class))
          .last()
          .isEqualTo(new AgentEvent.Text("1. b.txt:1 is wrong."));
      assertThat(review(agent, "turn")).contains("+by the model");
      agent.run("Fix 1.");
      assertThat(model.lastRequest().messages())
          .extracting(Message::text)
          .contains("1. b.txt:1 is wrong.")
          .noneMatch(text -> text.contains("+by the model"));
    }
  }

  @Test
  void theWorkingTreeHasStagedAndNewFilesButNoSecretOrDeniedOne() throws Exception {
    project.write("private/p.txt", "denied before\n");
    project.commitAll();
    project.settings("{\"permissions\": {\"deny\": [\"Read(private/**)\"]}}");
    project.sh(
        "echo staged > a.txt; git add a.txt; echo x > 'new file.txt'; echo TOKEN=new-value-5678 > .env; echo denied after > private/p.txt");

    assertThat(review("TREE the error paths"))
        .contains("+staged", "new file.txt", "the error paths", "Left out", ".env", "private/p.txt")
        .doesNotContain("-value-", "denied before", "denied after");
  }

  @ParameterizedTest
  @CsvSource({
    "feature, branch",
    "feature, branch main",
    "feature, --base main",
    "feature, branch the error paths",
    "feature, HEAD",
    "main, feature~0",
    "feature, main",
    "feature, feature",
    "feature, ''",
    "main, feature",
    "main, main...feature"
  })
  void aBranchIsReviewedWithoutWhatItsBaseHasGainedSince(String checkedOut, String arguments)
      throws Exception {
    project.sh(
        "git checkout -qb feature && echo on-feature > a.txt && git commit -qam f && git checkout -q main"
            + " && echo on-main > m.txt && git add . && git commit -qm m && git checkout -q "
            + checkedOut);
    assertThat(review(arguments)).contains("+on-feature").doesNotContain("on-main");
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "develop", "origin/main", "upstream/master"})
  void theDefaultBaseIsTheMainBranchThatWasLeftLast(String newest) throws Exception {
    String ref = (newest.contains("/") ? "refs/remotes/" : "refs/heads/") + newest;
    project.sh(
        "git update-ref refs/remotes/origin/main HEAD"
            + " && git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main"
            + " && git checkout -qb feature && echo theirs > t.txt && git add . && git commit -qm t"
            + (" && git update-ref " + ref + " HEAD && echo mine > a.txt && git commit -qam m"));
    assertThat(review("branch")).contains("against " + newest, "+mine").doesNotContain("theirs");
  }

  @Test
  void oneCommitIsReviewedWithoutLaterWork() throws Exception {
    String hash =
        project.sh("echo second > a.txt; git commit -qam s; git rev-parse --short HEAD").strip();
    project.write("a.txt", "third\n");
    assertThat(review("commit " + hash)).contains("+second").doesNotContain("third");
    assertThat(review("--uncommitted")).contains("+third").doesNotContain("+second");
  }

  @Test
  void theRestOfALongDiffCanBeRead() throws IOException {
    project.write("a.txt", "a line of some length\n".repeat(4000) + "the very end\n");
    model.then(
        request ->
            call(
                    "read_file",
                    "path",
                    request.messages().get(0).text().replaceFirst("(?s).*(saved:\\d+).*", "$1"),
                    "offset",
                    4000)
                .reply(request));
    assertThat(review("tree")).doesNotContain("the very end").hasSizeLessThan(41_000);
    assertThat(model.lastToolResult()).contains("+the very end");
  }

  @Test
  void noRequestIsSentForNothingOrForAWrongName() throws Exception {
    assertThat(review("")).startsWith("Nothing to review");
    assertThat(review("featrue/x")).contains("no branch, commit or file 'featrue/x'");
    assertThat(review("#12")).contains("pull request");
    assertThat(review("branch --output=x")).contains("no branch or commit");
    project.sh("rm -rf .git");
    assertThat(review("tree")).contains("not in a git repository");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void aRepositoryWithNoCommitCanBeReviewed() throws Exception {
    project.sh("rm -rf .git; git init -q; git add a.txt");
    assertThat(review("")).contains("+first");
  }
}
