package dev.lungo.builtin.question;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.rawCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionsTest {
  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
  }

  private final List<Question> asked = new ArrayList<>();

  private ScriptedModel run(Mode mode, List<String> answer, ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent =
        project
            .agent(model)
            .mode(mode)
            .asker(
                question -> {
                  asked.add(question);
                  return answer;
                })
            .build()) {
      agent.run("Do it.");
    }
    return model;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ask_user              | {'questions':[{'question':'Which?','options':[{'label':'A'},{'label':'B'}]}]}
      AskUserQuestion       | {'questions':[{'question':'Which?','header':'H','multiSelect':false,'options':[{'label':'A','description':'a'},{'label':'B','description':'b'}]}]}
      request_user_input    | {'questions':[{'id':'q','header':'H','question':'Which?','options':[{'label':'A','description':'a'},{'label':'B','description':'b'}]}]}
      question              | {'questions':[{'question':'Which?','multiple':false,'options':['A','B']}]}
      AskQuestion           | {'questions':[{'id':'q','prompt':'Which?','options':[{'id':'1','label':'A'},{'id':'2','label':'B'}]}]}
      ask_followup_question | {'question':'Which?','follow_up':[{'text':'A'},{'text':'B'}]}
      ask_user              | {'question':'Which?','options':'[\\'A\\',\\'B\\']'}
      ask_user              | {'questions':'[{\\'question\\':\\'Which?\\',\\'options\\':[\\'A\\',\\'B\\']}]'}
      """)
  void otherAgentsHabitsReachTheUser(String tool, String arguments) {
    ScriptedModel model = run(Mode.PLAN, List.of("B"), rawCall(tool, arguments.replace('\'', '"')));
    assertThat(asked)
        .singleElement()
        .satisfies(
            question -> {
              assertThat(question.text()).isEqualTo("Which?");
              assertThat(question.options())
                  .extracting(Question.Offer::label)
                  .containsExactly("A", "B");
            });
    assertThat(model.lastToolResult()).isEqualTo("The user answered: B");
  }

  @Test
  void itIsDeferredWithAUserAndUnmentionedWithoutOne() {
    Request attended = run(Mode.AUTO, List.of()).lastRequest();
    assertThat(attended.tools()).extracting(ToolSpec::name).doesNotContain("ask_user");
    assertThat(attended.tools().toString()).contains("ask_user");

    ScriptedModel alone = project.play(call("AskUserQuestion", "question", "Which?"));
    assertThat(alone.lastRequest().tools().toString()).doesNotContain("ask_user");
    assertThat(alone.lastToolResult()).contains("Decide yourself");
  }

  @Test
  void nobodyIsAskedInDontAskModeOrByASubagent() {
    assertThat(
            run(Mode.DONT_ASK, List.of("x"), call("ask_user", "question", "Which?"))
                .lastToolResult())
        .contains("Decide yourself");
    run(
        Mode.AUTO,
        List.of("x"),
        call("subagent", "agent", "implementer", "prompt", "Go."),
        call("ask_user", "question", "Which?"));
    assertThat(asked).isEmpty();
  }

  @Test
  void afterNoAnswerTheRestIsNotAsked() {
    ScriptedModel model =
        run(Mode.AUTO, List.of(), call("ask_user", "questions", List.of("One?", "Two?")));
    assertThat(asked).hasSize(1);
    assertThat(model.lastToolResult()).contains("did not answer");
  }

  @Test
  void aSecretInAnAnswerIsHidden() throws IOException {
    project.write(".env", "DB_PASSWORD=hunter2-xk39dk\n");
    assertThat(
            run(Mode.AUTO, List.of("it is hunter2-xk39dk"), call("ask_user", "question", "Which?"))
                .lastToolResult())
        .contains("it is [secret");
  }
}
