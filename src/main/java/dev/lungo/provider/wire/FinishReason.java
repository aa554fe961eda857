package dev.lungo.provider.wire;

import java.util.Locale;

/**
 * The meaning of a finish reason. It is never used to decide whether a reply has tool calls,
 * because servers report that wrongly.
 */
enum FinishReason {
  /**
   * A normal end: any reason not listed below, such as {@code stop}, {@code end} or {@code
   * tool_calls}.
   */
  NORMAL(""),
  LENGTH("length max_tokens max_output_tokens incomplete"),
  WINDOW("model_length model_context_window_exceeded"),
  FILTERED("content_filter sensitive safety recitation prohibited_content blocklist refusal"),
  BAD_CALL("malformed_function_call"),
  FAILED(
      "error network_error insufficient_system_resource abort aborted failed cancelled malformed_response");

  private final String reasons;

  FinishReason(String reasons) {
    this.reasons = " " + reasons + " ";
  }

  /** Gemini adds the detail after a colon: {@code content_filter: RECITATION}. */
  static FinishReason of(String reason) {
    for (String word : reason.toLowerCase(Locale.ROOT).split(":")) {
      for (FinishReason finish : values()) {
        if (finish.reasons.contains(" " + word.strip() + " ")) {
          return finish;
        }
      }
    }
    return NORMAL;
  }
}
