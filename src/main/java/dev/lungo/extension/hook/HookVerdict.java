package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The combined answers of the hooks of one event. */
final class HookVerdict {
  private static final int MAX_CHARACTERS = 10_000;

  private final List<String> objections = new ArrayList<>();
  private final List<String> context = new ArrayList<>();
  private Invocation.Advice advice = Invocation.Advice.NONE;
  private @Nullable ObjectNode updatedInput;

  /** Adds the answer that a hook printed as JSON. */
  void addAnswer(JsonNode output) {
    JsonNode specific = output.path("hookSpecificOutput");
    JsonNode answer = specific.path("decision"); // Only PermissionRequest hooks set this.
    String decision =
        answer
            .path("behavior")
            .asText(specific.path("permissionDecision").asText(output.path("decision").asText()));
    switch (decision) {
      case "block", "deny" ->
          block(
              answer
                  .path("message")
                  .asText(
                      specific
                          .path("permissionDecisionReason")
                          .asText(output.path("reason").asText())));
      case "ask" -> advice = Invocation.Advice.ASK;
      case "allow", "approve" ->
          advice = advice == Invocation.Advice.ASK ? advice : Invocation.Advice.ALLOW;
      default -> {}
    }
    addContext(specific.path("additionalContext").asText());
    if (specific.get("updatedInput") instanceof ObjectNode input) {
      updatedInput = input;
    }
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

  Optional<ObjectNode> updatedInput() {
    return Optional.ofNullable(updatedInput);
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
