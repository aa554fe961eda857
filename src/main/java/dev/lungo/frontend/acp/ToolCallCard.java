package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.spec.AcpSchema.ImageContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallContent;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallContentBlock;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallDiff;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallLocation;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallStatus;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolCallUpdate;
import com.agentclientprotocol.sdk.spec.AcpSchema.ToolKind;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.ToolTraits;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows one tool call in the editor, from the request for approval to the result. */
final class ToolCallCard {
  private static final int MAX_DIFF_BYTES = 1 << 20;
  private static final int MAX_LIVE_OUTPUT = 4000;
  private static final long REDRAW_MILLIS = 100;

  private final EditorPanel editor;
  private final ToolCall call;
  private final @Nullable Effect effect;
  private final String title;
  private final String id = Ids.next(); // A model may reuse its own call ids.
  private final StringBuilder liveOutput = new StringBuilder();
  private boolean shown;
  private boolean redrawDue;

  ToolCallCard(EditorPanel editor, ToolCall call, @Nullable Effect effect, String title) {
    this.editor = editor;
    this.call = call;
    this.effect = effect;
    this.title = title;
  }

  /** Shows the call with all that it would do, and returns it for the permission request. */
  synchronized ToolCallUpdate propose(String reason) {
    List<ToolCallContent> content = new ArrayList<>(diff());
    if (effect instanceof Effect.Run run) {
      content.add(EditorPanel.content(PlainText.fenced("sh", PlainText.reveal(run.command()))));
    } else if (effect instanceof Effect.External external
        && !title.contains(external.description())) {
      content.add(
          EditorPanel.content(PlainText.fenced("", PlainText.reveal(external.description()))));
    } else if (effect instanceof Effect.Internal internal) {
      content.add(EditorPanel.content(PlainText.strip(internal.description())));
    }
    content.add(EditorPanel.content(PlainText.fenced("", "Asking because " + reason)));
    show(ToolCallStatus.PENDING, content);
    return describe(ToolCallStatus.PENDING, content);
  }

  boolean shows(Effect other) {
    return other.equals(effect);
  }

  synchronized void start() {
    show(ToolCallStatus.IN_PROGRESS, diff());
  }

  /** Each update replaces the last, so output is gathered and only its end is sent. */
  synchronized void progress(String text) {
    liveOutput.append(text);
    liveOutput.delete(0, Truncation.charStart(liveOutput, liveOutput.length() - MAX_LIVE_OUTPUT));
    if (!redrawDue) {
      redrawDue = true;
      CompletableFuture.delayedExecutor(REDRAW_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::redraw);
    }
  }

  synchronized void finish(ToolOutput output) {
    redrawDue = false;
    boolean succeeded = output.status() == ToolOutput.Status.OK;
    List<ToolCallContent> content = new ArrayList<>(succeeded ? diff() : List.of());
    boolean linked = succeeded && kind() == ToolKind.READ;
    if (content.isEmpty() && !linked && !output.text().isBlank()) {
      content.add(EditorPanel.content(PlainText.fenced("", output.text())));
    }
    if (!output.hiddenFailure().isEmpty()) {
      content.add(EditorPanel.content(output.hiddenFailure()));
    }
    for (Message.Image image : output.images()) {
      content.add(
          new ToolCallContentBlock(
              null, new ImageContent(null, image.base64(), image.mediaType(), null, null, null)));
    }
    show(output.isClean() ? ToolCallStatus.COMPLETED : ToolCallStatus.FAILED, content);
  }

  private synchronized void redraw() {
    if (redrawDue) {
      redrawDue = false;
      show(
          ToolCallStatus.IN_PROGRESS,
          List.of(EditorPanel.content(PlainText.fenced("", liveOutput.toString()))));
    }
  }

  private void show(ToolCallStatus status, List<ToolCallContent> content) {
    if (shown) {
      editor.update(id, status, content);
    } else {
      shown = true;
      editor.open(describe(status, content));
    }
  }

  private ToolCallUpdate describe(ToolCallStatus status, List<ToolCallContent> content) {
    return new ToolCallUpdate(id, title, kind(), status, content, locations(), null, null);
  }

  private ToolKind kind() {
    return switch (ToolTraits.of(call.name()).kind()) {
      case READ -> ToolKind.READ;
      case SEARCH -> ToolKind.SEARCH;
      case EDIT -> ToolKind.EDIT;
      case EXECUTE -> ToolKind.EXECUTE;
      case FETCH -> ToolKind.FETCH;
      case PLAN -> ToolKind.THINK;
      case SWITCH_MODE -> ToolKind.SWITCH_MODE;
      case OTHER -> effect instanceof Effect.Edit ? ToolKind.EDIT : ToolKind.OTHER;
    };
  }

  private List<ToolCallLocation> locations() {
    if (effect instanceof Effect.Edit edit) {
      return List.of(new ToolCallLocation(edit.path().toString(), firstChangedLine(edit)));
    }
    return effect instanceof Effect.Read read
        ? List.of(new ToolCallLocation(read.path().toString(), null))
        : List.of();
  }

  private static int firstChangedLine(Effect.Edit edit) {
    byte[] after = edit.after();
    int same = edit.before() == null ? 0 : Arrays.mismatch(edit.before(), after);
    int line = 1;
    for (int at = 0; at < same; at++) {
      line += after[at] == '\n' ? 1 : 0;
    }
    return line;
  }

  private List<ToolCallContent> diff() {
    if (!(effect instanceof Effect.Edit edit) || edit.charset() == null) {
      return List.of();
    }
    byte[] before = edit.before();
    if (edit.after().length > MAX_DIFF_BYTES
        || (before != null && before.length > MAX_DIFF_BYTES)) {
      return List.of(EditorPanel.content(PlainText.fenced("diff", LineDiff.of(edit).unified())));
    }
    Charset charset = edit.charset();
    return List.of(
        new ToolCallDiff(
            null,
            edit.path().toString(),
            before == null ? null : new String(before, charset),
            new String(edit.after(), charset)));
  }
}
