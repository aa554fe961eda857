package dev.lungo.provider.wire;

import dev.lungo.conversation.AgentEvent;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Separates a reply's streamed text from what local models mix into it: reasoning in {@code
 * <think>} tags, and tool calls written as text. A tag inside code or a block quote is ordinary
 * text. The result does not depend on how the stream is split.
 */
final class ThinkTagFilter {
  static final String OPEN = "<think>";
  static final String CLOSE = "</think>";

  /**
   * The think tags, and then the beginnings of the usual notations for a tool call. Those only hold
   * text back from the screen: {@link LeakedCalls} judges it when the reply has ended.
   */
  private static final List<String> TAGS =
      List.of(
          OPEN,
          CLOSE,
          "<tool_call",
          "<function",
          "<invoke",
          "<minimax:",
          "<seed:tool",
          "<start_function",
          "<|",
          "<｜",
          "[TOOL_",
          "{\"name\"");

  /** Holds the pattern, so that it is compiled only for a reply that begins with a tag. */
  private static final class OtherTags {
    /** Other models' reasoning or special tokens, with no answer after them. */
    static final Pattern NO_ANSWER =
        Pattern.compile(
            "(?s)(?:<(thinking|thought|reasoning|seed:think)>(?! )(?!.*</\\1>\\s*+\\S)"
                + "|\\[THINK](?!.*\\[/THINK]\\s*+\\S)|◁think▷(?!.*◁/think▷\\s*+\\S)"
                + "|<\\|channel>thought(?!.*<channel\\|>\\s*+\\S)"
                + "|<\\|channel\\|>analysis(?!.*<\\|channel\\|>final)).*"
                + "|(?:(?:<[|｜][^<>]++>|</s>|<end_of_turn>|</tool_call>)\\s*+){1,20}");
  }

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
      String tag = callsStart < 0 && "<[{".indexOf(pending.charAt(at)) >= 0 ? tagAt(at) : "";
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

  /** The text outside think tags so far. */
  String text() {
    return text.toString();
  }

  /** The text that was inside think tags. */
  String reasoning() {
    return reasoning.toString();
  }

  /** Drops the tool calls that begin at {@code start}, and returns the text before them. */
  String textBefore(int start) {
    text.setLength(start);
    show(start);
    return text.toString().stripTrailing();
  }

  /**
   * Shows the text that was held back, and returns the whole text. It is empty if the reply holds
   * only reasoning.
   *
   * @param answer whether the reply is a final answer
   */
  String finalText(boolean answer) {
    if (answer && thinking && reasoning.indexOf(" ") == 0) { // A sentence about the tag.
      text.append(OPEN).append(reasoning);
      reasoning.setLength(0);
      reasoningShown = 0;
    }
    show(text.length());
    String all = text.toString();
    boolean tagged = !all.isBlank() && "<[◁".indexOf(all.strip().charAt(0)) >= 0;
    return answer && tagged && OtherTags.NO_ANSWER.matcher(all.strip()).matches() ? "" : all;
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
