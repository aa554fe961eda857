package dev.lungo.provider.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import dev.lungo.provider.endpoint.Endpoint;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.http.RequestFailure.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An error response from a server. Providers use different JSON shapes and status codes for the
 * same error, so it is classified mostly by its text.
 */
public final class ServerError {
  static final String PROXY_LOGIN = "Set HTTPS_PROXY to http://USER:PASSWORD@host:port.";

  /**
   * Only the start of an error is matched, because some servers echo the request after their
   * message.
   */
  private static final int MAX_MATCHED_CHARS = 2000;

  private static final String NO_CREDIT =
      "credit.balance|spend_limit|usage_limit_exceeded|arrearage|free allocated quota|freetieronly"
          + "|used all available credits|exceeded_current_quota_error|insufficient.balance"
          + "|reached your specified.{0,20}usage limit|\"code\": ?\"?1113\\b";
  private static final String BAD_KEY =
      "invalid.api.key|api.key.(is.)?(not.valid|invalid)|incorrect api key|valid api key"
          + "|authentication_error";
  private static final String RATE_LIMIT = "rate.?limit|too many requests|slow_down|throttl";
  private static final String OVERFLOW =
      "context.(length|window).exceed|maximum (context|prompt) length|exceed the configured limit"
          + "|prompt (is )?too long|request_too_large|input token count.{0,40}exceeds"
          + "|too large for model with|reduce the length of the messages|model token limit"
          + "|prompt exceeds max length|\"code\": ?\"?1261\\b|range of input length"
          + "|exceed_context_size|greater than the context length|context size has been exceeded"
          + "|input is too long|decoded body exceeds|maximum allowed input length|too many tokens"
          + "|longer than the model'?s context length|token count of \\d+ exceeds the limit"
          + "|configured context size is|token limit exceeded"
          + "|exceeds? (the )?(model's )?(available )?context (window|size|length|limit)";
  private static final String WINDOW =
      "(?:maximum (?:context|prompt) length is|configured limit of|tokens >|tokens allowed \\("
          + "|too large for model with|model token limit:|input length should be \\[1,|n_ctx\\W+"
          + "|allowed input length of|context length (?:of|\\()|configured context size is"
          + "|token count of \\d+ exceeds the limit of|context limit: \\d+ \\+ \\d+ >"
          + "|context length of only|context size \\() ?(\\d[\\d,]{2,10})";
  private static final String BAD_CALL =
      "tool_use_failed|(failed to parse|error parsing) tool call|malformed_function_call";

  /** Local servers answer 500 when a model or its chat template cannot take a request. */
  private static final String UNSUPPORTED = "not supported|must alternate|jinja|length of 9";

  private final Endpoint endpoint;
  private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final int status;
  private final String message;
  private final String text;

  /** {@code status} is 0 for an error inside a stream. */
  public ServerError(
      Endpoint endpoint, int status, Map<String, List<String>> headers, String body) {
    JsonNode tree = LenientJson.value(body);
    JsonNode top = tree.isArray() ? tree.path(0) : tree;
    JsonNode error = top.hasNonNull("error") ? top.path("error") : top;
    int code = error.path("code").asInt();
    this.endpoint = endpoint;
    this.headers.putAll(headers);
    this.status = status == 0 && code >= 400 && code < 600 ? code : status;
    this.message = message(error, body);
    String all = (tree.isContainerNode() ? Json.write(tree) : body).toLowerCase(Locale.ROOT);
    this.text = Truncation.head(all, MAX_MATCHED_CHARS);
  }

  /** Classifies this error, and adds advice for the user. */
  public RequestFailure toFailure() {
    if (status / 100 == 3) {
      return toFailure(
          Kind.PERMANENT,
          "It redirects to "
              + quote(header("Location"), endpoint)
              + " If you trust that address, make it the base URL.");
    } else if (status == 407) {
      return toFailure(Kind.PERMANENT, PROXY_LOGIN);
    } else if (matches(NO_CREDIT)
        || (matches("insufficient_quota") && !has(Quirk.QUOTA_MEANS_RATE))
        || (status == 402 && header("Retry-After").isEmpty())) {
      return toFailure(
          Kind.PERMANENT, "Add credit, check that the URL is your plan's, or switch provider.");
    } else if (exceedsMinuteLimit()) {
      return toFailure(
          Kind.PERMANENT,
          "One request is more than your plan allows a minute: set"
              + " --context-window and --max-tokens below that limit, or raise the plan.");
    } else if (status == 429 && matches("perday|per day")) {
      return toFailure(
          delay().isPresent() ? Kind.DAILY_LIMIT : Kind.PERMANENT,
          "Today's allowance is used up: wait, or switch model.");
    } else if (status == 429
        || status == 402
        || (status != 400 && matches(RATE_LIMIT))
        || (matches("too many tokens") && (status == 503 || matches("wait|" + RATE_LIMIT)))) {
      return toFailure(Kind.TRANSIENT, "");
    } else if (status == 401 || matches(BAD_KEY)) {
      return toFailure(Kind.PERMANENT, keyAdvice());
    } else if (matches(OVERFLOW) || status == 413) {
      return toFailure(Kind.OVERFLOW, "");
    } else if (matches(BAD_CALL)) {
      return toFailure(Kind.BAD_CALL, "Try again, or pick a model that is better at tools.");
    } else if (status == 403) { // Also sent for a region, a policy or a model that needs approval.
      return toFailure(
          Kind.PERMANENT, "If that names no cause, the key may be at fault. " + keyAdvice());
    } else if (status == 408
        || status == 409
        || (status >= 500 && !matches(UNSUPPORTED))
        || (status == 0 && !matches("invalid_request|invalid_prompt|content_filter"))) {
      return toFailure(Kind.TRANSIENT, "");
    }
    return toFailure(Kind.REFUSED, refusalAdvice());
  }

