package dev.lungo.bench;

import static dev.lungo.provider.FakeEndpoint.json;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Request;
import dev.lungo.provider.FakeEndpoint;
import dev.lungo.provider.ModelClient;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.wire.SampleStreams;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** What the client costs the thread that asks. The first stream is the first that its JVM reads. */
public final class ProviderBenchmark {
  private static final String CHUNK =
      json(
          "{'id':'chat-1','object':'chat.completion.chunk','created':1,'model':'m','choices':[{'index':0,"
              + "'delta':{'tool_calls':[{'index':0,'function':{'arguments':'12345678'}}]},'finish_reason':null}]}");

  private ProviderBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path lessons = Files.createTempDirectory("lungo-bench");
    try (FakeEndpoint server = new FakeEndpoint();
        ModelClient client = SampleStreams.client(server.url(), ProviderPreset.OPENAI, lessons)) {
      Message ask = Message.User.of("Write.");
      SampleStreams.ask(client, ask);
      for (int chunks : new int[] {13_000, 130_000}) {
        server.then(writing(chunks));
        long begun = cpu();
        int read = SampleStreams.ask(client, ask).calls().get(0).arguments().length();
        row("Reading a call of %,d KB in %,d chunks".formatted(read / 1000, chunks), cpu() - begun);
      }
      for (int steps : new int[] {100, 1000}) {
        row(
            "A step of a %,d-step conversation, 1 KB a step".formatted(steps),
            converse(client, server, steps) / steps);
      }
    } finally {
      Files.delete(lessons);
    }
  }

  /** Each event is an HTTP chunk of its own, as real servers send them. */
  private static FakeEndpoint.Answer writing(int chunks) {
    return exchange -> {
      FakeEndpoint.events(
              FakeEndpoint.delta(
                  "{'tool_calls':[{'index':0,'id':'c','function':{'name':'write_file'}}]}"))
          .send(exchange);
      byte[] event = FakeEndpoint.sse(CHUNK).getBytes(StandardCharsets.UTF_8);
      OutputStream body = exchange.getResponseBody();
      for (int at = 0; at < chunks; at++) {
        body.write(event);
        body.flush();
      }
      body.write(FakeEndpoint.sse(FakeEndpoint.finish("stop")).getBytes(StandardCharsets.UTF_8));
    };
  }

  private static long converse(ModelClient client, FakeEndpoint server, int steps)
      throws Exception {
    Turn turn = new Turn(new Transcript(), event -> {});
    long begun = cpu();
    for (int step = 0; step < steps; step++) {
      turn.add(Message.User.of("x".repeat(1000)));
      turn.add(
          client.reply(new Request("", turn.transcript().messages(), SampleStreams.TOOLS), turn));
      server.posts.clear();
    }
    return cpu() - begun;
  }

  private static long cpu() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static void row(String figure, long nanos) {
    System.out.printf(Locale.ROOT, "| %s | %.1f ms of CPU |%n", figure, nanos / 1e6);
  }
}
