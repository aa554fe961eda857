package dev.lungo.builtin.compiler.lsp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.JsonElement;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageConsumer;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageProducer;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;

/**
 * JSON-RPC, through LSP4J, with a server's process. The process is ended if it does not answer,
 * sends too much or takes too much memory. Sending never blocks, even if the server does not read.
 */
final class ServerChannel implements AutoCloseable {
  /** LSP4J would print on the user's terminal. A logger keeps its level only while it is held. */
  private static final Logger LOG = Logger.getLogger("org.eclipse.lsp4j");

  private static final int MAX_SECONDS = 180;
  private static final int MAX_OUTPUT_MB = 64;
  private static final int MAX_MEMORY_GB = 4;
  private static final int MAX_ATTEMPTS = 20;

  private final ChildProcess child;
  private final BlockingQueue<Message> outbox = new LinkedBlockingQueue<>();
  private final RemoteEndpoint remote;

  /** LSP4J drops the result of a request that is not listed here. */
  private final Map<String, JsonRpcMethod> methods = new ConcurrentHashMap<>();

  private final MessageJsonHandler json = new MessageJsonHandler(methods);

  /** The bytes that the server has sent since lungo last began to wait for it. */
  private final AtomicLong received = new AtomicLong();

  /** Completes with the reason. */
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  /** {@code client} gets what the server sends unasked. */
  ServerChannel(ChildProcess child, Endpoint client) {
    LOG.setLevel(Level.OFF);
    this.child = child;
    remote = new RemoteEndpoint(outbox::add, client);
    json.setMethodProvider(remote);
    CompletableFuture<String> errorLine = BackgroundThreads.call("lsp errors", this::firstError);
    BackgroundThreads.call("lsp writer", this::write);
    BackgroundThreads.call("lsp memory", this::watchMemory);
    BackgroundThreads.call("lsp reader", this::read)
        .handle((done, failed) -> errorLine.completeOnTimeout("", 1, TimeUnit.SECONDS))
        .thenCompose(line -> line.exceptionally(unread -> ""))
        .thenAcceptAsync(line -> end(line.isEmpty() ? "it ended" : "it ended: " + line));
  }

  void send(String method, Object parameters) {
    remote.notify(method, parameters);
  }

  /** Asks again if the server drops the request because it has learned of a change meanwhile. */
  JsonNode request(String method, Object parameters) throws IOException, InterruptedException {
    methods.put(method, JsonRpcMethod.request(method, JsonElement.class, Object.class));
    for (int attempt = 1; ; attempt++) {
      try {
        return Json.parse(String.valueOf(await(remote.request(method, parameters))));
      } catch (IOException failed) {
        if (attempt == MAX_ATTEMPTS
            || !(failed.getCause() instanceof ResponseErrorException refused)
            || refused.getResponseError().getCode() < ResponseErrorCode.ServerCancelled.getValue()
            || refused.getResponseError().getCode()
                > ResponseErrorCode.RequestCancelled.getValue()) {
          throw failed;
        }
        Thread.sleep(20L * attempt);
      }
    }
  }

  /** Waits for something that only the server can bring about. */
  <T> T await(CompletableFuture<T> answer) throws IOException, InterruptedException {
    received.set(0);
    try {
      CompletableFuture.anyOf(answer, ended).get(MAX_SECONDS, TimeUnit.SECONDS);
      if (answer.isDone()) {
        return answer.get();
      }
    } catch (ExecutionException refused) {
      throw new IOException(refused.getCause());
    } catch (TimeoutException silent) {
      end("it gave no answer in " + MAX_SECONDS + " s");
    }
    throw new IOException(ended.join());
  }

  private boolean write() throws InterruptedException {
    var stdin = new StreamMessageConsumer(child.process().getOutputStream(), json);
    while (!ended.isDone()) {
      Message next = outbox.poll(1, TimeUnit.SECONDS);
      if (next != null) {
        stdin.consume(next);
      }
    }
    return true;
  }

  @SuppressWarnings("InputStreamSlowMultibyteRead") // A filter passes those reads on.
  private boolean read() {
    var stdout =
        new FilterInputStream(child.process().getInputStream()) {
          @Override
          public int read() throws IOException { // LSP4J reads the headers byte by byte.
            return admit(1) ? super.read() : -1;
          }
        };
    new StreamMessageProducer(stdout, json) {
      @Override
      protected boolean handleMessage(InputStream input, Headers headers) {
        return admit(headers.contentLength) && super.handleMessage(input, headers);
      }

      @Override
      protected void fireError(Throwable error) {
        end("it does not follow the protocol");
      }
    }.listen(remote);
    return true;
  }

  private boolean admit(int bytes) {
    if (received.addAndGet(bytes) > MAX_OUTPUT_MB << 20) {
      end("it sent more than " + MAX_OUTPUT_MB + " MB");
    }
    return !ended.isDone();
  }

  private String firstError() throws IOException {
    try (InputStream stderr = child.process().getErrorStream()) {
      String start = new String(stderr.readNBytes(1000), UTF_8);
      stderr.transferTo(OutputStream.nullOutputStream());
      return start.strip().lines().findFirst().orElse("");
    }
  }

  private boolean watchMemory() throws InterruptedException {
    Process top = child.process();
    while (!top.waitFor(5, TimeUnit.SECONDS)) {
      Stream<ProcessHandle> all = Stream.concat(Stream.of(top.toHandle()), top.descendants());
      if (all.mapToLong(ServerChannel::kilobytes).sum() > MAX_MEMORY_GB << 20) {
        end("it took more than " + MAX_MEMORY_GB + " GB of memory");
      }
    }
    return true;
  }

  /** Zero if the process has ended, or the system is not Linux. */
  private static long kilobytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"), ISO_8859_1).stream()
          .filter(line -> line.startsWith("RssAnon:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException unknown) {
      return 0;
    }
  }

  private void end(String reason) {
    if (ended.complete(reason)) {
      child.close();
    }
  }

  @Override
  public void close() {
    ended.complete("it was stopped");
    child.closeAfterInput(Duration.ofMillis(200));
  }
}
