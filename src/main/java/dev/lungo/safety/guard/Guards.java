package dev.lungo.safety.guard;

import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.loop.Supervisor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Stops a turn that makes no progress. {@link LoopGuard} compares each step with the ones before
 * it, and first warns and then stops a model that repeats itself. {@link AnswerGuard} asks again
 * after a reply that is no answer. {@link TurnDeadline} cancels a turn that has run past {@code
 * --timeout}.
 */
public final class Guards {
  private static final Key<Optional<Duration>> TIMEOUT =
      Key.optional("timeout", SettingValue::duration)
          .flag("--timeout DURATION", "Stop a turn after this long: 90s, 10m, 1h30m.");

  public static final List<Key<?>> KEYS = List.of(TIMEOUT);

  private final Supervisor deadline;

  public Guards(Settings settings) {
    Optional<Duration> limit = settings.get(TIMEOUT);
    deadline =
        limit.isEmpty()
            ? Supervisor.NONE
            : new TurnDeadline(limit.get(), settings.strongest(TIMEOUT).orElseThrow().text());
  }

  public Supervisor deadline() {
    return deadline;
  }

  /** Watches the replies of a conversation, a subagent's too. */
  public Supervisor loopGuard() {
    return Supervisor.all(List.of(new AnswerGuard(), new LoopGuard()));
  }
}
