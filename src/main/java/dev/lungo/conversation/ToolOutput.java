package dev.lungo.conversation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a tool call.
 *
 * @param text what the model reads
 * @param exitCode the exit status, if the call ran a command to its end
 */
public record ToolOutput(
    Status status, String text, List<Message.Image> images, @Nullable Integer exitCode) {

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
    return new ToolOutput(status, newText, images, exitCode);
  }

  /** Appends a note for the model, starting on a new line. */
  public ToolOutput withNote(String note) {
    return withText(text + (text.isEmpty() || text.endsWith("\n") ? "" : "\n") + note);
  }
}
