package dev.lungo.tool;

import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import java.util.List;

/**
 * The entry class of a feature: what it offers the model and the user. Its constructor reads its
 * settings and takes the features that it needs as arguments, and neither registers nor starts
 * anything. A feature that acts around calls or between replies also has methods that return an
 * {@link Interceptor} or a supervisor, which {@code Assembly} puts in order.
 */
public interface Feature extends AutoCloseable {
  /** Adds the feature's tools and begins its background work. Called once, before any turn. */
  default void start(Toolbox toolbox) {}

  /** Its part of the system prompt. It is read once for each conversation. */
  default String promptText() {
    return "";
  }

  /** Its slash commands. They are asked for on each use, so they cost nothing at the start. */
  default List<SlashCommand> commands() {
    return List.of();
  }

  /**
   * Its lines of {@code /status}: what is in force now, and where it comes from. It must be quick,
   * start nothing, and be safe to call while a turn runs.
   */
  default List<StatusEntry> status() {
    return List.of();
  }

  /**
   * Its lines of {@code /doctor} and {@code lungo doctor}: whether what it needs is there and
   * works. It may take some seconds and run programs, and no turn runs meanwhile. The warnings and
   * failures of {@link #status} are shown there too, and need not be repeated.
   */
  default List<StatusEntry> diagnose(Turn turn) throws InterruptedException {
    return List.of();
  }

  /** Stops what it started. It may be called before {@link #start}, or while a turn still ends. */
  @Override
  default void close() {}
}
