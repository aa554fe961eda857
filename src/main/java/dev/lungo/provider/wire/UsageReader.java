package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Request;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.TokenEstimate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Reads the usage that a server reports, and estimates what it does not. */
final class UsageReader {

  private UsageReader() {}

  static Usage usage(JsonNode report, Request request, ReplyProgress progress) {
    long input = LenientJson.number(report, "prompt_tokens", "input_tokens");
    long output = LenientJson.number(report, "completion_tokens", "output_tokens");
    long cached =
        LenientJson.number(
            report,
            "prompt_tokens_details/cached_tokens",
            "prompt_cache_hit_tokens",
            "cached_tokens",
            "input_tokens_details/cached_tokens",
            "cache_read_input_tokens");
    long written =
        LenientJson.number(
            report,
            "prompt_tokens_details/cache_write_tokens",
            "prompt_tokens_details/cache_creation_input_tokens",
            "input_tokens_details/cache_write_tokens",
            "cache_creation_input_tokens");
    if (!report.has("prompt_tokens") && !report.has("input_tokens_details")) {
      input += cached + written; // The Messages format counts these apart from the input.
    }
    if (input > 0) { // xAI and Gemini count reasoning only in the total.
      output = Math.max(output, LenientJson.number(report, "total_tokens") - input);
    }
    input = input > 0 ? input : sum(request, TokenEstimate::of);
    output = output > 0 ? output : progress.tokens();
    cached = Math.min(cached, input);
    return new Usage(input, output, cached, Math.min(written, input - cached), cost(report));
  }

  static long characters(Request request) {
    return sum(request, String::length);
  }

  /** Measures the text of a request, without images and reasoning. */
  private static long sum(Request request, ToIntFunction<String> size) {
    long total = size.applyAsInt(request.system());
    for (ToolSpec tool : request.tools()) {
      total += size.applyAsInt(tool.name());
      total += size.applyAsInt(tool.description());
      total += size.applyAsInt(tool.schema());
    }
    for (Message message : request.messages()) {
      total += size.applyAsInt(message.text());
      if (message instanceof Message.Assistant reply) {
        for (ToolCall call : reply.calls()) {
          total += size.applyAsInt(call.arguments());
        }
      }
    }
    return total;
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
