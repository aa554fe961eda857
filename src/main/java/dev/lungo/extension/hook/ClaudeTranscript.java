package dev.lungo.extension.hook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.history.session.Sessions;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A copy of a conversation in the shape of Claude Code's transcripts, a message on each line. Hooks
 * written for it read that file to learn what was said and which tools ran.
 */
final class ClaudeTranscript {
  private List<Message> written = List.of();

  /** Brings the copy of the turn's conversation up to date, and returns its path. */
  static String of(Turn turn, Sessions sessions) throws IOException {
    String name = (sessions.id() + " " + turn.agent()).strip().replaceAll("\\W", "-");
    Path file = sessions.outputs().resolve(name + ".jsonl");
    turn.transcript().state(ClaudeTranscript.class, ClaudeTranscript::new).write(file, turn);
    return file.toString();
  }

  private synchronized void write(Path file, Turn turn) throws IOException {
    List<Message> messages = turn.transcript().messages();
    if (!messages.equals(written) || !file.toFile().isFile()) {
      StringBuilder lines = new StringBuilder();
      messages.forEach(message -> lines.append(Json.write(line(message))).append('\n'));
      PrivateFiles.write(file, lines.toString());
      written = messages;
    }
  }

  private static ObjectNode line(Message message) {
    String role = message instanceof Message.Assistant ? "assistant" : "user";
    ObjectNode line = Json.object().put("type", role);
    ObjectNode body = line.putObject("message").put("role", role);
    if (message instanceof Message.User user) {
      line.put("isMeta", !user.typed());
      body.put("content", user.text());
    } else if (message instanceof Message.ToolResult result) {
      body.putArray("content")
          .addObject()
          .put("type", "tool_result")
          .put("tool_use_id", result.callId())
          .put("content", result.text())
          .put("is_error", result.output().status() != ToolOutput.Status.OK);
    } else if (message instanceof Message.Assistant reply) {
      ArrayNode content = body.putArray("content");
      if (!reply.text().isEmpty()) {
        content.addObject().put("type", "text").put("text", reply.text());
      }
      reply.calls().forEach(call -> content.add(use(call)));
    }
    return line;
  }

  private static ObjectNode use(ToolCall call) {
    ObjectNode arguments = LenientJson.object(call.arguments());
    return Json.object()
        .put("type", "tool_use")
        .put("id", call.id())
        .put("name", ClaudeToolInput.name(call.name()))
        .set("input", ClaudeToolInput.toTheirs(call.name(), arguments, Path::of));
  }
}
