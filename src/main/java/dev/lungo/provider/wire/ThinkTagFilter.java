package dev.lungo.provider.wire;

import dev.lungo.conversation.AgentEvent;
import java.util.List;
import java.util.function.Consumer;

/**
 * Separates a reply's streamed text from what local models mix into it: reasoning in {@code
 * <think>} tags, and tool calls written as text. A tag inside code or a block quote is ordinary
 * text. The result does not depend on how the stream is split.
 */
final class ThinkTagFilter {
  static final String OPEN = "<think>";
  static final String CLOSE = "</think>";

  private static final List<String> TAGS =
      List.of(OPEN, CLOSE, LeakedCalls.WRAPPER, LeakedCalls.FUNCTION);

  private final Consumer<AgentEvent> listener;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder reasoning = new StringBuilder();
  private final StringBuilder pending = new StringBuilder();
  private MarkdownQuotes quoting = new MarkdownQuotes();
  private boolean thinking;
  private boolean ignoresLoneClose;
  private int textShown;
  private int reasoningShown;

  /**
   * The offset at which a tool call may begin, or -1. Text after it is not shown until the reply
   * ends.
   */
  private int callsStart = -1;

  ThinkTagFilter(Consumer<AgentEvent> listener) {
    this.listener = listener;
  }

  /**
   * Notes that the server sends reasoning in its own field. A closing tag without an opening tag is
   * then ordinary text.
   */
  void reasoningHasOwnField() {
    ignoresLoneClose |= !thinking;
  }

  void add(String piece) {
    pending.append(piece);
    int at = 0;
    while (at < pending.length()) {
      String tag = pending.charAt(at) == '<' && callsStart < 0 ? tagAt(at) : "";
      if (tag.length() > pending.length() - at) {
        break; // The rest of the tag may be in the next piece.
      } else if (!tag.isEmpty() && handleTag(tag)) {
        at += tag.length();
      } else {
        append(pending.charAt(at++));
      }
    }
    pending.delete(0, at);
    show(callsStart < 0 ? text.length() : callsStart);
  }

  /** Called at the end of the stream. */
  void end() {
    (thinking ? reasoning : text).append(pending);
    pending.setLength(0);
  }

  /** The text that may hold tool calls. Empty if there is none. */
  String possibleCalls() {
    return callsStart < 0 ? "" : text.substring(callsStart);
  }

  boolean isBlank() {
    return text.isEmpty();
  }

  /** The text that was inside think tags. */
  String reasoning() {
    return reasoning.toString();
  }

  /**
   * Shows the text that was held back, and returns the whole text.
   *
   * @param recovered whether the possible calls were accepted as tool calls
   * @param answer whether the reply is a final answer
   */
  String finalText(boolean recovered, boolean answer) {
    if (recovered && callsStart >= 0) {
      text.setLength(callsStart);
    } else if (answer && thinking) { // The tag was never closed, so this is ordinary text.
      text.append(OPEN).append(reasoning);
      reasoning.setLength(0);
      reasoningShown = 0;
    }
    show(text.length());
    return recovered ? text.toString().stripTrailing() : text.toString();
  }

  /**
   * The tag that starts at this offset of the pending text, even if only its beginning has arrived.
   * Empty if there is none.
   */
  private String tagAt(int at) {
    for (String tag : TAGS) {
      if (tag.startsWith(pending.substring(at, Math.min(pending.length(), at + tag.length())))) {
        return tag;
      }
    }
    return "";
  }

  /** Acts on a tag. Returns true if the tag is consumed, and false if it stays in the text. */
  private boolean handleTag(String tag) {
    if (thinking) {
      thinking = !tag.equals(CLOSE);
      return !thinking;
    } else if (tag.equals(OPEN)) {
      thinking = text.isEmpty() && reasoning.isEmpty();
      ignoresLoneClose = true;
      return thinking;
    } else if (!quoting.allowsTag()) {
      return false;
    } else if (!tag.equals(CLOSE)) {
      callsStart = text.length();
      return false;
    } else if (ignoresLoneClose && !text.isEmpty()) {
      return false;
    }
    // The chat template wrote the opening tag, so all before this was reasoning.
    reasoning.append(text);
    reasoningShown = reasoning.length();
    if (textShown > 0) {
      listener.accept(new AgentEvent.Text("\n\n"));
    }
    text.setLength(0);
    textShown = 0;
    quoting = new MarkdownQuotes();
    ignoresLoneClose = true;
    return true;
  }

  private void append(char letter) {
    if (thinking) {
      reasoning.append(letter);
    } else if (!text.isEmpty() || (letter != '\n' && letter != '\r')) {
      text.append(letter);
      quoting.follow(letter);
    }
  }

  private void show(int textEnd) {
    if (reasoningShown < reasoning.length()) {
      listener.accept(new AgentEvent.Reasoning(reasoning.substring(reasoningShown)));
      reasoningShown = reasoning.length();
    }
    if (textShown < textEnd) {
      listener.accept(new AgentEvent.Text(text.substring(textShown, textEnd)));
      textShown = textEnd;
    }
  }
}
