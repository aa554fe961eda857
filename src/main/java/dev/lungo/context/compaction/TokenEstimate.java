package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import java.util.List;

/**
 * Estimates tokens without a tokenizer. {@link WindowGauge} corrects it by what the server counts.
 */
final class TokenEstimate {
  private static final int MESSAGE = 10;
  private static final int CALL = 25;
  private static final int PICTURE = 1200;

  /** A large picture counts for more than it costs, so that a request stays within 32 MB. */
  private static final int PICTURE_CHARACTERS = 200;

  private TokenEstimate() {}

  /** Four plain characters make a token; a letter of most other scripts is one by itself. */
  static int of(String text) {
    int quarters = text.length();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter >= 0x80) {
        quarters += letter < 0x800 ? 1 : 3;
      } else if (letter < ' ' || letter == '"' || letter == '\\') {
        quarters++;
      }
    }
    return (quarters + 3) / 4;
  }

  static int of(Message message) {
    int tokens = MESSAGE + of(text(message));
    for (Message.Image image : images(message)) {
      tokens += Math.max(PICTURE, image.base64().length() / PICTURE_CHARACTERS);
    }
    if (message instanceof Message.Assistant reply) {
      tokens += reply.replay().json().length() / 4;
      for (ToolCall call : reply.calls()) {
        tokens += CALL + of(call.arguments());
      }
    }
    return tokens;
  }

  static int of(ToolSpec tool) {
    return CALL + (tool.description().length() + tool.schema().length()) / 4;
  }

  static int of(List<Message> messages) {
    return messages.stream().mapToInt(TokenEstimate::of).sum();
  }

  /**
   * The text if it has at most so many tokens; else its start and end, with {@code gap} between.
   */
  static String cut(String text, int most, String gap) {
    String shorter = text;
    long kept = text.length() / 2;
    for (int size = of(text); size > most && kept > 0; size = of(shorter)) {
      kept = kept * most / size * 15 / 16;
      int head = boundary(text, (int) kept);
      int tail = boundary(text, text.length() - (int) kept);
      shorter = text.substring(0, head) + "\n" + gap + "\n" + text.substring(tail);
    }
    return shorter;
  }

  static String text(Message message) {
    if (message instanceof Message.User user) {
      return user.text();
    }
    return message instanceof Message.ToolResult result
        ? result.text()
        : ((Message.Assistant) message).text();
  }

  static List<Message.Image> images(Message message) {
    if (message instanceof Message.User user) {
      return user.images();
    }
    return message instanceof Message.ToolResult result ? result.output().images() : List.of();
  }

  private static int boundary(String text, int at) {
    return at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at + 1 : at;
  }
}
