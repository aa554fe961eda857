package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.Sessions;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.Feature;
import java.io.IOException;
import java.util.List;

/** Acts on the fields of a hook's answer that change the session, and not the action at hand. */
record SessionAnswers(
    Sessions sessions, PermissionUpdates permissions, Runnable reloadSkills, Notices notices) {
  /**
   * The known fields of {@code hookSpecificOutput}. The last needs no code, since lungo never
   * repeats a refused prompt.
   */
  private static final List<String> FIELDS =
      List.of(
          ("hookEventName permissionDecision permissionDecisionReason decision updatedInput updatedToolOutput"
                  + " updatedMCPToolOutput additionalContext initialUserMessage displayContent sessionTitle"
                  + " reloadSkills watchPaths retry action content suppressOriginalPrompt")
              .split(" "));

  /** Only the REPL acts on the event, and it checks what the sequence holds. */
  static void signalTerminal(JsonNode answer, Turn turn) {
    String codes = answer.path("terminalSequence").asText("");
    if (!codes.isEmpty()) {
      turn.root().emit(new AgentEvent.TerminalSequence(codes));
    }
  }

  void apply(HookDefinition hook, JsonNode input, JsonNode answer, Turn turn)
      throws IOException, InterruptedException {
    signalTerminal(answer, turn);
    JsonNode own = answer.path("hookSpecificOutput");
    if (!own.path("sessionTitle").asText("").isBlank()
        && !input.path("source").asText().matches("clear|compact")) {
      run(sessions, "title", own.path("sessionTitle").asText(), turn);
    }
    if (own.path("reloadSkills").asBoolean()) {
      reloadSkills.run();
    }
    if (hook.event() == HookEvent.PERMISSION_REQUEST
        && own.at("/decision/behavior").asText().equals("allow")) {
      for (JsonNode update : own.at("/decision/updatedPermissions")) {
        try {
          permissions.apply(update, turn);
        } catch (UsageException wrong) {
          notices.once("Not used, in the answer of a hook: " + wrong.getMessage());
        }
      }
    }
    nameUnused(answer);
  }

  /** Names each field that nothing reads, such as {@code classifierContext}. */
  void nameUnused(JsonNode answer) {
    answer
        .path("hookSpecificOutput")
        .forEachEntry(
            (name, value) -> {
              if (!FIELDS.contains(name)) {
                notices.once("Not used: " + PlainText.line(name, 60) + " in the answer of a hook.");
              }
            });
  }

  /** Runs a slash command as if the user had typed it. */
  static void run(Feature owner, String command, String arguments, Turn turn)
      throws IOException, InterruptedException {
    SlashCommand.find(owner.commands(), command).orElseThrow().handler().run(arguments, turn);
  }
}
