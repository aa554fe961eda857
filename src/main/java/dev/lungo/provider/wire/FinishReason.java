package dev.lungo.provider.wire;

import java.util.Locale;

/** What a finish reason means. Whether a reply has calls is decided by its calls, not by this. */
enum FinishReason {
  /** Also any reason not listed, such as {@code stop}, {@code end} or {@code tool_calls}. */
  WHOLE(""),
  LENGTH("length max_tokens max_output_tokens incomplete"),
  WINDOW("model_length model_context_window_exceeded"),
  FILTERED("content_filter sensitive safety recitation prohibited_content blocklist refusal"),
  BAD_CALL("malformed_function_call"),
  FAILED("error network_error insufficient_system_resource abort aborted failed cancelled");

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
    return WHOLE;
  }
}
