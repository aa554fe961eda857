package dev.lungo.builtin.question;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.Quantities;
import dev.lungo.tool.Action;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The {@code ask_user} tool, by which the model asks the user questions with choices. It is
 * deferred where a front end can ask. With no user it is not mentioned, and a model that calls it
 * out of habit is told to decide. An answer is only text for the model, and never grants a
 * permission. Other agents have such a tool too, and their names for its arguments are accepted.
 */
public final class Questions implements Feature, Tool {
  private static final String NAME = "ask_user";
  private static final int MAX_QUESTIONS = 8;
  private static final int MAX_OPTIONS = 20;
  private static final ToolSpec SPEC =
      new ToolSpec(
          NAME,
          "Ask the user what only they can decide. They can always answer in their own words.",
          """
          {"type":"object","required":["questions"],"properties":{"questions":{"type":"array",\
          "items":{"type":"object","required":["question"],"properties":{\
          "question":{"type":"string"},"multiSelect":{"type":"boolean"},"options":{"type":"array",\
          "items":{"type":"object","required":["label"],"properties":{"label":{"type":"string"},\
          "description":{"type":"string"}}}}}}}}}\
          """);

  private final Question.@Nullable Asker asker;
  private final Supplier<Mode> mode;

  /** {@code asker} is null if there is no user to ask. */
  public Questions(Question.@Nullable Asker asker, Supplier<Mode> mode) {
    this.asker = asker;
    this.mode = mode;
  }

  @Override
  public void start(Toolbox toolbox) {
    if (asker == null) {
      toolbox.addUnlisted(this);
    } else {
      toolbox.defer(this, NAME);
    }
  }

  @Override
  public ToolSpec spec() {
    return SPEC;
  }

  @Override
  public Action plan(ObjectNode arguments, Turn turn) throws ToolException {
    List<Question> questions = new ArrayList<>();
    for (JsonNode given :
        arguments.has("questions") ? arguments.get("questions") : List.of(arguments)) {
      questions.add(question(given));
    }
    if (questions.isEmpty() || questions.size() > MAX_QUESTIONS) {
      throw new ToolException("Give 'questions' as a list of 1 to " + MAX_QUESTIONS + " objects.");
    }
    // A front end that asks shows the questions itself.
    String summary =
        asker == null ? questions.get(0).text() : Quantities.count(questions.size(), "question");
    return new Action(new Effect.Internal(summary), call -> ask(questions, turn));
  }

  private ToolOutput ask(List<Question> questions, Turn turn) throws InterruptedException {
    Question.Asker user = asker;
    if (user == null || mode.get() == Mode.DONT_ASK) {
      return ToolOutput.ok(
          "Nobody can answer. Decide yourself, and say in your answer what you assumed.");
    }
    StringJoiner lines = new StringJoiner("\n");
    for (Question question : questions) {
      List<String> answer = turn.cancellation().interruptibly(() -> user.ask(question));
      turn.cancellation().check();
      if (answer.isEmpty()) {
        lines.add(
            "The user did not answer here. End your turn with what is still open, and wait for their message.");
        break;
      }
      lines.add(
          (questions.size() == 1 ? "" : question.text() + "\n")
              + "The user answered: "
              + String.join("; ", answer));
    }
    return ToolOutput.ok(lines.toString());
  }

  private static Question question(JsonNode given) throws ToolException {
    String text = text(given, "question", "prompt", "text", "message", "header");
    List<Question.Offer> options = new ArrayList<>();
    JsonNode listed = first(given, "options", "choices", "follow_up", "suggestions");
    for (JsonNode option : listed.isTextual() ? LenientJson.value(listed.asText()) : listed) {
      String label = text(option, "label", "text", "title", "name", "value");
      if (!label.isEmpty() && options.stream().noneMatch(other -> other.label().equals(label))) {
        options.add(new Question.Offer(label, option.path("description").asText("").strip()));
      }
    }
    if (options.isEmpty() && given.path("type").asText().equals("yesno")) {
      options = List.of(new Question.Offer("Yes", ""), new Question.Offer("No", ""));
    }
    if (text.isEmpty() || options.size() > MAX_OPTIONS) {
      throw new ToolException(
          "Each question needs its 'question', and at most " + MAX_OPTIONS + " 'options'.");
    }
    return new Question(
        text,
        options,
        first(given, "multiSelect", "multi_select", "multiple", "allow_multiple").asBoolean());
  }

  /** The value itself if it is plain text, or else the first of these fields that it has. */
  private static String text(JsonNode value, String... names) {
    return (value.isValueNode() ? value : first(value, names)).asText("").strip();
  }

  private static JsonNode first(JsonNode object, String... names) {
    for (String name : names) {
      if (object.hasNonNull(name)) {
        return object.get(name);
      }
    }
    return object.path(names[0]);
  }
}
