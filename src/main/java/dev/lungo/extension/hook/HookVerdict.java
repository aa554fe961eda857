package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The combined answers of the hooks of one event. */
final class HookVerdict {
  private static final int MAX_CHARACTERS = 10_000;

  private final List<String> objections = new ArrayList<>();
  private final List<String> context = new ArrayList<>();
  private final ObjectNode specific = Json.object();
  private Invocation.Advice advice = Invocation.Advice.NONE;

  /** Adds the answer that a hook printed as JSON, and returns whether it blocks. */
  boolean addAnswer(JsonNode output) {
    JsonNode own = output.path("hookSpecificOutput");
    JsonNode answer = own.path("decision"); // Only PermissionRequest hooks set this.
    String reason =
        answer
            .path("message")
            .asText(own.path("permissionDecisionReason").asText(output.path("reason").asText()));
    addContext(own.path("additionalContext").asText(output.path("additionalContext").asText("")));
    addContext(own.path("initialUserMessage").asText(""));
    own.forEachEntry(specific::set);
    answer.forEachEntry(specific::set);
    switch (decision(output)) {
      case "block", "deny" -> {
        block(reason);
        return true;
      }
      // lungo cannot pause a call for its caller to decide, so "defer" asks the user.
      case "ask", "defer" -> advice = Invocation.Advice.ASK;
      case "allow", "approve" ->
          advice = advice == Invocation.Advice.ASK ? advice : Invocation.Advice.ALLOW;
      default -> {}
    }
    return false;
  }

  /** Whether an answer holds a decision in a place where it counts. */
  static boolean decides(JsonNode output) {
    return !decision(output).isEmpty();
  }

  private static String decision(JsonNode output) {
    JsonNode own = output.path("hookSpecificOutput");
    return own.at("/decision/behavior")
        .asText(own.path("permissionDecision").asText(output.path("decision").asText("")))
        .toLowerCase(Locale.ROOT);
  }

  void block(String reason) {
    objections.add(reason.isBlank() ? "(no reason given)" : capped(reason.strip()));
  }

  void addContext(String text) {
    if (!text.isBlank()) {
      context.add(capped(text.strip()));
    }
  }

  /** Why the hooks block, if any does. */
  Optional<String> objection() {
    return joined(objections);
  }

  /** What the hooks want the model to know. */
  Optional<String> context() {
    return joined(context);
  }

  Invocation.Advice advice() {
    return advice;
  }

  /**
   * A field of {@code hookSpecificOutput} or of its {@code decision}, from the last hook that set
   * it.
   */
  JsonNode field(String name) {
    return specific.path(name);
  }

  /**
   * For an event that cannot be blocked: shows the user any objection, and the model any context.
   */
  void deliver(Turn turn) {
    objection().ifPresent(turn::notice);
    context().ifPresent(text -> turn.add(Message.User.note(text)));
  }

  /** The start of any text from a hook, which may print far more than anyone can read. */
  static String capped(String text) {
    return text.length() <= MAX_CHARACTERS
        ? text
        : Truncation.head(text, MAX_CHARACTERS) + "\n[cut short]";
  }

  private static Optional<String> joined(List<String> texts) {
    return texts.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", texts));
  }
}
