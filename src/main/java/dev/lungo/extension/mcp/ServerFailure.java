package dev.lungo.extension.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.client.McpTimeoutException;
import io.modelcontextprotocol.modern.client.transport.McpHttpStatusException;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A failure of a server, with a message for the user and a kind that decides whether to retry. */
final class ServerFailure extends IOException {
  private static final long serialVersionUID = 1;

  /** Finds the HTTP status in a message, since the SDK has no exception type for most statuses. */
  private static final Pattern STATUS = Pattern.compile("(?:code:|SSE stream:) ?(\\d{3})");

  private static final Pattern SSE_GONE = Pattern.compile("non-OK HTTP code: 40[04]");

  final Kind kind;

  enum Kind {
    /** The server answered with a protocol error. */
    REJECTED,
    /** The server answered with an HTTP 4xx status that no other kind covers. */
    CLIENT_ERROR,
    UNAUTHORIZED,
    REDIRECTED,
    /** The server no longer knows the session, and did not act on the request. */
    SESSION_LOST,
    UNREACHABLE,
    BROKEN
  }

  ServerFailure(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Classifies an exception by the first of its causes that is recognised. */
  static ServerFailure of(Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      String message = String.valueOf(cause.getMessage());
      Matcher status = STATUS.matcher(message);
      if (cause instanceof ServerFailure known) {
        return known;
      } else if (cause instanceof McpError || cause instanceof McpException) {
        return new ServerFailure(Kind.REJECTED, ErrorMessages.describe(cause) + data(cause));
      } else if (cause instanceof McpTransportSessionNotFoundException
          || SSE_GONE.matcher(message).find()) {
        return new ServerFailure(Kind.SESSION_LOST, "it no longer knows the session");
      } else if (cause instanceof McpHttpClientTransportAuthorizationException refused) {
        return of(refused.getResponseInfo().statusCode());
      } else if (cause instanceof McpHttpStatusException refused) {
        return of(refused.statusCode());
      } else if (cause instanceof TimeoutException || cause instanceof McpTimeoutException) {
        return new ServerFailure(Kind.BROKEN, "it did not answer in time");
      } else if (cause instanceof ConnectException) {
        return new ServerFailure(Kind.UNREACHABLE, "nothing answers at its address");
      } else if (status.find()) {
        return of(Integer.parseInt(status.group(1)));
      }
    }
    return new ServerFailure(Kind.BROKEN, PlainText.line(ErrorMessages.describe(root), 300));
  }

  /** The details that a protocol error may carry beside its message. */
  private static String data(Throwable error) {
    Object data =
        error instanceof McpException modern
            ? modern.error().data()
            : ((McpError) error).getJsonRpcError().data();
    return data == null ? "" : " " + Json.write(new ObjectMapper().valueToTree(data));
  }

  private static ServerFailure of(int status) {
    String answer = "it answered HTTP " + status;
    if (status == 401 || status == 403) {
      return new ServerFailure(Kind.UNAUTHORIZED, answer);
    } else if (status / 100 == 3) {
      return new ServerFailure(Kind.REDIRECTED, answer + "; give the address that it redirects to");
    }
    return new ServerFailure(status / 100 == 4 ? Kind.CLIENT_ERROR : Kind.BROKEN, answer);
  }
}