  /** Whether this one request, with its output cap, is more than the plan allows in a minute. */
  public boolean exceedsMinuteLimit() {
    return matches("request too large") && matches("per min|\\btpm\\b");
  }

  public int status() {
    return status;
  }

  /** The start of the error body, in lower case. Patterns are matched against this. */
  public String text() {
    return text;
  }

  public boolean matches(String pattern) {
    return Pattern.compile(pattern).matcher(text).find();
  }

  /** The size of the context window that an overflow error states, or 0. */
  public int window() {
    Matcher size = Pattern.compile(WINDOW).matcher(text);
    return size.find()
        ? (int) Math.min(Integer.MAX_VALUE, Long.parseLong(size.group(1).replace(",", "")))
        : 0;
  }

  /** How long the server asks the client to wait before a retry. */
  public Optional<Duration> delay() {
    Matcher stated = Pattern.compile("(?:retrydelay\\W+|try again in )([\\d.]+)s").matcher(text);
    return scaled(header("Retry-After-Ms"), 1)
        .or(() -> scaled(header("Retry-After"), 1000))
        .or(() -> until(header("Retry-After")))
        .or(() -> stated.find() ? scaled(stated.group(1), 1000) : Optional.empty());
  }

  /** Turns a server's text into one safe line that ends a sentence, and masks any key in it. */
  static String quote(String text, Endpoint endpoint) {
    for (String secret : endpoint.secrets()) {
      text = text.replace(secret, "[key]");
    }
    String line = PlainText.line(text.replaceAll("\\s+", " "), 400);
    return line.isEmpty() || ".!?…。".indexOf(line.charAt(line.length() - 1)) >= 0
        ? line
        : line + ".";
  }

  private RequestFailure toFailure(Kind kind, String advice) {
    String what = status == 0 ? " failed" : " answered " + status;
    String quoted = quote(message, endpoint);
    return new RequestFailure(
        kind, endpoint.name() + what + (quoted.isEmpty() ? "." : ": " + quoted), advice, this);
  }

  private String keyAdvice() {
    Endpoint.ApiKey key = endpoint.key();
    return key.value().isEmpty()
        ? "No key was sent: set " + key.origin() + "."
        : "Check the key from " + key.origin() + ".";
  }

  private String refusalAdvice() {
    if (matches("does not support tools")) {
      return "Pick a model that can call tools.";
    } else if (matches("reasoning_effort.{0,40}none|v1/responses")) {
      return "This model calls tools only through the Responses API: use an endpoint that offers"
          + " it, or another model.";
    } else if (matches("\\bmodel|deployment")
        && (status == 404 || matches("not.(found|exist)|invalid model"))) {
      return "Check the model's name; `lungo doctor` lists the models.";
    } else if (status == 404 || status == 405) {
      return "Check the base URL, " + endpoint.url() + ": most end in /v1.";
    }
    return "";
  }

  private boolean has(Quirk quirk) {
    return endpoint.preset().quirks(endpoint.model()).contains(quirk)
        || endpoint.tuning().quirks().contains(quirk);
  }

  private String header(String name) {
    return String.join("", headers.getOrDefault(name, List.of())).strip();
  }

  private static String message(JsonNode error, String body) {
    JsonNode text =
        error.isTextual() ? error : error.path(error.has("message") ? "message" : "detail");
    String upstream = error.path("metadata").path("raw").asText("");
    if (text.isTextual()) {
      return text.asText() + " " + upstream;
    }
    return error.isMissingNode() ? body.replaceAll("<[^<>]{0,500}>", " ") : Json.write(error);
  }

  private static Optional<Duration> scaled(String number, int millis) {
    return number.matches("\\d{1,9}(\\.\\d+)?")
        ? Optional.of(Duration.ofMillis((long) (Double.parseDouble(number) * millis)))
        : Optional.empty();
  }

  private static Optional<Duration> until(String date) {
    try {
      Instant then = ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
      return Optional.of(Duration.between(Instant.now(), then)).filter(wait -> !wait.isNegative());
    } catch (DateTimeParseException notDate) {
      return Optional.empty();
    }
  }
}
