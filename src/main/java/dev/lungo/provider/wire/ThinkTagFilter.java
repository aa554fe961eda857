package dev.lungo.provider.wire;

import dev.lungo.conversation.AgentEvent;
import java.util.List;
import java.util.function.Consumer;

/**
 * A reply's text as it streams, sorted from what local models leak into it: reasoning in {@code
 * <think>} tags, and tool calls. A tag inside code or a quotation is only text. However the stream
 * is split, the result is the same.
 */
final class ThinkTagFilter {
  static final String OPEN = "<think>";
  static final String CLOSE = "</think>";

  private static final List<String> TAGS =
      List.of(OPEN, CLOSE, LeakedCalls.WRAPPER, LeakedCalls.FUNCTION);

  private final Consumer<AgentEvent> listener;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder thought = new StringBuilder();
  private final StringBuilder pending = new StringBuilder();
  private MarkdownQuotes quoting = new MarkdownQuotes();
  private boolean thinking;
  private boolean tagsSettled;
  private int textShown;
  private int thoughtShown;

  /** Where a call may begin. Text from there on is held back until the reply ends. */
  private int suspect = -1;

  ThinkTagFilter(Consumer<AgentEvent> listener) {
    this.listener = listener;
  }

  /** The server sends reasoning apart, so a closing tag alone is not the end of any. */
  void reasoningComesApart() {
    tagsSettled |= !thinking;
  }

  void add(String piece) {
    pending.append(piece);
    int at = 0;
    while (at < pending.length()) {
      String tag = pending.charAt(at) == '<' && suspect < 0 ? tagAt(at) : "";
      if (tag.length() > pending.length() - at) {
        break; // The rest of it may follow.
      } else if (!tag.isEmpty() && obey(tag)) {
        at += tag.length();
      } else {
        keep(pending.charAt(at++));
      }
    }
    pending.delete(0, at);
    show(suspect < 0 ? text.length() : suspect);
  }

  /** No more will come. */
  void end() {
    (thinking ? thought : text).append(pending);
    pending.setLength(0);
  }

  /** The text from where a call may begin; empty if there is no such place. */
  String suspect() {
    return suspect < 0 ? "" : text.substring(suspect);
  }

  boolean isBlank() {
    return text.isEmpty();
  }

  /** What stood in think tags. */
  String thought() {
    return thought.toString();
  }

  /**
   * Shows what was held back, and returns the whole text.
   *
   * @param recovered whether the suspect text was taken for calls
   * @param answer whether the reply is meant as a finished answer
   */
  String settle(boolean recovered, boolean answer) {
    if (recovered && suspect >= 0) {
      text.setLength(suspect);
    } else if (answer && thinking) { // Never closed, so it was no reasoning after all.
      text.append(OPEN).append(thought);
      thought.setLength(0);
      thoughtShown = 0;
    }
    show(text.length());
    return recovered ? text.toString().stripTrailing() : text.toString();
  }

  /** The tag that the pending text at this place is, or begins to be; else empty. */
  private String tagAt(int at) {
    for (String tag : TAGS) {
      if (tag.startsWith(pending.substring(at, Math.min(pending.length(), at + tag.length())))) {
        return tag;
      }
    }
    return "";
  }

  /** Returns whether the tag is used up. */
  private boolean obey(String tag) {
    if (thinking) {
      thinking = !tag.equals(CLOSE);
      return !thinking;
    } else if (tag.equals(OPEN)) {
      thinking = text.isEmpty() && thought.isEmpty();
      tagsSettled = true;
      return thinking;
    } else if (!quoting.isAtStatement()) {
      return false;
    } else if (!tag.equals(CLOSE)) {
      suspect = text.length();
      return false;
    } else if (tagsSettled && !text.isEmpty()) {
      return false;
    }
    // The chat template wrote the opening tag, so all before this was reasoning.
    thought.append(text);
    thoughtShown = thought.length();
    if (textShown > 0) {
      listener.accept(new AgentEvent.Text("\n\n"));
    }
    text.setLength(0);
    textShown = 0;
    quoting = new MarkdownQuotes();
    tagsSettled = true;
    return true;
  }

  private void keep(char letter) {
    if (thinking) {
      thought.append(letter);
    } else if (!text.isEmpty() || (letter != '\n' && letter != '\r')) {
      text.append(letter);
      quoting.follow(letter);
    }
  }

  private void show(int textEnd) {
    if (thoughtShown < thought.length()) {
      listener.accept(new AgentEvent.Reasoning(thought.substring(thoughtShown)));
      thoughtShown = thought.length();
    }
    if (textShown < textEnd) {
      listener.accept(new AgentEvent.Text(text.substring(textShown, textEnd)));
      textShown = textEnd;
    }
  }
}
