package dev.lungo.provider;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Turn;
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
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One model at one endpoint, with its connection. Making one does nothing slow. */
public final class ModelClient implements Model, AutoCloseable {
  private final EndpointSession line;
  private final LearnedQuirks lessons;
  private final Model model;
  private final Consumer<String> warn;

  /**
   * A client that connects on first use.
   *
   * @param memory the folder for what endpoints' errors have taught
   * @param meter is charged for replies that are discarded; the caller meters the others
   * @param notices is given each warning once, on any thread
   */
  public ModelClient(
      Endpoint endpoint,
      NetworkSettings network,
      Path memory,
      CostMeter meter,
      Consumer<String> notices) {
    Notices warnings = new Notices(notices);
    warn =
        warning -> {
          if (!warning.isEmpty()) {
            warnings.once(warning);
          }
        };
    HttpConnection http = new HttpConnection(endpoint, network);
    lessons = new LearnedQuirks(endpoint, memory);
    line =
        new EndpointSession(
            endpoint,
            network,
            http,
            new ContextWindow(endpoint, http, lessons, warn),
            Ids.next(),
            new AtomicBoolean(),
            (usage, turn) -> turn.charge(meter.count(endpoint.model(), usage)));
    model = new AdaptingModel(line, lessons, warn);
    if (endpoint.url().isHttps()) {
      BackgroundThreads.call("tls", http::client);
    }
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn)
      throws ModelException, InterruptedException {
    warn.accept(line.endpoint().preset().caution());
    return model.reply(request, turn);
  }

  @Override
  public String name() {
    return model.name();
  }

  @Override
  public OptionalInt contextWindow() {
    return model.contextWindow();
  }

  public Endpoint endpoint() {
    return line.endpoint();
  }

  /** Opens the connection and asks for the window, in the background. */
  public void warmUp() {
    line.window().prefetch();
  }

  /** The names of the models that the endpoint offers, sorted. */
  public List<String> models(Cancellation cancellation)
      throws ModelException, InterruptedException {
    return ModelCatalog.models(line.http(), cancellation).keySet().stream().sorted().toList();
  }

  /** Tries the endpoint as an agent would use it, which costs one small request. */
  void check(Consumer<CheckResult> findings) throws InterruptedException {
    Model retrying = ModelDecorator.stack(List.of(new RetryPolicy(line.network())), this);
    new EndpointCheck(line, lessons, retrying, findings).run();
  }

  @Override
  public void close() {
    line.http().close();
  }
}
