package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Question;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Puts a server's form to the user, one field at a time, and shows the answers before they are
 * sent. Each question begins with the server's name, and the server's own lines are marked.
 */
final class ElicitationForm {
  private static final int MAX_FIELDS = 50;
  private static final int MAX_MESSAGE = 4000;
  private static final String DECLINE = "Decline";

  private final String server;
  private final String message;
  private final List<FormField> fields = new ArrayList<>();

  /** {@code server} is how the user is told who asks. */
  ElicitationForm(String server, String message, JsonNode schema) {
    this.server = server;
    this.message = message;
    List<String> required = schema.path("required").valueStream().map(JsonNode::asText).toList();
    schema
        .path("properties")
        .forEachEntry(
            (name, field) -> fields.add(new FormField(name, field, required.contains(name))));
  }

  boolean isSupported() {
    return fields.size() <= MAX_FIELDS && fields.stream().allMatch(FormField::isSupported);
  }

  /** Returns the result for the server. A question that gets no answer cancels the form. */
  ObjectNode fill(Question.Asker user) throws InterruptedException {
    String cut =
        message.length() > MAX_MESSAGE ? Truncation.head(message, MAX_MESSAGE) + "…" : message;
    String choice =
        choose(
            user, server + " asks:" + quoted(cut), fields.isEmpty() ? "Accept" : "Answer", DECLINE);
    ObjectNode content = Json.object();
    while (choice.equals("Answer") || choice.equals("Change")) {
      content.removeAll();
      StringJoiner review = new StringJoiner("\n");
      for (FormField field : fields) {
        String heading =
            server + " asks (" + (fields.indexOf(field) + 1) + " of " + fields.size() + "):";
        Optional<JsonNode> value = field.ask(user, heading + quoted(field.description()));
        if (value.isEmpty()) {
          return Caller.result("cancel");
        } else if (!value.get().isMissingNode()) {
          content.set(field.name(), value.get());
          review.add(field.title() + ": " + Json.write(value.get()));
        }
      }
      String answers = content.isEmpty() ? " (empty)" : quoted(review.toString());
      choice = choose(user, "Send this to " + server + "?" + answers, "Send", "Change", DECLINE);
    }
    return switch (choice) {
      case "Accept", "Send" -> Caller.result("accept").set("content", content);
      case DECLINE -> Caller.result("decline");
      default -> Caller.result("cancel");
    };
  }

  /** Asks until one of the labels is chosen. Empty if the user gives no answer. */
  private static String choose(Question.Asker user, String text, String... labels)
      throws InterruptedException {
    List<Question.Offer> offers =
        Stream.of(labels).map(label -> new Question.Offer(label, "")).toList();
    for (String advice = ""; ; advice = "\nChoose one of the options.") {
      List<String> answer = user.ask(new Question(text + advice, offers, false));
      if (answer.isEmpty()) {
        return "";
      } else if (List.of(labels).contains(answer.get(0))) {
        return answer.get(0);
      }
    }
  }

  private static String quoted(String text) {
    return ("\n" + PlainText.reveal(text.strip())).replace("\n", "\n│ ");
  }
}
