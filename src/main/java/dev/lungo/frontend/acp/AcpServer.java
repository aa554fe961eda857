package dev.lungo.frontend.acp;

import com.agentclientprotocol.sdk.error.AcpErrorCodes;
import com.agentclientprotocol.sdk.error.AcpProtocolException;
import com.agentclientprotocol.sdk.spec.AcpSchema;
import com.agentclientprotocol.sdk.spec.AcpSchema.AgentCapabilities;
import com.agentclientprotocol.sdk.spec.AcpSchema.CancelNotification;
import com.agentclientprotocol.sdk.spec.AcpSchema.CloseSessionRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.Implementation;
import com.agentclientprotocol.sdk.spec.AcpSchema.InitializeResponse;
import com.agentclientprotocol.sdk.spec.AcpSchema.LoadSessionRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.LoadSessionResponse;
import com.agentclientprotocol.sdk.spec.AcpSchema.McpCapabilities;
import com.agentclientprotocol.sdk.spec.AcpSchema.NewSessionResponse;
import com.agentclientprotocol.sdk.spec.AcpSchema.PromptCapabilities;
import com.agentclientprotocol.sdk.spec.AcpSchema.PromptRequest;
import com.agentclientprotocol.sdk.spec.AcpSchema.SessionCapabilities;
import com.agentclientprotocol.sdk.spec.AcpSchema.SetSessionModeRequest;
import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.config.LungoVersion;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.acp.AcpConnection.Call;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The front end for editors, which speak the Agent Client Protocol: JSON-RPC on stdin and stdout.
 * {@link AcpConnection} reads the messages on one thread and this class routes them. Slow requests
 * move to other threads, so that a cancel always gets through. Each conversation in the editor is
 * an {@link AcpSession} with an agent of its own. Its {@link EventForwarder} turns the agent's
 * events into session updates, and the agent's questions into permission requests.
 */
public final class AcpServer implements AutoCloseable {
  private final AcpConnection connection;
  private final Function<Path, Settings> settings;
  private final Map<String, AcpSession> sessions = new ConcurrentHashMap<>();

  /** {@code settings} reads the current settings of a workspace from disk. */
  public AcpServer(PrintStream out, Function<Path, Settings> settings) {
    this.connection = new AcpConnection(out);
    this.settings = settings;
  }

  /** Returns when the editor closes its end. */
  public void serve(InputStream in) throws IOException {
    connection.serve(in, this::route);
  }

  /** Stops every turn, job and server. */
  @Override
  public void close() {
    sessions.values().forEach(AcpSession::cancel);
    sessions.values().forEach(AcpSession::close);
  }

  private void route(Call call) {
    switch (call.method()) {
      case AcpSchema.METHOD_INITIALIZE -> {
        connection.learnCapabilities(call.params(JsonNode.class));
        call.answer(capabilities());
      }
      case AcpSchema.METHOD_SESSION_NEW -> call.later(this::create);
      case AcpSchema.METHOD_SESSION_LOAD, AcpSchema.METHOD_SESSION_RESUME -> call.later(this::load);
      case AcpSchema.METHOD_SESSION_PROMPT -> {
        PromptRequest request = call.params(PromptRequest.class);
        session(request.sessionId()).prompt(PromptInput.of(request.prompt()), call);
      }
      case AcpSchema.METHOD_SESSION_CANCEL ->
          session(call.params(CancelNotification.class).sessionId()).cancel();
      case AcpSchema.METHOD_SESSION_SET_MODE -> {
        SetSessionModeRequest request = call.params(SetSessionModeRequest.class);
        try {
          session(request.sessionId()).setMode(Mode.parse(String.valueOf(request.modeId())));
        } catch (UsageException unknown) {
          throw AcpConnection.invalid(ErrorMessages.describe(unknown));
        }
        call.answer(Map.of());
      }
      case AcpSchema.METHOD_SESSION_CLOSE -> call.later(this::end);
      default ->
          throw new AcpProtocolException(
              AcpErrorCodes.METHOD_NOT_FOUND, "lungo has no method " + call.method() + ".");
    }
  }

  private static InitializeResponse capabilities() {
    Object offered = Map.of();
    return new InitializeResponse(
        AcpSchema.LATEST_PROTOCOL_VERSION,
        new AgentCapabilities(
            /* loadSession= */ true,
            new SessionCapabilities(null, offered, offered, null, offered, null),
            new McpCapabilities(/* http= */ true, /* sse= */ true),
            new PromptCapabilities(
                /* audio= */ false, /* embeddedContext= */ true, /* image= */ true),
            null),
        List.of(),
        new Implementation("lungo", LungoVersion.CURRENT),
        null);
  }

  private void create(Call call) {
    AcpSession session = new AcpSession(connection, setup(call), null);
    sessions.put(session.id(), session);
    call.answer(new NewSessionResponse(session.id(), session.modes(), null));
    session.startUpdates();
  }

  private void load(Call call) {
    String id = call.params(LoadSessionRequest.class).sessionId();
    if (id == null || !id.matches("[\\w-]{1,100}")) {
      throw AcpConnection.invalid("That is not the id of a lungo session.");
    }
    SessionSettings setup = setup(call);
    Optional.ofNullable(sessions.remove(id)).ifPresent(AcpSession::close);
    AcpSession session = new AcpSession(connection, setup, id);
    sessions.put(id, session);
    if (call.method().equals(AcpSchema.METHOD_SESSION_LOAD)) {
      session.replay();
    }
    call.answer(new LoadSessionResponse(session.modes(), null));
    session.startUpdates();
  }

  private void end(Call call) {
    AcpSession session = session(call.params(CloseSessionRequest.class).sessionId());
    sessions.remove(session.id());
    session.close();
    call.answer(Map.of());
  }

  /** The requests that open a session differ only in whether they hold an id. */
  private SessionSettings setup(Call call) {
    return new SessionSettings(call.params(LoadSessionRequest.class), settings);
  }

  private AcpSession session(@Nullable String id) {
    AcpSession session = sessions.get(String.valueOf(id));
    if (session == null) {
      throw new AcpProtocolException(
          AcpErrorCodes.SESSION_NOT_FOUND,
          "Session " + id + " is not open. Load it, or start another.");
    }
    return session;
  }
}
