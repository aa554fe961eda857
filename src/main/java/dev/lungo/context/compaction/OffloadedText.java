package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;

/** Moves text out of the conversation into files that the model can read, in later runs too. */
final class OffloadedText {
  /** The approximate tokens in a message that holds only a reference to a file. */
  static final int REFERENCE_TOKENS = 60;

  private static final String MOVED = "Old output";

  private final Path folder;

  OffloadedText(Path folder) {
    this.folder = folder;
  }

  /** Whether a message is output, such as a result or an attached file, long enough to move. */
  static boolean isWorthMoving(Message message) {
    boolean output =
        message instanceof Message.ToolResult
            || (message instanceof Message.User user
                && !user.typed()
                && !PreservedFacts.isCompactionNote(user));
    return output && TokenEstimate.of(message) > 2 * REFERENCE_TOKENS;
  }

  static boolean wasMoved(Message message) {
    return message.text().contains("\n[" + MOVED + ": read_file ");
  }

  /**
   * Replaces the message's text with its first line and a reference to a file that holds all of it.
   */
  Message move(Message message) {
    String text = message.text();
    String gone = message.images().isEmpty() ? "" : " [Picture dropped.]";
    return with(message, PlainText.line(text, 60) + "\n" + save(MOVED, text) + gone, List.of());
  }

  /**
   * Cuts the message's text to {@code max} tokens, with a reference to a file in place of the
   * middle.
   */
  Message clip(Message message, int max) {
    String text = message.text();
    if (TokenEstimate.of(text) <= max) {
      return message;
    }
    String gap = save("Too long for the window, so cut here. All of it", text);
    return with(message, TokenEstimate.cut(text, max, gap), message.images());
  }

  /** Saves a text, and says where {@code what} now is. The same text is saved once. */
  String save(String what, String text) {
    CRC32 sum = new CRC32();
    sum.update(text.getBytes(StandardCharsets.UTF_8));
    Path file = folder.resolve(Long.toString(sum.getValue() << 31 ^ text.hashCode() >>> 1, 36));
    try {
      if (!Files.exists(file)) {
        PrivateFiles.write(file, text);
      }
      return "[" + what + ": read_file " + file + "]";
    } catch (IOException unwritable) {
      return "[" + what + " could not be kept. Get it anew if you need it.]";
    }
  }

  private static Message with(Message message, String text, List<Message.Image> images) {
    if (message instanceof Message.ToolResult result) {
      ToolOutput old = result.output();
      return new Message.ToolResult(
          result.callId(),
          result.tool(),
          new ToolOutput(old.status(), text, images, old.exitCode()));
    }
    return new Message.User(text, images, ((Message.User) message).typed());
  }
}
