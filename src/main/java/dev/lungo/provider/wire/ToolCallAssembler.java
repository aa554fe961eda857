package dev.lungo.provider.wire;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts a reply's tool calls together from their fragments. Neither index nor id can be trusted
 * alone: servers leave them out, leave them empty and repeat them.
 */
final class ToolCallAssembler {
  static final int MOST = 1000;

  /** So many characters of arguments mark a call as long enough to get ready for. */
  private static final int OPENING = 300;

  private final Request request;
  private final List<Call> calls = new ArrayList<>();
  private int announced;

  /**
   * A piece of a call, whose unknown parts are empty.
   *
   * @param index negative if there is none
   * @param extra fields that must go back with the call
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
      call = begin(fragment, call.name); // Only now is it clear that the name began another call.
    }
    int had = call.arguments.length();
    call.take(fragment);
    if (had < OPENING && call.arguments.length() >= OPENING) {
      request.observer().callBegun(call.name, call.arguments.substring(0, OPENING));
    }
    while (announced < calls.size() && calls.get(announced).isWhole()) {
      request.observer().wholeCall(finished(calls.get(announced++), false));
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
      all.add(finished(call, cutOff));
    }
    return all;
  }

  /** The extra fields of each call; empty if none has any. */
  ArrayNode extras() {
    ArrayNode extras = Json.array();
    boolean any = false;
    for (Call call : calls) {
      extras.add(call.extra);
      any |= !call.extra.isEmpty();
    }
    return any ? extras : Json.array();
  }

  /** The call that a fragment belongs to; null if it begins a new one. */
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
      // Some servers count the index up with every fragment.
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
    String name =
        ToolEncoding.find(request.tools(), call.name).map(ToolSpec::name).orElse(call.name);
    String arguments = call.arguments.toString();
    return new ToolCall(call.id, name, arguments.isBlank() ? "{}" : arguments, cutOff);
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

  /** One call so far. It follows the nesting of its arguments to know when they are whole. */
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

    boolean isWhole() {
      return closed && !name.isEmpty();
    }

    /** Whether a fragment that has a name is the start of another call. */
    boolean isFollowedBy(Fragment fragment) {
      return !name.isEmpty()
          && (!name.equals(fragment.name()) || (closed && !fragment.arguments().isBlank()));
    }

    /** Some servers send the whole call once more at its end. */
    boolean isRepeatedBy(Fragment fragment) {
      return closed
          && name.equals(fragment.name())
          && fragment.arguments().contentEquals(arguments);
    }

    void take(Fragment fragment) {
      String piece = fragment.arguments();
      boolean nothingNew = closed && (piece.isBlank() || isRepeatedBy(fragment));
      namedAgain |= isWhole() && piece.isBlank() && !fragment.name().isEmpty();
      givenId = givenId.isEmpty() ? fragment.id() : givenId;
      name = name.isEmpty() ? fragment.name() : name;
      if (fragment.extra() != null) {
        extra.setAll(fragment.extra());
      }
      if (nothingNew) {
        return;
      } else if (closed && "{}".contentEquals(arguments)) { // A placeholder that some send first.
        arguments.setLength(0);
        closed = false;
      }
      arguments.append(piece);
      for (int at = 0; at < piece.length(); at++) {
        follow(piece.charAt(at));
      }
    }

    private void follow(char letter) {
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
