package dev.lungo.provider.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.platform.json.Json;
import dev.lungo.provider.AtAnEndpoint;
import dev.lungo.provider.CostMeter;
import dev.lungo.provider.FakeEndpoint;
import dev.lungo.provider.ModelClient;
import dev.lungo.provider.endpoint.BaseUrl;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.HttpConnection;
import dev.lungo.provider.http.NetworkSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** Reads streams without a server, for tests, fuzzers and benchmarks. */
public final class SampleStreams {
  public static final List<ToolSpec> TOOLS =
      List.of(
          new ToolSpec(
              "read_file",
              "Read.",
              FakeEndpoint.json(
                  "{'type':'object','properties':{'path':{'type':'string'},'limit':{'type':'integer'},'all':{'type':'boolean'},'tags':{'type':'array'}}}")),
          new ToolSpec(
              "write_file",
              "Write.",
              FakeEndpoint.json(
                  "{'type':'object','properties':{'path':{'type':'string'},'content':{'type':'string'}}}")));

  static final NetworkSettings NETWORK =
      new NetworkSettings(Map.of(), null, Duration.ofMinutes(1), 2, Duration.ofMillis(1));

  private static final EndpointSession SESSION =
      session(endpoint("http://unused.invalid/v1", ProviderPreset.UNKNOWN));

  private SampleStreams() {}

  /** A reply, what the user saw of it, and the calls that were announced early. */
  public record Read(
      Message.Assistant reply, String shown, String reasoning, List<ToolCall> early) {

    /** Each call as its name, a space and its arguments. */
    public List<String> calls() {
      return reply.calls().stream().map(call -> call.name() + " " + call.arguments()).toList();
    }
  }

  public static Read read(InputStream stream, boolean responses, Message... history)
      throws IOException, ModelException, InterruptedException {
    return read(stream, responses ? "responses" : "chat", history);
  }

  /** {@code format} is "responses" or "messages"; anything else means Chat Completions. */
  static Read read(InputStream stream, String format, Message... history)
      throws IOException, ModelException, InterruptedException {
    StringBuilder shown = new StringBuilder();
    StringBuilder reasoning = new StringBuilder();
    List<ToolCall> early = new ArrayList<>();
    Turn turn =
        new Turn(
            new Transcript(),
            event -> {
              if (event instanceof AgentEvent.Text text) {
                shown.append(text.delta());
              } else if (event instanceof AgentEvent.Reasoning thought) {
                reasoning.append(thought.delta());
              }
            });
    Request request =
        new Request(
            "",
            List.of(history),
            TOOLS,
            new Request.Observer() {
              @Override
              public void callCompleted(ToolCall call) {
                early.add(call);
              }
            });
    RequestDialect dialect = RequestDialect.of(SESSION.endpoint());
    WireModel wire =
        WireFormat.of(Set.copyOf(Quirk.labelled(format).stream().toList())).model(SESSION, dialect);
    Message.Assistant reply =
        wire.read(stream, new ReplyAssembler(SESSION, dialect, "here", request, turn)).complete();
    return new Read(reply, shown.toString(), reasoning.toString(), early);
  }

  public static Read chunks(String... chunks) throws Exception {
    return read(new ByteArrayInputStream(FakeEndpoint.sse(chunks).getBytes(UTF_8)), false);
  }

  /** A reply of text alone, which arrives in pieces of so many characters. */
  public static Read text(String text, int piece, Message... history)
      throws IOException, ModelException, InterruptedException {
    StringBuilder stream = new StringBuilder();
    int[] letters = text.codePoints().toArray();
    for (int at = 0; at < letters.length; at += piece) {
      stream.append(
          FakeEndpoint.sse(
              FakeEndpoint.text(new String(letters, at, Math.min(piece, letters.length - at)))));
    }
    stream.append(FakeEndpoint.sse(FakeEndpoint.finish("stop")));
    return read(new ByteArrayInputStream(stream.toString().getBytes(UTF_8)), false, history);
  }

  public static Endpoint endpoint(String url, ProviderPreset preset, Quirk... quirks) {
    return new Endpoint(
        "server",
        preset,
        BaseUrl.parse(url, "url"),
        new Endpoint.ApiKey(AtAnEndpoint.KEY, "KEY"),
        Map.of(),
        "m",
        new Endpoint.Tuning(0, "", null, 0, Json.object(), Set.of(quirks)));
  }

  /** A client that tells the user nothing. */
  public static ModelClient client(
      String url, ProviderPreset preset, Path quirksFolder, Quirk... quirks) {
    return new ModelClient(
        endpoint(url, preset, quirks),
        NETWORK,
        quirksFolder,
        new CostMeter(Map.of(), OptionalDouble.empty()),
        notice -> {});
  }

  /** Asks with no system prompt, and the usual tools. */
  public static Message.Assistant ask(Model model, Message... messages)
      throws ModelException, InterruptedException {
    return model.reply(
        new Request("", List.of(messages), TOOLS), new Turn(new Transcript(), event -> {}));
  }

  /** Its connection is closed from the start, so nothing can be sent. */
  private static EndpointSession session(Endpoint endpoint) {
    HttpConnection http = new HttpConnection(endpoint, NETWORK);
    http.close();
    ContextWindow window =
        new ContextWindow(
            endpoint, http, new LearnedQuirks(endpoint, Path.of("no-quirks")), warning -> {});
    return new EndpointSession(
        endpoint,
        NETWORK,
        http,
        window,
        new OllamaSampling(endpoint, http),
        new AtomicBoolean(),
        (usage, turn) -> {});
  }
}
