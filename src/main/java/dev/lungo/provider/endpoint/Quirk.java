package dev.lungo.provider.endpoint;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A way in which an endpoint differs from plain Chat Completions. A preset or a profile may name
 * it. Most are also learned from the text of a server's error, and are tried in this order.
 */
public enum Quirk {
  /** Ask through the Responses API. */
  RESPONSES(
      "v1/responses|responses (api|endpoint)|not a chat model|operation_?not_?supported"
          + "|requested operation is unsupported"),
  /** Ask through Anthropic's Messages API. */
  MESSAGES,
  /** Ask only through Chat Completions. */
  CHAT_ONLY,
  /** In the Messages API, thinking takes a number of tokens and not an effort. */
  THINKING_BUDGET("adaptive.{0,60}(not supported|does not match)|not support.{0,20}adaptive"),
  /** In the Messages API, do not ask for a call's arguments to be streamed. */
  NO_EAGER_INPUT("eager_input"),
  /** In the Responses API, ask for no summary of the reasoning. */
  NO_SUMMARY("reasoning.summar"),
  /** Never put {@code cache_control} on a message. */
  NO_CACHE_BREAKPOINTS(
      "cache.?control|content.{0,12}((must|should) be|is not|expected)( a| valid)* string"),
  /** Switch reasoning off, because the model takes tools only then. */
  EFFORT_NONE("reasoning_effort to .?none"),
  /** Every assistant message must have {@code reasoning_content}, if only an empty one. */
  REASONING_ALWAYS(
      "reasoning_content.{0,60}(must be passed|is missing)|missing .?reasoning_content"),
  /** Reasoning must not be sent back. */
  NO_REPLAY("reasoning_(content|details|text)|messages.{0,60}\\breasoning\\b"),
  /** A call that another model made needs a stand-in for Google's thought signature. */
  SIGNED_CALLS("thought.?signature"),
  /** Call ids must be nine letters or digits. */
  SHORT_IDS(
      "length of 9|tool.call.id.{0,60}(invalid|must be|too long)|invalid.{0,40}tool.call.{0,9}id"),
  /** A user message may only follow an assistant message. */
  ALTERNATING_ROLES("unexpected role .?user|must alternate|successive user"),
  /** Instructions take the role {@code developer}. */
  DEVELOPER_ROLE("does not support .?system|use .?developer"),
  /** Instructions go into the first user message. */
  NO_SYSTEM_ROLE(
      "(system|developer).{0,30}not (supported|enabled)|not support .?(system|developer)"),
  /** The model does not accept images. */
  NO_IMAGES(
      "(not|n't) support.{0,30}(image|vision|multi.?modal)|image.{0,30}(not|only) supported"
          + "|support image input|unknown variant .?image_url|content.{0,20}type.{0,40}image_url"
          + "|not a (multi.?modal|vision)|content.{0,9} must be a string"),
  /** A reply of calls alone has the content {@code ""}, not {@code null}. */
  EMPTY_CONTENT(
      "content.{0,80}(null|none|required|missing|string)|(null|missing|invalid).{0,40}content"),
  /** Schemas must do without {@code additionalProperties} and {@code const}. */
  PLAIN_SCHEMAS("additional_?properties|\\bconst\\b"),
  /** At most 128 tools. */
  FEW_TOOLS("(tools|functions).{0,80}\\b128\\b|\\b128 (tools|functions)"),
  /** Prefer {@code max_completion_tokens} to {@code max_tokens}. */
  MAX_COMPLETION_TOKENS,
  /** Send {@code prompt_cache_key}, so that a session's requests reach one cache. */
  CACHE_KEY,
  /** Send {@code session_id}, and {@code cache_control} for Claude. */
  CACHE_MARKERS,
  /** Put {@code cache_control} on the instructions and the latest messages, as for Claude. */
  CACHE_BREAKPOINTS,
  /** Send xAI's header that routes a conversation's requests to one cache. */
  CACHE_HEADER,
  /** Read the model's temperature and {@code top_p} from Ollama, and send them. */
  OLLAMA_SAMPLING,
  /** A stream may end without a finish reason and still be complete. */
  NO_FINISH_REASON,
  /** An empty stream means that the request did not fit the window. */
  EMPTY_MEANS_OVERFLOW,
  /** {@code insufficient_quota} is a limit for the minute, not an empty balance. */
  QUOTA_MEANS_RATE;

  private final String errorPattern;

  Quirk() {
    this("");
  }

  Quirk(String errorPattern) {
    this.errorPattern = errorPattern;
  }

  /** Its name in a profile, such as {@code short-ids}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static Optional<Quirk> labelled(String label) {
    return Stream.of(values()).filter(quirk -> quirk.label().equalsIgnoreCase(label)).findFirst();
  }

  /** Whether a server's error text, in lower case, points to this quirk. */
  public boolean explains(String errorText) {
    return !errorPattern.isEmpty() && Pattern.compile(errorPattern).matcher(errorText).find();
  }
}
