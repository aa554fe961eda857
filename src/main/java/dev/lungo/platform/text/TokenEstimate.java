package dev.lungo.platform.text;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import java.util.List;

/**
 * Estimates how many tokens a model will count, without a tokenizer. Every model has its own
 * tokenizer, so callers prefer the server's count whenever they have one.
 */
public final class TokenEstimate {
  private static final int CHARS_PER_TOKEN = 4;
  private static final int MESSAGE_OVERHEAD = 10;
  private static final int TOOL_OVERHEAD = 25;
  private static final int MIN_IMAGE_TOKENS = 1200;

  /** A large image is counted as more than it costs, so that a request stays within 32 MB. */
  private static final int IMAGE_CHARS_PER_TOKEN = 200;

  private TokenEstimate() {}

  /** The tokens in ASCII text of this length, rounded down. */
  public static long ofLength(long characters) {
    return characters / CHARS_PER_TOKEN;
  }

  /** The tokens in ASCII text of this length, rounded up, so that only empty text has none. */
  public static long ofLengthRoundedUp(long characters) {
    return ofLength(characters + CHARS_PER_TOKEN - 1);
  }

  /** How many ASCII characters fit in this many tokens. */
  public static int toLength(int tokens) {
    return tokens * CHARS_PER_TOKEN;
  }

  /**
   * The tokens in any text. Characters that JSON escapes count double, and so do scripts such as
   * Greek and Cyrillic. In scripts such as Chinese, each character is a token.
   */
  public static int of(String text) {
    long weighted = text.length();
    for (int at = 0; at < text.length(); at++) {
      char letter = text.charAt(at);
      if (letter >= 0x800) {
        weighted += CHARS_PER_TOKEN - 1;
      } else if (letter >= 0x80 || letter < ' ' || letter == '"' || letter == '\\') {
        weighted++;
      }
    }
    return (int) ofLengthRoundedUp(weighted);
  }

  public static int of(Message message) {
    int tokens = MESSAGE_OVERHEAD + of(message.text());
    for (Message.Image image : message.images()) {
      tokens += Math.max(MIN_IMAGE_TOKENS, image.base64().length() / IMAGE_CHARS_PER_TOKEN);
    }
    if (message instanceof Message.Assistant reply) {
      tokens += (int) ofLength(reply.replay().json().length());
      for (ToolCall call : reply.calls()) {
        tokens += TOOL_OVERHEAD + of(call.arguments());
      }
    }
    return tokens;
  }

  public static int of(List<Message> messages) {
    return messages.stream().mapToInt(TokenEstimate::of).sum();
  }

  public static int of(ToolSpec tool) {
    return TOOL_OVERHEAD + (int) ofLength(tool.description().length() + tool.schema().length());
  }

  /**
   * Shortens text to at most {@code maxTokens} by replacing its middle with a line that holds
   * {@code gap}. That line stays even if it does not fit by itself.
   */
  public static String cut(String text, int maxTokens, String gap) {
    String shorter = text;
    long each = text.length() / 2;
    for (int size = of(text); size > maxTokens && each > 0; size = of(shorter)) {
      each = each * maxTokens / size * 15 / 16;
      shorter = Truncation.withoutMiddle(text, (int) each, "\n" + gap + "\n");
    }
    return shorter;
  }
}
