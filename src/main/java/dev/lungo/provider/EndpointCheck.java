package dev.lungo.provider;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.wire.ContextWindow;
import dev.lungo.provider.wire.EndpointSession;
import dev.lungo.provider.wire.LearnedQuirks;
import dev.lungo.provider.wire.ModelCatalog;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Checks an endpoint for {@code lungo doctor}: its key, its list of models, streaming, one tool
 * call and the context window.
 */
final class EndpointCheck {
  private static final int MAX_LISTED = 20;

  private final EndpointSession session;
  private final LearnedQuirks learned;
  private final Model model;
  private final Consumer<StatusEntry> results;
  private final Endpoint endpoint;

  EndpointCheck(
      EndpointSession session, LearnedQuirks learned, Model model, Consumer<StatusEntry> results) {
    this.session = session;
    this.learned = learned;
    this.model = model;
    this.results = results;
    this.endpoint = session.endpoint();
  }

  void run() throws InterruptedException {
    if (checkModels() && !endpoint.model().isEmpty() && checkReply()) {
      checkWindow();
    }
    if (Files.exists(learned.file())) {
      results.accept(
          StatusEntry.ok("learned", "from refusals; to forget, delete " + learned.file()));
    }
  }

  /**
   * Returns whether the other checks should run. A missing list is only a warning, because many
   * working endpoints have none.
   */
  private boolean checkModels() throws InterruptedException {
    try {
      Map<String, Integer> models = ModelCatalog.models(session.http(), session.http().lifetime());
      if (ModelCatalog.entry(models, endpoint.model()).isPresent()) {
        results.accept(
            StatusEntry.ok(
                "models", endpoint.model() + " is among the " + models.size() + " listed"));
      } else {
        List<String> some = models.keySet().stream().sorted().limit(MAX_LISTED).toList();
        String lacking = endpoint.model().isEmpty() ? "" : endpoint.model() + " is not listed. ";
        results.accept(
            StatusEntry.warning(
                "models",
                lacking
                    + "The endpoint offers: "
                    + String.join(", ", some)
                    + (models.size() > some.size()
                        ? " and more."
                        : some.isEmpty() ? "none." : ".")));
      }
      return true;
    } catch (RequestFailure failure) {
      boolean cannotConnect =
          failure.kind == RequestFailure.Kind.UNREACHABLE
              || (failure.kind == RequestFailure.Kind.PERMANENT && failure.serverError == null);
      results.accept(
          cannotConnect
              ? StatusEntry.failed("connection", ErrorMessages.describe(failure))
              : StatusEntry.warning("models", "No list: " + failure.reason));
      return !cannotConnect;
    }
  }

  private boolean checkReply() throws InterruptedException {
    ToolSpec tool =
        new ToolSpec(
            "report",
            "Report a word.",
            "{\"type\":\"object\",\"properties\":{\"word\":{\"type\":\"string\"}},\"required\":[\"word\"]}");
    Request request =
        new Request(
            "You are testing a connection.",
            List.of(Message.User.of("Call the tool report with the word \"ready\".")),
            List.of(tool));
    Message.Assistant reply;
    Turn turn = new Turn(new Transcript(), event -> {});
    try (Cancellation.Registration unused =
        session
            .http()
            .lifetime()
            .onCancel(() -> turn.cancellation().cancel(new Outcome.Interrupted()))) {
      reply = model.reply(request, turn);
    } catch (ModelException failure) {
      results.accept(StatusEntry.failed("request", ErrorMessages.describe(failure)));
      return false;
    }
    results.accept(
        StatusEntry.ok("key", endpoint.key().value().isEmpty() ? "none needed" : "accepted"));
    results.accept(
        session.lastReplyStreamed().get()
            ? StatusEntry.ok("streaming", "works")
            : StatusEntry.warning(
                "streaming",
                "The reply came all at once. Switch streaming on in the server or its gateway."));
    boolean called =
        reply.calls().stream()
            .anyMatch(
                call ->
                    call.name().equals(tool.name())
                        && LenientJson.object(call.arguments()).has("word"));
    results.accept(
        called
            ? StatusEntry.ok("tool call", "works")
            : StatusEntry.failed(
                "tool call",
                "The model did not call the tool. Pick a model that can; llama-server needs"
                    + " --jinja, and vLLM --enable-auto-tool-choice and --tool-call-parser."));
    return true;
  }

  private void checkWindow() throws InterruptedException {
    session.window().ask(session.http().lifetime());
    int size = session.window().size();
    if (size == 0) {
      results.accept(
          StatusEntry.warning(
              "window",
              "The server does not tell. Set contextWindow, or lungo learns it from the first overflow."));
    } else if (size < ContextWindow.SMALLEST_USEFUL) {
      results.accept(
          StatusEntry.failed(
              "window",
              size
                  + " tokens is too small for most work. "
                  + endpoint.preset().largerWindowAdvice()));
    } else {
      results.accept(StatusEntry.ok("window", size + " tokens"));
    }
  }
}
