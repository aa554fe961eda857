package dev.lungo.conversation;

import java.util.List;

/** One message of a conversation, in a form that belongs to no provider. */
public sealed interface Message {
  String text();

  default List<Image> images() {
    return List.of();
  }

  /**
   * A message in the user's role.
   *
   * @param typed whether a person wrote it; false for what lungo adds, such as a reminder or a
   *     summary
   */
  record User(String text, List<Image> images, boolean typed) implements Message {
    public User {
      images = List.copyOf(images);
    }

    public static User of(String text) {
      return new User(text, List.of(), true);
    }

    public static User note(String text) {
      return new User(text, List.of(), false);
    }
  }

  /** One reply of the model. */
  record Assistant(String text, List<ToolCall> calls, Replay replay, Usage usage)
      implements Message {
    public Assistant {
      calls = List.copyOf(calls);
    }

    public Assistant(String text, List<ToolCall> calls) {
      this(text, calls, Replay.NONE, Usage.NONE);
    }
  }

  /** The answer to one {@link ToolCall}. */
  record ToolResult(String callId, String tool, ToolOutput output) implements Message {
    @Override
    public String text() {
      return output.text();
    }

    @Override
    public List<Image> images() {
      return output.images();
    }
  }

  /** An image, for a model that accepts them. */
  record Image(String mediaType, String base64) {}

  /**
   * Data that a provider needs sent back with its own reply, such as reasoning and signatures.
   *
   * @param origin the endpoint and model that wrote it; {@code json} must not be sent to any other
   */
  record Replay(String origin, String json) {
    public static final Replay NONE = new Replay("", "");
  }
}
