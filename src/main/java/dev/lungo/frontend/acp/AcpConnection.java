package dev.lungo.frontend.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.agentclientprotocol.sdk.error.AcpErrorCodes;
import com.agentclientprotocol.sdk.error.AcpProtocolException;
import com.agentclientprotocol.sdk.json.AcpJsonMapper;
import com.agentclientprotocol.sdk.json.JacksonAcpJsonMapper;
import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCError;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCMessage;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCNotification;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.JSONRPCResponse;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lungo.conversation.Ids;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries JSON-RPC messages to and from an editor, one on each line. The SDK's own connection is
 * not used, because it allows only one running prompt across all sessions.
 */
final class AcpConnection {
  /**
   * Larger than any image that lungo accepts, so that an oversized image gets its own clear error.
   */
  private static final int MAX_STRING_LENGTH = 100_000_000;

  private final AcpJsonMapper mapper;
  private final Map<Object, CompletableFuture<JSONRPCResponse>> awaited = new ConcurrentHashMap<>();
  private final PrintStream out;
  private volatile boolean offersForms;

  AcpConnection(PrintStream out) {
    this.out = out;
    StreamReadConstraints limits =
        StreamReadConstraints.builder().maxStringLength(MAX_STRING_LENGTH).build();
    mapper =
        new JacksonAcpJsonMapper(
            new ObjectMapper(JsonFactory.builder().streamReadConstraints(limits).build()));
  }

  /** Hands each call to {@code handler}, in order and on this thread, until the input ends. */
  void serve(InputStream in, Consumer<Call> handler) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (!line.isBlank()) {
        receive(line, handler);
      }
    }
  }

  /** Notes what the editor says that it can do, in the parameters of {@code initialize}. */
  void learnCapabilities(JsonNode initialize) {
    offersForms = initialize.at("/clientCapabilities/elicitation").hasNonNull("form");
  }

  boolean offersForms() {
    return offersForms;
  }

  void sendNotification(String method, Object params) {
    send(new JSONRPCNotification(method, params));
  }

  /** Sends a request and waits. Empty if the editor answers with an error or a malformed result. */
  <T> Optional<T> request(String method, Object params, Class<T> answer)
      throws InterruptedException {
    String id = Ids.next();
    CompletableFuture<JSONRPCResponse> response = new CompletableFuture<>();
    awaited.put(id, response);
    try {
      send(new JSONRPCRequest(method, id, params));
      return Optional.ofNullable(mapper.convertValue(response.get().result(), answer));
    } catch (ExecutionException | IllegalArgumentException unusable) {
      return Optional.empty();
    } finally {
      awaited.remove(id);
    }
  }

  private void receive(String line, Consumer<Call> handler) {
    JSONRPCMessage message;
    try {
      message = AcpSchema.deserializeJsonRpcMessage(mapper, line);
    } catch (IOException | RuntimeException malformed) {
      // Written by hand, since the SDK's response leaves out an id that is null.
      out.print(
          "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":"
              + "{\"code\":-32700,\"message\":\"That line is not a JSON-RPC message.\"}}\n");
      return;
    }
    if (message instanceof JSONRPCRequest request) {
      new Call(request.id(), request.method(), request.params()).attempt(handler);
    } else if (message instanceof JSONRPCNotification notification) {
      new Call(null, notification.method(), notification.params()).attempt(handler);
    } else if (message instanceof JSONRPCResponse response && response.id() != null) {
      awaited.getOrDefault(response.id(), new CompletableFuture<>()).complete(response);
    }
  }

  private void send(JSONRPCMessage message) {
    try {
      out.writeBytes((mapper.writeValueAsString(message) + "\n").getBytes(UTF_8));
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  /** A request or a notification from the editor. The answer to a notification is discarded. */
  final class Call {
    private final @Nullable Object id;
    private final String method;
    private final Object params;

    private Call(@Nullable Object id, @Nullable String method, @Nullable Object params) {
      this.id = id;
      this.method = String.valueOf(method);
      this.params = Objects.requireNonNullElse(params, Map.of());
    }

    String method() {
      return method;
    }

    <T> T params(Class<T> type) {
      try {
        return mapper.convertValue(params, type);
      } catch (IllegalArgumentException unfit) {
        throw invalid(
            "Wrong parameters for "
                + method
                + ": "
                + PlainText.line(ErrorMessages.describe(unfit), 200));
      }
    }

    void answer(Object result) {
      if (id != null) {
        send(new JSONRPCResponse(AcpSchema.JSONRPC_VERSION, id, result, null));
      }
    }

    /** Handles the call on another thread, so that the editor's next messages are still read. */
    void later(Consumer<Call> handler) {
      BackgroundThreads.run("acp", () -> attempt(handler));
    }

    private void attempt(Consumer<Call> handler) {
      try {
        handler.accept(this);
      } catch (RuntimeException | OutOfMemoryError | LinkageError failure) {
        JSONRPCError error =
            failure instanceof AcpProtocolException known
                ? known.toJsonRpcError()
                : new JSONRPCError(
                    AcpErrorCodes.INTERNAL_ERROR, ErrorMessages.describe(failure), null);
        if (id != null) {
          send(new JSONRPCResponse(AcpSchema.JSONRPC_VERSION, id, null, error));
        }
      }
    }
  }

  static AcpProtocolException invalid(String why) {
    return new AcpProtocolException(AcpErrorCodes.INVALID_PARAMS, why);
  }
}
