package dev.lungo.provider.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.lungo.model.ModelException;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.endpoint.Endpoint;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** A failed request, classified by what can be done about it. */
public final class RequestFailure extends ModelException {
  private static final long serialVersionUID = 1;

  /** The kind of failure, with the largest number of retries that makes sense for it. */
  public enum Kind {
    /** A rate limit, a server error or a broken stream. */
    TRANSIENT(Integer.MAX_VALUE),
    /** No connection could be made. If none ever was, the address is probably wrong. */
    UNREACHABLE(Integer.MAX_VALUE),
    /** The server sent nothing until the timeout. */
    STALLED(2),
    /** The server could not parse a tool call that the model wrote. */
    BAD_CALL(3),
    /** A daily limit. The request is retried once, after the delay that the server states. */
    DAILY_LIMIT(1),
    /** The server rejects a part of the request. It may accept the request in another form. */
    REFUSED(0),
    /** The request does not fit the context window. */
    OVERFLOW(0),
    /** Retrying cannot help, so the user must act. */
    PERMANENT(0);

    public final int retries;

    Kind(int retries) {
      this.retries = retries;
    }
  }

  public final Kind kind;

  /** What went wrong, without the advice that the full message adds. */
  public final String reason;

  /** The server's error response, or null if the failure did not come from one. */
  public final transient @Nullable ServerError serverError;

  RequestFailure(Kind kind, String reason, String advice, @Nullable ServerError complaint) {
    super((reason + " " + advice).strip());
    this.kind = kind;
    this.reason = reason;
    this.serverError = complaint;
  }

  public RequestFailure(Kind kind, String reason, String advice) {
    this(kind, reason, advice, null);
  }

  /** Classifies a failure of the connection. */
  static RequestFailure of(Exception thrown, Endpoint endpoint, NetworkSettings network) {
    Throwable failure =
        thrown instanceof IOException
            ? thrown
            : Objects.requireNonNullElse(thrown.getCause(), thrown);
    String server = endpoint.url().server();
    String detail = ServerError.quote(ErrorMessages.describe(failure), endpoint);
    if (failure instanceof SSLPeerUnverifiedException
        || failure.getCause() instanceof CertificateException) {
      return new RequestFailure(
          Kind.PERMANENT,
          "The certificate of " + server + " is not trusted: " + detail,
          "If your company signs its own, set caFile to its PEM file.");
    } else if (failure instanceof SSLException && detail.contains("nrecognized SSL message")) {
      return new RequestFailure(
          Kind.PERMANENT, server + " does not speak https.", "Try http:// in its URL.");
    } else if (detail.contains("authenticate with proxy")) {
      return new RequestFailure(
          Kind.PERMANENT, "The proxy refused the login.", ServerError.PROXY_LOGIN);
    } else if (failure instanceof UnknownHostException
        || failure instanceof ConnectException
        || failure instanceof NoRouteToHostException
        || detail.contains("onnect timed out")
        || detail.contains("for CONNECT")) {
      return new RequestFailure(
          Kind.UNREACHABLE,
          "Cannot reach "
              + server
              + ": "
              + (failure instanceof UnknownHostException ? "a name does not resolve: " : "")
              + detail,
          endpoint.url().isLoopback()
              ? "Start the server, or check its URL."
              : "Check the URL, your network and HTTPS_PROXY.");
    } else if (failure instanceof InterruptedIOException) {
      return new RequestFailure(
          Kind.STALLED,
          server + " has stalled.",
          "If it is only slow, set http.timeout above " + network.silence().toSeconds() + "s.");
    } else if (failure instanceof JsonProcessingException) {
      return new RequestFailure(
          Kind.TRANSIENT, "The reply of " + server + " is cut or malformed.", "");
    }
    String how = failure.getMessage() == null ? "." : ": " + detail;
    return new RequestFailure(Kind.TRANSIENT, "The connection to " + server + " broke" + how, "");
  }
}
