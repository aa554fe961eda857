package dev.lungo.provider;

import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelDecorator;
import dev.lungo.model.ModelException;
import dev.lungo.model.Request;
import dev.lungo.provider.http.NetworkSettings;
import dev.lungo.provider.http.RequestFailure;
import dev.lungo.provider.http.ServerError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Sends a request again after a temporary failure, with exponential backoff. Whatever the failed
 * attempt streamed is discarded.
 */
final class RetryPolicy implements ModelDecorator {
  private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);
  private static final Duration MAX_WAIT = Duration.ofMinutes(10);

  private final NetworkSettings network;

  /**
   * The names of the models that have answered. If another cannot be reached, its address is likely
   * wrong.
   */
  private final Set<String> answered = ConcurrentHashMap.newKeySet();

  RetryPolicy(NetworkSettings network) {
    this.network = network;
  }

  @Override
  public Message.Assistant reply(Request request, Turn turn, Model model)
      throws ModelException, InterruptedException {
    Request next = request;
    List<RequestFailure.Kind> failures = new ArrayList<>();
    while (true) {
      try {
        Message.Assistant reply = model.reply(next, turn);
        answered.add(model.name());
        return reply;
      } catch (RequestFailure failure) {
        int maxRetries =
            failure.kind == RequestFailure.Kind.UNREACHABLE && !answered.contains(model.name())
                ? 1
                : failure.kind.retries;
        if (failures.size() >= network.retries()
            || Collections.frequency(failures, failure.kind) >= maxRetries) {
          throw failures.size() < 2
              ? failure
              : new ModelException(
                  failure.getMessage() + " Gave up after " + (failures.size() + 1) + " tries.",
                  failure);
        }
        failures.add(failure.kind);
        pause(failure, failures.size(), turn);
        if (failure.kind == RequestFailure.Kind.BAD_CALL && !request.tools().isEmpty()) {
          // The note joins the conversation, so that later requests begin with this one.
          turn.add(rejectionNote(failure));
          next = request.withMessages(turn.transcript().messages());
        }
      }
    }
  }

  private void pause(RequestFailure failure, int attempt, Turn turn)
      throws ModelException, InterruptedException {
    Duration backoff = network.retryDelay().multipliedBy(1L << Math.min(attempt - 1, 20));
    long usual = Collections.min(List.of(backoff, MAX_BACKOFF)).toMillis();
    Duration delay =
        Optional.ofNullable(failure.serverError)
            .flatMap(ServerError::delay)
            .orElse(Duration.ofMillis(usual * 3 / 4))
            .plusMillis(ThreadLocalRandom.current().nextLong(usual / 4 + 1));
    if (delay.compareTo(MAX_WAIT) > 0) {
      throw new ModelException(
          failure.reason
              + " It asks for a pause of "
              + delay.toMinutes()
              + " minutes: try again then, or switch model.",
          failure);
    }
    turn.emit(new AgentEvent.Retrying(failure.reason, attempt, delay));
    turn.cancellation()
        .interruptibly(() -> new CountDownLatch(1).await(delay.toMillis(), TimeUnit.MILLISECONDS));
  }

  private static Message rejectionNote(RequestFailure failure) {
    return Message.User.note(
        "Your last tool call was rejected. "
            + failure.reason
            + " Send it again, with arguments that match the tool's schema.");
  }
}
