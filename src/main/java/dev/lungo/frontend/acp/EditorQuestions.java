package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Question;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Puts questions to the user of an editor. An editor that offers forms ("elicitation") gets one,
 * with the options and a field for the user's own words. Any other editor gets the options as a
 * permission request, and its user types other answers into the chat.
 */
record EditorQuestions(AcpConnection connection, EditorPanel editor, String sessionId)
    implements Question.Asker {
  @Override
  public List<String> ask(Question question) throws InterruptedException {
    Optional<JsonNode> response =
        connection.offersForms()
            ? connection
                .request(AcpSchema.METHOD_ELICITATION_CREATE, form(question), JsonNode.class)
                .filter(result -> result.has("action"))
            : Optional.empty();
    return response.isPresent() ? answer(response.get()) : askWithButtons(question);
  }

  private ObjectNode form(Question question) {
    ObjectNode request =
        Json.object()
            .put("sessionId", sessionId)
            .put("mode", "form")
            .put("message", question.text());
    ObjectNode fields =
        request.putObject("requestedSchema").put("type", "object").putObject("properties");
    if (!question.options().isEmpty()) {
      ObjectNode choice = fields.putObject("choice").put("title", "Choose");
      ArrayNode options =
          question.several()
              ? choice.put("type", "array").putObject("items").putArray("anyOf")
              : choice.put("type", "string").putArray("oneOf");
      question
          .options()
          .forEach(
              offer ->
                  options.addObject().put("const", offer.label()).put("title", described(offer)));
    }
    fields
        .putObject("words")
        .put("type", "string")
        .put("title", question.options().isEmpty() ? "Your answer" : "Or your own answer");
    return request;
  }

  private static List<String> answer(JsonNode response) {
    List<String> answer = new ArrayList<>();
    if (response.path("action").asText().equals("accept")) {
      JsonNode choice = response.at("/content/choice");
      (choice.isArray() ? choice : List.of(choice)).forEach(label -> answer.add(label.asText("")));
      answer.add(response.at("/content/words").asText("").strip());
    }
    answer.removeIf(String::isEmpty);
    return answer;
  }

  /** Each request picks one option, so several are picked one after another. */
  private List<String> askWithButtons(Question question) throws InterruptedException {
    String details =
        question.options().stream()
            .map(offer -> "- " + described(offer))
            .collect(Collectors.joining("\n"));
    List<String> left =
        new ArrayList<>(question.options().stream().map(Question.Offer::label).toList());
    List<String> chosen = new ArrayList<>();
    while (!left.isEmpty() && (chosen.isEmpty() || question.several())) {
      int picked =
          editor.choose(
              question.text(),
              PlainText.fenced("", details),
              left,
              chosen.isEmpty() ? "Answer in the chat" : "That is all");
      if (picked < 0) {
        break;
      }
      chosen.add(left.remove(picked));
    }
    return chosen;
  }

  private static String described(Question.Offer offer) {
    return offer.label() + (offer.description().isEmpty() ? "" : ": " + offer.description());
  }
}
