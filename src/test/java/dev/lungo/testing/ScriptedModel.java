package dev.lungo.testing;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A model that plays a list of replies, then says "Done.", and remembers what it was sent. */
public final class ScriptedModel implements Model {
  private static final AtomicInteger IDS = new AtomicInteger();

  private final Queue<Step> script;
  private final List<Request> requests = new CopyOnWriteArrayList<>();

  /** One reply. A lambda can look at the request, touch the disk or fail. */
  public interface Step {
    Message.Assistant reply(Request request) throws Exception;
  }

  public ScriptedModel(Step... steps) {
    script = new ConcurrentLinkedQueue<>(List.of(steps));
  }

  public ScriptedModel then(Step... steps) {
    script.addAll(List.of(steps));
    return this;
  }

  public static Step says(String text) {
    return request -> new Message.Assistant(text, List.of());
  }

  /** One call, whose arguments are given as name, value, name, value. */
  public static Step call(String tool, Object... arguments) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int at = 0; at < arguments.length; at += 2) {
      map.put(arguments[at], arguments[at + 1]);
    }
    return request -> rawCall(tool, new ObjectMapper().writeValueAsString(map)).reply(request);
  }

  public static Step rawCall(String tool, String json) {
    return request ->
        new Message.Assistant(
            "", List.of(new ToolCall("call_" + IDS.incrementAndGet(), tool, json)));
  }

  /** Several calls in one reply. */
  public static Step calls(Step... steps) {
    return request -> {
      List<ToolCall> all = new ArrayList<>();
      for (Step step : steps) {
        all.addAll(step.reply(request).calls());
      }
      return new Message.Assistant("", all);
    };
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    requests.add(request);
    request.observer().sent();
    Message.Assistant reply;
    try {
      reply = Objects.requireNonNullElse(script.poll(), says("Done.")).reply(request);
    } catch (ModelException | InterruptedException | RuntimeException failure) {
      throw failure;
    } catch (Exception failure) {
      throw new AssertionError(failure);
    }
    if (!reply.text().isEmpty()) {
      turn.emit(new AgentEvent.Text(reply.text()));
    }
    return reply;
  }

  @Override
  public String name() {
    return "scripted";
  }

  public List<Request> requests() {
    return requests;
  }

  public Request lastRequest() {
    return requests.get(requests.size() - 1);
  }

  /** The text of each tool result in the last request. */
  public List<String> toolResults() {
    return lastRequest().messages().stream()
        .filter(Message.ToolResult.class::isInstance)
        .map(message -> ((Message.ToolResult) message).text())
        .toList();
  }

  public String lastToolResult() {
    List<String> results = toolResults();
    return results.get(results.size() - 1);
  }

  /** The text of each message in the user's role in the last request. */
  public List<String> userTexts() {
    return lastRequest().messages().stream()
        .filter(Message.User.class::isInstance)
        .map(message -> ((Message.User) message).text())
        .toList();
  }
}
