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

/** A failed request, classified by what may help. */
public final class RequestFailure extends ModelException {
  private static final long serialVersionUID = 1;

  /** What went wrong, and the most retries that it is worth. */
  public enum Kind {
    /** A rate limit, a server's error or a cut stream. */
    PASSING(Integer.MAX_VALUE),
    /** No connection. If there never was one, the address is more likely wrong than down. */
    UNREACHABLE(Integer.MAX_VALUE),
    STALLED(2),
    /** The server could not read a call that its own model wrote. */
    BAD_CALL(3),
    /** A limit for the day, whose stated delay is tried once. */
    DAILY_LIMIT(1),
    /** Something in the request is not accepted; another request may be. */
    REFUSED(0),
    /** The request does not fit the window. */
    OVERFLOW(0),
    /** Only the user can help. */
    FINAL(0);

    public final int retries;

    Kind(int retries) {
      this.retries = retries;
    }
  }

  public final Kind kind;

  /** What went wrong, without the cure. */
  public final String reason;

  /** What the server said, if that is where this came from. */
  public final transient @Nullable ServerError complaint;

  RequestFailure(Kind kind, String reason, String cure, @Nullable ServerError complaint) {
    super((reason + " " + cure).strip());
    this.kind = kind;
    this.reason = reason;
    this.complaint = complaint;
  }

  public RequestFailure(Kind kind, String reason, String cure) {
    this(kind, reason, cure, null);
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
          Kind.FINAL,
          "The certificate of " + server + " is not trusted: " + detail,
          "If your company signs its own, set caFile to its PEM file.");
    } else if (failure instanceof SSLException && detail.contains("nrecognized SSL message")) {
      return new RequestFailure(
          Kind.FINAL, server + " does not speak https.", "Try http:// in its URL.");
    } else if (detail.contains("authenticate with proxy")) {
      return new RequestFailure(
          Kind.FINAL, "The proxy refused the login.", ServerError.PROXY_LOGIN);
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
          Kind.PASSING, "The reply of " + server + " is cut or malformed.", "");
    }
    String how = failure.getMessage() == null ? "." : ": " + detail;
    return new RequestFailure(Kind.PASSING, "The connection to " + server + " broke" + how, "");
  }
}
