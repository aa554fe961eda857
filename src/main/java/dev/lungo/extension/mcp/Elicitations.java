package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Question;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who answers a server's request for input: a hook, the user or nobody. */
final class Elicitations {
  private final Supplier<Question.@Nullable Asker> user;

  /** The questions of two forms must not be mixed. */
  private final ReentrantLock oneForm = new ReentrantLock();

  private volatile Mcp.ElicitationListener hooks = new Mcp.ElicitationListener() {};

  /** {@code user} gives null while nobody can be asked. */
  Elicitations(Supplier<Question.@Nullable Asker> user) {
    this.user = user;
  }

  void listen(Mcp.ElicitationListener listener) {
    hooks = listener;
  }

  JsonNode answer(String server, JsonNode request, Turn turn) throws InterruptedException {
    oneForm.lockInterruptibly();
    try {
      Optional<ObjectNode> given = hooks.beforeAsking(server, request, turn);
      return given.isPresent() ? given.get() : askUser(server, request, turn);
    } finally {
      oneForm.unlock();
    }
  }

  private ObjectNode askUser(String server, JsonNode request, Turn turn)
      throws InterruptedException {
    Question.Asker asker = user.get();
    String name = "MCP server " + PlainText.line(server, 80);
    JsonNode shown = Json.mapTexts(request.path("message"), turn::mask);
    ElicitationForm form =
        new ElicitationForm(name, shown.asText(""), request.path("requestedSchema"));
    if (asker == null
        || !request.path("mode").asText("form").equals("form")
        || !form.isSupported()) {
      turn.notice(
          name
              + " asked \""
              + PlainText.line(shown.asText(""), 200)
              + "\". It was declined, since "
              + (asker == null ? "nobody can be asked" : "lungo cannot show that kind of request")
              + ". An Elicitation hook can answer it.");
      return Caller.result("decline");
    }
    hooks.asking(name + " needs your input", turn);
    ObjectNode result = turn.cancellation().interruptibly(() -> form.fill(asker));
    turn.cancellation().check();
    if (result.path("action").asText().equals("cancel")) {
      turn.notice(name + " got no answer.");
    }
    return hooks.beforeSending(server, result, turn);
  }
}
