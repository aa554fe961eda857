package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.WrittenCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Joins the streamed fragments of a reply's tool calls. Neither the index nor the id identifies a
 * call reliably: servers omit them, leave them empty and repeat them.
 */
final class ToolCallAssembler {
  static final int MAX_CALLS = 1000;

  /**
   * When the arguments reach this length, the observer is told, so that it can prepare for a long
   * call.
   */
  private static final int LONG_ARGUMENTS = 300;

  private final Request request;
  private final List<Call> calls = new ArrayList<>();
  private int announced;

  /**
   * A piece of a tool call. The parts that it lacks are empty.
   *
   * @param index negative if there is none
   * @param extra fields that later requests must send back with the call
   */
  record Fragment(
      int index, String id, String name, String arguments, @Nullable ObjectNode extra) {}

  ToolCallAssembler(Request request) {
    this.request = request;
  }

  void add(Fragment fragment) {
    Call call = continued(fragment);
    if (call == null) {
      if (fragment.id().isEmpty() && fragment.name().isEmpty() && fragment.arguments().isEmpty()) {
        return;
      }
      call = begin(fragment, "");
    } else if (call.namedAgain && !fragment.arguments().isBlank() && !call.isRepeatedBy(fragment)) {
      // These arguments show that the repeated name was the start of a second call.
      call = begin(fragment, call.name);
    }
    int lengthBefore = call.arguments.length();
    call.append(fragment);
    if (lengthBefore < LONG_ARGUMENTS && call.arguments.length() >= LONG_ARGUMENTS) {
      request.observer().callStarted(call.name, call.arguments.substring(0, LONG_ARGUMENTS));
    }
    while (announced < calls.size() && calls.get(announced).isComplete()) {
      request.observer().callCompleted(finished(calls.get(announced++), false));
    }
  }

  private Call begin(Fragment fragment, String name) {
    Call call = new Call(fragment.index());
    call.name = name;
    calls.add(call);
    return call;
  }

  int size() {
    return calls.size();
  }

  List<ToolCall> all(boolean cutOff) {
    List<ToolCall> all = new ArrayList<>();
    for (Call call : calls) {
      all.addAll(WrittenCalls.separated(finished(call, cutOff)));
    }
    return all;
  }

  /** The extra fields of each call. Empty if no call has any. */
  ArrayNode extras() {
    ArrayNode extras = Json.array();
    boolean any = false;
    for (Call call : calls) {
      extras.add(call.extra);
      any |= !call.extra.isEmpty();
    }
    return any ? extras : Json.array();
  }

  /** The call that a fragment continues, or null if it begins a new call. */
  private @Nullable Call continued(Fragment fragment) {
    boolean named = !fragment.name().isEmpty();
    Call latest = null;
    for (int at = calls.size() - 1; at >= 0; at--) {
      Call call = calls.get(at);
      if (fragment.index() < 0 || call.index < 0 || call.index == fragment.index()) {
        if (!fragment.id().isEmpty() && fragment.id().equals(call.givenId)) {
          return named && call.isFollowedBy(fragment) && !call.isRepeatedBy(fragment) ? null : call;
        }
        latest = latest == null ? call : latest;
      }
    }
    if (latest == null) {
      // Some servers increase the index with every fragment.
      Call last = calls.isEmpty() ? null : calls.get(calls.size() - 1);
      return named || !fragment.id().isEmpty() || last == null || last.closed ? null : last;
    } else if (!fragment.id().isEmpty() && !latest.givenId.isEmpty()) {
      return named || latest.closed ? null : latest;
    }
    return named && latest.isFollowedBy(fragment) ? null : latest;
  }

  private ToolCall finished(Call call, boolean cutOff) {
    if (call.id.isEmpty()) {
      call.id =
          call.givenId.isEmpty() || isTaken(call.givenId) ? "call_" + Ids.next() : call.givenId;
    }
    Optional<String> offered = ToolEncoding.find(request.tools(), call.name).map(ToolSpec::name);
    String arguments = call.arguments.toString();
    return WrittenCalls.repaired(
        new ToolCall(
            call.id, offered.orElse(call.name), arguments.isBlank() ? "{}" : arguments, cutOff),
        offered.isPresent());
  }

  /** Ids are made unique in the conversation, so that nothing downstream confuses two calls. */
  private boolean isTaken(String id) {
    for (Call call : calls) {
      if (call.id.equals(id)) {
        return true;
      }
    }
    for (Message message : request.messages()) {
      if (message instanceof Message.ToolResult result && result.callId().equals(id)) {
        return true;
      }
    }
    return false;
  }

  /**
   * A call that is being assembled. It tracks the nesting of braces to know when its arguments are
   * complete.
   */
  private static final class Call {
    final int index;
    final StringBuilder arguments = new StringBuilder();
    final ObjectNode extra = Json.object();
    String givenId = "";
    String id = "";
    String name = "";
    boolean closed;
    boolean namedAgain;
    private int depth;
    private boolean inString;
    private boolean escaped;

    Call(int index) {
      this.index = index;
    }

    boolean isComplete() {
      return closed && !name.isEmpty();
    }

    /** Whether a fragment that has a name is the start of another call. */
    boolean isFollowedBy(Fragment fragment) {
      return !name.isEmpty()
          && (!name.equals(fragment.name()) || (closed && !fragment.arguments().isBlank()));
    }

    /** Whether the fragment repeats the complete call, as some servers do at its end. */
    boolean isRepeatedBy(Fragment fragment) {
      return closed
          && name.equals(fragment.name())
          && fragment.arguments().contentEquals(arguments);
    }

    void append(Fragment fragment) {
      String piece = fragment.arguments();
      boolean nothingNew = closed && (piece.isBlank() || isRepeatedBy(fragment));
      namedAgain |= isComplete() && piece.isBlank() && !fragment.name().isEmpty();
      givenId = givenId.isEmpty() ? fragment.id() : givenId;
      name = name.isEmpty() ? fragment.name() : name;
      if (fragment.extra() != null) {
        extra.setAll(fragment.extra());
      }
      if (nothingNew) {
        return;
      } else if (closed && "{}".contentEquals(arguments)) {
        // Some servers send empty braces before the real arguments.
        arguments.setLength(0);
        closed = false;
      }
      arguments.append(piece);
      for (int at = 0; at < piece.length(); at++) {
        trackNesting(piece.charAt(at));
      }
    }

    private void trackNesting(char letter) {
      if (escaped) {
        escaped = false;
      } else if (letter == '"') {
        inString = !inString;
      } else if (inString) {
        escaped = letter == '\\';
      } else if (letter == '{') {
        depth++;
      } else if (letter == '}') {
        closed |= --depth == 0;
      }
    }
  }
}
