package dev.lungo.provider;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.NetworkSettings;
import dev.lungo.provider.wire.AdaptingModel;
import dev.lungo.provider.wire.ContextWindow;
import dev.lungo.provider.wire.EndpointSession;
import dev.lungo.provider.wire.LearnedQuirks;
import dev.lungo.provider.wire.ModelCatalog;
import dev.lungo.provider.wire.OllamaSampling;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The client for one model at one endpoint, with its connection. Creating one is cheap. */
public final class ModelClient implements Model, AutoCloseable {
  private final EndpointSession session;
  private final LearnedQuirks learned;
  private final Model model;
  private final CostMeter meter;

  /**
   * Creates a client that connects on first use.
   *
   * @param quirkCache the folder that stores the quirks learned from endpoints' errors
   * @param meter is charged here only for discarded replies; the caller meters the others
   * @param notices receives each warning once, on any thread
   */
  public ModelClient(
      Endpoint endpoint,
      NetworkSettings network,
      Path quirkCache,
      CostMeter meter,
      Consumer<String> notices) {
    Notices warnings = new Notices(notices);
    Consumer<String> warn = warnings::once;
    this.meter = meter;
    HttpConnection http = new HttpConnection(endpoint, network);
    learned = new LearnedQuirks(endpoint, quirkCache);
    session =
        new EndpointSession(
            endpoint,
            network,
            http,
            new ContextWindow(endpoint, http, learned, warn),
            new OllamaSampling(endpoint, http),
            new AtomicBoolean(),
            this::chargeDiscarded);
    model = new AdaptingModel(session, learned, warn);
    if (endpoint.url().isHttps()) {
      BackgroundThreads.call("tls", http::client);
    }
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    Message.Assistant reply = model.reply(request, turn);
    Usage usage = meter.withListPrice(endpoint(), reply.usage());
    return new Message.Assistant(reply.text(), reply.calls(), reply.replay(), usage);
  }

  /** A discarded reply is in no message, so the session file gets a record of what it cost. */
  private void chargeDiscarded(Usage usage, Turn turn) {
    Usage priced = meter.count(name(), meter.withListPrice(endpoint(), usage));
    turn.charge(priced);
    turn.transcript().record("discarded", Map.of("usage", priced));
  }

  @Override
  public String name() {
    return model.name();
  }

  @Override
  public OptionalInt contextWindow() {
    return model.contextWindow();
  }

  Endpoint endpoint() {
    return session.endpoint();
  }

  /** Opens the connection and fetches the size of the context window, in the background. */
  public void warmUp() {
    session.window().prefetch();
  }

  /** The names of the models that the endpoint offers, sorted. */
  List<String> models(Cancellation cancellation) throws ModelException, InterruptedException {
    return ModelCatalog.models(session.http(), cancellation).keySet().stream().sorted().toList();
  }

  /** Tries the endpoint as an agent would use it, which costs one small request. */
  void check(Consumer<StatusEntry> results) throws InterruptedException {
    Model retrying = ModelDecorator.stack(List.of(new RetryPolicy(session.network())), this);
    new EndpointCheck(session, learned, retrying, results).run();
  }

  @Override
  public void close() {
    session.http().close();
  }
}
