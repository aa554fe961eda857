package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.ImageContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionOption;
import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionOptionKind;
import com.agentclientprotocol.sdk.spec.AcpSchema.PlanEntry;
import com.agentclientprotocol.sdk.spec.AcpSchema.PlanEntryPriority;
import com.agentclientprotocol.sdk.spec.AcpSchema.PlanEntryStatus;
import com.agentclientprotocol.sdk.spec.AcpSchema.UserMessageChunk;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.frontend.Summaries;
import dev.lungo.model.Request;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import dev.lungo.tool.IndirectCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows an agent's events in the editor, and forwards its requests for approval. */
final class EventForwarder implements Consumer<AgentEvent>, Approver {
  private final EditorPanel editor;
  private final Supplier<Workspace> workspace;
  private final Map<ToolCall, ToolCallCard> cards =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /**
   * The ids of the model's calls that have no result yet. Any other call, such as the approval of a
   * plan, never gets a result, so its card is finished as soon as the user answers.
   */
  private final Set<String> unanswered = ConcurrentHashMap.newKeySet();

  EventForwarder(EditorPanel editor, Supplier<Workspace> workspace) {
    this.editor = editor;
    this.workspace = workspace;
  }

  @Override
  public void accept(AgentEvent event) {
    if (event instanceof AgentEvent.Text text) {
      editor.stream(text.delta());
    } else if (event instanceof AgentEvent.Reasoning reasoning) {
      editor.think(reasoning.delta());
    } else if (event instanceof AgentEvent.Plan plan) {
      editor.send(
          new AcpSchema.Plan(null, plan.steps().stream().map(EventForwarder::entry).toList()));
    } else if (event instanceof AgentEvent.TurnEnded ended) {
      showReceipt(ended);
    } else {
      showWork(event, "");
    }
  }

  @Override
  public Approval ask(Request request) throws InterruptedException {
    List<PermissionOption> options = new ArrayList<>();
    options.add(new PermissionOption("once", "Allow", PermissionOptionKind.ALLOW_ONCE));
    if (!request.always().isEmpty()) {
      String label = "Always allow " + PlainText.reveal(request.always()).replace("\n", "\\n");
      options.add(
          new PermissionOption(
              "always", label + " (this project)", PermissionOptionKind.ALLOW_ALWAYS));
      options.add(
          request.everywhere() ? 1 : 2, // An editor's key for "always" picks the first.
          new PermissionOption(
              "everywhere", label + " (all projects)", PermissionOptionKind.ALLOW_ALWAYS));
    }
    options.add(new PermissionOption("deny", "Deny", PermissionOptionKind.REJECT_ONCE));
    ToolCallCard card = card(request.call(), request.effect(), "");
    boolean separate = false;
    if (request.effect() instanceof Effect.External external && !card.shows(external)) {
      separate = true;
      // A running call may ask about something else, such as a connection. Its own card goes on.
      String title = PlainText.line(external.description(), 300);
      card = new ToolCallCard(editor, request.call(), external, title);
    }
    Approval approval = Approval.DENY;
    try {
      approval =
          switch (editor.ask(card.propose(request.reason()), options)) {
            case "once" -> Approval.ONCE;
            case "always" -> Approval.ALWAYS_IN_PROJECT;
            case "everywhere" -> Approval.ALWAYS_EVERYWHERE;
            default -> Approval.DENY;
          };
      return approval;
    } finally {
      boolean isCall = unanswered.contains(request.call().id());
      if (!isCall && !separate) {
        cards.remove(request.call());
      }
      if (!isCall || separate) {
        card.finish(approval.granted() ? ToolOutput.ok("") : ToolOutput.notRun("Declined."));
      }
    }
  }

  /** Shows a saved conversation. */
  void replay(List<Message> messages) {
    Map<String, ToolCall> calls = new HashMap<>();
    for (Message message : messages) {
      if (message instanceof Message.User user && user.typed()) {
        editor.send(new UserMessageChunk(null, EditorPanel.text(user.text())));
        for (Message.Image image : user.images()) {
          editor.send(
              new UserMessageChunk(
                  null,
                  new ImageContent(null, image.base64(), image.mediaType(), null, null, null)));
        }
      } else if (message instanceof Message.Assistant reply) {
        IndirectCall.unwrapped(reply).forEach(call -> calls.put(call.id(), call));
        if (!reply.text().isBlank()) {
          editor.say(reply.text());
        }
      } else if (message instanceof Message.ToolResult result) {
        ToolCall call = calls.getOrDefault(result.callId(), new ToolCall("", result.tool(), ""));
        finish(call, null, "", result.output());
      }
    }
  }

  /**
   * Shows an event of the agent or of a subagent. {@code who} is the subagent's prefix, or empty.
   */
  private void showWork(AgentEvent event, String who) {
    if (event instanceof AgentEvent.Added added
        && added.message() instanceof Message.Assistant reply) {
      reply.calls().forEach(call -> unanswered.add(call.id()));
    } else if (event instanceof AgentEvent.ToolStarted started) {
      card(started.call(), started.effect(), who).start();
    } else if (event instanceof AgentEvent.ToolProgress progress) {
      Optional.ofNullable(cards.get(progress.call()))
          .ifPresent(card -> card.progress(progress.text()));
    } else if (event instanceof AgentEvent.ToolFinished finished) {
      finish(finished.call(), finished.effect(), who, finished.output());
    } else if (event instanceof AgentEvent.Subagent subagent) {
      showWork(subagent.event(), PlainText.line(subagent.name(), 40) + ": ");
    } else if (event instanceof AgentEvent.Notice notice) {
      editor.say(PlainText.fenced("", who + notice.text()));
    } else if (event instanceof AgentEvent.Retrying retry) {
      editor.say(
          PlainText.fenced(
              "",
              who + "Trying again in " + Quantities.time(retry.delay()) + ": " + retry.reason()));
    }
  }

  private void finish(ToolCall call, @Nullable Effect effect, String who, ToolOutput output) {
    card(call, effect, who).finish(output);
    cards.remove(call);
    unanswered.remove(call.id());
  }

  private ToolCallCard card(ToolCall call, @Nullable Effect effect, String who) {
    return cards.computeIfAbsent(
        call,
        unused ->
            new ToolCallCard(
                editor, call, effect, who + Summaries.title(call, effect, workspace.get())));
  }

  /** Shows the receipt. The reason for a failure is left out, as the error response carries it. */
  private void showReceipt(AgentEvent.TurnEnded ended) {
    List<String> lines = new ArrayList<>(Summaries.receipt(ended.receipt()));
    String reason = Summaries.reason(ended.outcome());
    if (!reason.isEmpty() && !(ended.outcome() instanceof Outcome.Failed)) {
      lines.add(0, reason);
    }
    if (!lines.isEmpty()) {
      editor.say(PlainText.fenced("", Summaries.headline(ended) + "\n" + String.join("\n", lines)));
    }
  }

  private static PlanEntry entry(AgentEvent.Plan.Step step) {
    return new PlanEntry(
        step.text(),
        PlanEntryPriority.MEDIUM,
        switch (step.state()) {
          case PENDING -> PlanEntryStatus.PENDING;
          case ACTIVE -> PlanEntryStatus.IN_PROGRESS;
          case DONE -> PlanEntryStatus.COMPLETED;
        });
  }
}
