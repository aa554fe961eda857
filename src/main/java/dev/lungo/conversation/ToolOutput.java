package dev.lungo.conversation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a tool call.
 *
 * @param text what the model reads
 * @param exitCode the exit status, if the call ran a command to its end
 * @param hiddenFailure for the user: what failed although the exit status is 0, such as "exit 1 in
 *     a pipeline"; otherwise empty
 */
public record ToolOutput(
    Status status,
    String text,
    List<Message.Image> images,
    @Nullable Integer exitCode,
    String hiddenFailure) {

  /** How the call ended. */
  public enum Status {
    OK,
    FAILED,
    /** Refused by a rule, a hook or the user, or never reached. */
    NOT_RUN,
    /** Stopped part of the way through. */
    INTERRUPTED
  }

  public ToolOutput {
    images = List.copyOf(images);
  }

  public ToolOutput(
      Status status, String text, List<Message.Image> images, @Nullable Integer exitCode) {
    this(status, text, images, exitCode, "");
  }

  public ToolOutput(Status status, String text) {
    this(status, text, List.of(), null);
  }

  public static ToolOutput ok(String text) {
    return new ToolOutput(Status.OK, text);
  }

  public static ToolOutput failed(String text) {
    return new ToolOutput(Status.FAILED, text);
  }

  public static ToolOutput notRun(String reason) {
    return new ToolOutput(Status.NOT_RUN, reason);
  }

  public ToolOutput withText(String newText) {
    return new ToolOutput(status, newText, images, exitCode, hiddenFailure);
  }

  public ToolOutput withHiddenFailure(String failure) {
    return new ToolOutput(status, text, images, exitCode, failure);
  }

  /** Whether the call succeeded, and no part of its command failed. */
  public boolean isClean() {
    return status == Status.OK && hiddenFailure.isEmpty();
  }

  /** Appends a note for the model, starting on a new line. */
  public ToolOutput withNote(String note) {
    return withText(text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + note);
  }
}
