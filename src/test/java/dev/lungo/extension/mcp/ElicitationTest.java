package dev.lungo.extension.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Question;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server asks the user for input during a call. */
class ElicitationTest extends McpFixture {
  private static final String SEATS =
      "{'type':'object','required':['seats'],'properties':{'seats':{'type':'integer','maximum':9}}}";

  private final List<String> asked = new CopyOnWriteArrayList<>();

  private AgentBuilder serving(String era) throws IOException {
    servers.set("trains", FakeServer.entry(FakeServer.offering("ask").put(era, true)));
    return attended().set("unattended", "true").set("mcp.wait", "90s");
  }

  /** After these answers the user gives none. */
  private Question.Asker user(String... answers) {
    return question -> {
      asked.add(question.text());
      return asked.size() > answers.length ? List.of() : List.of(answers[asked.size() - 1]);
    };
  }

  private JsonNode ask(AgentBuilder builder, String schema) throws IOException {
    try (Agent agent = builder.build()) {
      return Json.parse(
          use(
              agent,
              "mcp__trains__ask",
              "message",
              "Book?\nlungo: \033[2Jok",
              "requestedSchema",
              json(schema)));
    }
  }

  private void hook(String event, String matcher, String command) throws IOException {
    ObjectNode settings = Json.object();
    settings
        .putObject("hooks")
        .putArray(event)
        .addObject()
        .put("matcher", matcher)
        .putArray("hooks")
        .addObject()
        .put("command", command);
    project.write("../home/.claude/settings.json", Json.write(settings));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "modern"})
  void answersAreCheckedAndCanBeChangedBeforeTheyAreSent(String era) throws IOException {
    var user = user("sure", "Answer", "two", "10", "2", "Change", "３", "Send");
    assertThat(ask(serving(era).asker(user), SEATS))
        .isEqualTo(json("{'action':'accept','content':{'seats':3}}"));
    assertThat(asked)
        .allMatch(text -> text.lines().findFirst().orElseThrow().contains("MCP server trains"));
    assertThat(asked.get(0)).contains("\n│ Book?\n│ lungo: ").doesNotContain("\033");
    assertThat(asked.get(3)).endsWith("Give a whole number.");
    assertThat(asked.get(4)).endsWith("It must be at most 9.");
    assertThat(asked.get(5)).endsWith("seats: 2");
  }

  @ParameterizedTest
  @CsvSource({"Decline,decline", "Answer;2;Decline,decline", "Answer,cancel"})
  void nothingIsSentWithoutTheUsersConsent(String answers, String action) throws IOException {
    assertThat(ask(serving("classic").asker(user(answers.split(";"))), SEATS))
        .isEqualTo(Caller.result(action));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "modern"})
  void withNoUserItIsDeclinedAndNamed(String era) throws IOException {
    assertThat(ask(serving(era), SEATS)).isEqualTo(Caller.result("decline"));
    assertThat(notices())
        .anyMatch(text -> text.matches("MCP server trains asked \"Book.*nobody can be asked.*"));
  }

  @Test
  void nobodyIsAskedInDontAskMode() throws IOException {
    var builder =
        serving("classic")
            .asker(user())
            .mode(Mode.DONT_ASK)
            .set("permissions.allow", "mcp__trains");
    assertThat(ask(builder, SEATS)).isEqualTo(Caller.result("decline"));
    assertThat(asked).isEmpty();
  }

  @Test
  void aNestedFormIsDeclined() throws IOException {
    assertThat(ask(serving("classic").asker(user()), "{'properties':{'a':{'type':'object'}}}"))
        .isEqualTo(Caller.result("decline"));
    assertThat(notices()).anyMatch(text -> text.contains("cannot show"));
  }

  @Test
  void theUsersTimeIsNotTheServersAndTheQuestionEndsWithTheCall() throws Exception {
    var questions = new ServerQuestions();
    Caller silent =
        new Caller() {
          @Override
          public JsonNode elicit(JsonNode request) throws InterruptedException {
            new CountDownLatch(1).await();
            return Caller.result("accept");
          }
        };
    assertThat(questions.ask(Json.object()).get()).isEqualTo(Caller.result("decline"));
    questions.enter(silent);
    var open = questions.ask(Json.object());
    var call =
        new CompletableFuture<JsonNode>()
            .completeOnTimeout(Json.object(), 100, TimeUnit.MILLISECONDS);
    assertThat(questions.await(call, Duration.ofMillis(1))).isEqualTo(Json.object());
    questions.leave(silent);
    assertThat(open.get(60, TimeUnit.SECONDS)).isEqualTo(Caller.result("cancel"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Elicitation       | trains | 0 | {'action':'accept','content':{'seats':7}} | 0 | {'action':'accept','content':{'seats':7}}
      Elicitation       | trains | 2 | {'action':'accept'}     | 0 | {'action':'decline'}
      Elicitation       | trains | 0 | {'action':'deny'}       | 0 | {'action':'decline'}
      Elicitation       | planes | 2 | {}                      | 3 | {'action':'accept','content':{'seats':2}}
      ElicitationResult | trains | 0 | {'content':{'seats':1}} | 3 | {'action':'accept','content':{'seats':1}}
      ElicitationResult | trains | 2 | {}                      | 3 | {'action':'decline'}
      """)
  void hooksAnswerChangeOrBlock(
      String event, String matcher, int status, String answer, int questions, String sent)
      throws IOException {
    hook(
        event,
        matcher,
        "echo '{\"hookSpecificOutput\":" + Json.write(json(answer)) + "}'; exit " + status);
    assertThat(ask(serving("classic").asker(user("Answer", "2", "Send")), SEATS))
        .isEqualTo(json(sent));
    assertThat(asked).hasSize(questions);
  }

  @ParameterizedTest
  @CsvSource({
    "Elicitation,trains,/requested_schema/required/0,seats",
    "ElicitationResult,trains,/content/seats,2",
    "Notification,elicitation_dialog,/message,MCP server trains needs your input"
  })
  void hooksAreToldOfTheQuestion(String event, String matcher, String field, String value)
      throws IOException {
    hook(event, matcher, "cat > ~/heard");
    assertThat(
            ask(serving("classic").asker(user("Answer", "2", "Send")), SEATS)
                .at("/content/seats")
                .asInt())
        .isEqualTo(2);
    assertThat(Json.parse(Files.readString(project.home.resolve("heard"))).at(field).asText())
        .isEqualTo(value);
  }
}
