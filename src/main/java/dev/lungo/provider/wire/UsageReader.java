package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Request;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.TokenEstimate;
import org.jspecify.annotations.Nullable;

/** Reads the usage that a server reports, and estimates what it does not. */
final class UsageReader {

  private UsageReader() {}

  /** {@code written} is how many characters the reply has. */
  static Usage usage(JsonNode report, Request request, long written) {
    long input = LenientJson.number(report, "prompt_tokens", "input_tokens");
    long output = LenientJson.number(report, "completion_tokens", "output_tokens");
    if (input > 0) { // xAI and Gemini count reasoning only in the total.
      output = Math.max(output, LenientJson.number(report, "total_tokens") - input);
    }
    long cached =
        LenientJson.number(
            report,
            "prompt_tokens_details/cached_tokens",
            "prompt_cache_hit_tokens",
            "cached_tokens",
            "input_tokens_details/cached_tokens");
    input = input > 0 ? input : TokenEstimate.ofLength(characters(request));
    output = output > 0 ? output : TokenEstimate.ofLengthRoundedUp(written);
    return new Usage(input, output, Math.min(cached, input), cost(report));
  }

  /** The text of a request, without images and reasoning. */
  static long characters(Request request) {
    long count = request.system().length();
    for (ToolSpec tool : request.tools()) {
      count += tool.name().length() + tool.description().length() + tool.schema().length();
    }
    for (Message message : request.messages()) {
      count += message.text().length();
      if (message instanceof Message.Assistant reply) {
        for (ToolCall call : reply.calls()) {
          count += call.arguments().length();
        }
      }
    }
    return count;
  }

  /**
   * Adds the upstream provider's charge, which OpenRouter reports separately when the user brings
   * their own key.
   */
  private static @Nullable Double cost(JsonNode report) {
    JsonNode upstream = report.path("cost_details").path("upstream_inference_cost");
    double cost =
        report.path("cost").asDouble()
            + (report.path("is_byok").asBoolean() ? upstream.asDouble() : 0);
    return report.path("cost").isNumber() && cost >= 0 && Double.isFinite(cost) ? cost : null;
  }
}
