package dev.lungo.extension.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.platform.process.BackgroundThreads;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Carries messages over the stdin and stdout of a process. Unlike the SDK's transport, it does not
 * start the process itself, and it skips lines that are not messages, such as a banner.
 */
final class PipeTransport implements McpClientTransport {
  private final ServerProcess process;
  private final McpJsonMapper mapper;
  private final Scheduler writer = Schedulers.newSingle("lungo-mcp-write", /* daemon= */ true);

  PipeTransport(ServerProcess process, McpJsonMapper mapper) {
    this.process = process;
    this.mapper = mapper;
  }

  /** The result fails, with the reason, when the server's output ends. */
  @Override
  public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    return Mono.create(sink -> BackgroundThreads.run("mcp-read", () -> sink.error(read(handler))));
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.<Void>fromCallable(
            () -> {
              byte[] line = (mapper.writeValueAsString(message) + "\n").getBytes(UTF_8);
              try {
                process.input().write(line);
                process.input().flush();
              } catch (IOException brokenPipe) {
                throw process.exitFailure();
              }
              return null;
            })
        .subscribeOn(writer);
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(
        () -> {
          process.close();
          writer.dispose();
        });
  }

  private ServerFailure read(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try (InputStream output = process.output()) {
      for (int next = output.read(); next >= 0; next = output.read()) {
        if (next == '\n') {
          parse(line.toString(UTF_8))
              .ifPresent(message -> handler.apply(Mono.just(message)).subscribe());
          line = new ByteArrayOutputStream();
        } else if (line.size() < McpConnection.MAX_MESSAGE_SIZE) {
          line.write(next);
        } else {
          return new ServerFailure(
              ServerFailure.Kind.BROKEN, "it sent a message of more than 16 MB");
        }
      }
    } catch (IOException closed) {
      // Treated as the end of the output.
    }
    return process.exitFailure();
  }

  private Optional<JSONRPCMessage> parse(String line) {
    try {
      return Optional.of(McpSchema.deserializeJsonRpcMessage(mapper, line));
    } catch (IOException | RuntimeException noise) {
      return Optional.empty();
    }
  }
}
