package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.model.Request;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
import java.util.Formatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Builds the table of {@code /context}, which shows what fills the context window. */
final class ContextBreakdown {
  private ContextBreakdown() {}

  static String of(Request request, WindowGauge gauge, int window) {
    Map<String, Integer> parts = new LinkedHashMap<>();
    parts.put(
        "system prompt and instructions", (int) TokenEstimate.ofLength(request.system().length()));
    request
        .tools()
        .forEach(tool -> parts.merge("tool descriptions", TokenEstimate.of(tool), Integer::sum));
    for (Message message : request.messages()) {
      parts.merge(kind(message), TokenEstimate.of(message), Integer::sum);
    }
    int used = gauge.size(request);
    parts.put("free", Math.max(0, window - used));

    Formatter out = new Formatter(Locale.ROOT);
    out.format(
        "About %,d of %,d tokens.\n", gauge.toServerTokens(used), gauge.toServerTokens(window));
    parts.forEach(
        (kind, size) ->
            out.format(
                "  %-32s %,9d %3.0f%%\n", kind, gauge.toServerTokens(size), 100.0 * size / window));
    return out.format("Compaction begins at %.0f%%.", 100 * WindowGauge.FULL).toString();
  }

  private static String kind(Message message) {
    if (message instanceof Message.User user) {
      return user.typed()
          ? "your messages"
          : PreservedFacts.isCompactionNote(user) ? "summary" : "attachments and notes";
    }
    return message instanceof Message.ToolResult result
        ? "results of " + PlainText.line(result.tool(), 21)
        : "replies and calls";
  }
}
