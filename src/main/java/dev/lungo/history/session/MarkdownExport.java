package dev.lungo.history.session;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.IndirectCall;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Renders a session for people to read, compacted turns included. The text is safe to print. */
public final class MarkdownExport {
  private static final int WIDTH = 120;

  private MarkdownExport() {}

  /** Everything that was said, called and returned. */
  public static String markdown(SavedSession saved) throws IOException {
    String head = "# %s\n\nSession `%s` in `%s`.\n\n";
    return head.formatted(saved.title(), saved.id(), saved.workspace())
        + render(saved, MarkdownExport::inFull);
  }

  /** What was said, with a line for each call and each failure. */
  public static String brief(SavedSession saved) throws IOException {
    return saved.line() + "\n" + render(saved, MarkdownExport::inBrief);
  }

  private static String render(SavedSession saved, Function<Message, String> style)
      throws IOException {
    List<String> parts =
        ActiveRecords.of(saved.file(), record -> MessageCodec.decode(record).map(style));
    return PlainText.strip(String.join("", parts)).stripTrailing() + "\n";
  }

  private static String inFull(Message message) {
    StringBuilder text = new StringBuilder();
    if (message instanceof Message.User user) {
      text.append(user.typed() ? "## User\n\n" + user.text() + "\n\n" : "Note from lungo:\n\n");
      text.append(user.typed() ? "" : fenced(user.text()));
      text.append("(picture)\n\n".repeat(user.images().size()));
    } else if (message instanceof Message.Assistant reply) {
      text.append(reply.text().isBlank() ? "" : "## Assistant\n\n" + reply.text() + "\n\n");
      for (ToolCall call : IndirectCall.unwrapped(reply)) {
        text.append("Call of `" + call.name() + "`:\n\n").append(fenced(call.arguments()));
      }
    } else if (message instanceof Message.ToolResult result) {
      text.append("Result of `" + result.tool() + "` (" + status(result) + "):\n\n");
      text.append(fenced(result.text()));
    }
    return text.toString();
  }

  private static String inBrief(Message message) {
    StringBuilder text = new StringBuilder();
    if (message instanceof Message.User user && user.typed()) {
      text.append("\n> ").append(user.text().strip().replace("\n", "\n> ")).append('\n');
    } else if (message instanceof Message.Assistant reply) {
      text.append(reply.text().isBlank() ? "" : reply.text().strip() + "\n");
      for (ToolCall call : IndirectCall.unwrapped(reply)) {
        text.append("  " + PlainText.line(call.name() + " " + call.arguments(), WIDTH) + "\n");
      }
    } else if (message instanceof Message.ToolResult result
        && result.output().status() != ToolOutput.Status.OK) {
      text.append("    " + status(result) + ": " + PlainText.line(result.text(), WIDTH) + "\n");
    }
    return text.toString();
  }

  private static String status(Message.ToolResult result) {
    return result.output().status().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static String fenced(String text) {
    return PlainText.fenced("", text) + "\n\n";
  }
}
