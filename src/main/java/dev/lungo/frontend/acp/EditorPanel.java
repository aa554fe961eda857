package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.AgentMessageChunk;
import com.agentclientprotocol.sdk.spec.AcpSchema.AgentThoughtChunk;
import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionOption;
import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionOptionKind;
import com.agentclientprotocol.sdk.spec.AcpSchema.PermissionSelected;
import com.agentclientprotocol.sdk.spec.AcpSchema.RequestPermissionRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.RequestPermissionResponse;
import com.agentclientprotocol.sdk.spec.AcpSchema.SessionNotification;
import com.agentclientprotocol.sdk.spec.AcpSchema.SessionUpdate;
import com.agentclientprotocol.sdk.spec.AcpSchema.TextContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallContentBlock;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallStatus;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallUpdate;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallUpdateNotification;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolKind;
import dev.lungo.conversation.Ids;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends updates to one session's panel in the editor. The first component of the SDK's records, the
 * type tag, is always left null: the mapper adds the tag itself, and would write it twice.
 */
final class EditorPanel {
  private final AcpConnection connection;
  private final String sessionId;
  private volatile boolean midParagraph;

  EditorPanel(AcpConnection connection, String sessionId) {
    this.connection = connection;
    this.sessionId = sessionId;
  }

  void send(SessionUpdate update) {
    connection.sendNotification(
        AcpSchema.METHOD_SESSION_UPDATE, new SessionNotification(sessionId, update));
  }

  /** Adds to the model's answer. */
  void stream(String piece) {
    midParagraph = true;
    send(new AgentMessageChunk(null, text(piece)));
  }

  void think(String piece) {
    send(new AgentThoughtChunk(null, text(piece)));
  }

  /** Adds a paragraph of Markdown. */
  void say(String paragraph) {
    send(new AgentMessageChunk(null, text((midParagraph ? "\n\n" : "") + paragraph + "\n\n")));
    midParagraph = false;
  }

  /** Shows a call for the first time. */
  void open(ToolCallUpdate call) {
    midParagraph = false;
    send(
        new AcpSchema.ToolCall(
            null,
            call.toolCallId(),
            call.title(),
            call.kind(),
            call.status(),
            call.content(),
            call.locations(),
            call.rawInput(),
            null,
            null));
  }

  /** Updates a call that is already shown. */
  void update(String id, ToolCallStatus status, List<ToolCallContent> content) {
    send(
        new ToolCallUpdateNotification(
            null, id, null, null, status, content, null, null, null, null));
  }

  /**
   * Asks permission for a call that is shown. Returns the picked option's id, or "" for no answer.
   */
  String ask(ToolCallUpdate call, List<PermissionOption> options) throws InterruptedException {
    return connection
        .request(
            AcpSchema.METHOD_SESSION_REQUEST_PERMISSION,
            new RequestPermissionRequest(sessionId, call, options),
            RequestPermissionResponse.class)
        .map(
            response ->
                response.outcome() instanceof PermissionSelected one ? one.optionId() : null)
        .orElse("");
  }

  /**
   * Asks a question of lungo's own. It is sent as a permission request, which is the only kind of
   * question that every editor supports.
   *
   * @return the index of the option picked, or -1 for {@code refusal}
   */
  int choose(String title, String details, List<String> labels, String refusal)
      throws InterruptedException {
    List<PermissionOption> options = new ArrayList<>();
    for (String label : labels) {
      options.add(
          new PermissionOption("pick-" + options.size(), label, PermissionOptionKind.ALLOW_ONCE));
    }
    List<String> ids = options.stream().map(PermissionOption::optionId).toList();
    options.add(new PermissionOption("none", refusal, PermissionOptionKind.REJECT_ONCE));
    List<ToolCallContent> content = details.isEmpty() ? List.of() : List.of(content(details));
    ToolCallUpdate question =
        new ToolCallUpdate(
            Ids.next(), title, ToolKind.OTHER, ToolCallStatus.PENDING, content, null, null, null);
    open(question);
    int picked = -1;
    try {
      picked = ids.indexOf(ask(question, options));
      return picked;
    } finally {
      update(
          question.toolCallId(),
          picked < 0 ? ToolCallStatus.FAILED : ToolCallStatus.COMPLETED,
          content);
    }
  }

  static TextContent text(String text) {
    return new TextContent(null, text, null, null);
  }

  static ToolCallContent content(String markdown) {
    return new ToolCallContentBlock(null, text(markdown));
  }
}
