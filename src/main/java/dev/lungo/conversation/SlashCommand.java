package dev.lungo.conversation;

import java.io.IOException;
import java.util.List;

/**
 * A command that lungo handles itself, such as {@code /undo}. Every front end offers the same
 * commands, and draws their replies in its own way.
 *
 * @param name without the slash
 * @param hint its arguments, such as {@code [NAME]}; empty if it takes none
 * @param anytime whether it is safe to run while a turn is under way
 * @param handler carries it out, and asks only what it must
 * @param interactive what a front end runs instead if a user is there to confirm it
 */
public record SlashCommand(
    String name,
    String hint,
    String description,
    boolean anytime,
    Handler handler,
    Handler interactive) {

  /** A command that needs no confirmation. */
  public SlashCommand(
      String name, String hint, String description, boolean anytime, Handler handler) {
    this(name, hint, description, anytime, handler, handler);
  }

  /** Carries a command out. It throws {@code UsageException} for wrong arguments. */
  @FunctionalInterface
  public interface Handler {
    Reply run(String arguments, Turn turn) throws IOException, InterruptedException;
  }

  /** What the front end should do next. */
  public sealed interface Reply {}

  /** Show plain text, with its lines and spaces kept. */
  public record Text(String text, boolean failed) implements Reply {
    public Text(String text) {
      this(text, false);
    }
  }

  /** Show a unified diff. A front end may let the user browse its {@code files} instead. */
  public record Patch(String unified, List<FileDiff> files) implements Reply {
    public Patch(String unified) {
      this(unified, List.of());
    }
  }

  /** Run a turn with this text as the prompt. */
  public record Prompt(String text) implements Reply {}

  /**
   * The conversation was replaced by another one. Show its last messages, then this text.
   *
   * @param draft the message that a rewind took back, for the user to edit; or empty
   */
  public record Switched(String text, String draft) implements Reply {
    public Switched(String text) {
      this(text, "");
    }
  }

  /** Show {@code title}, and let the user search the options and pick one, or none. */
  public record Choice(String title, List<Option> options) implements Reply {}

  /** One option of a {@link Choice}. Its handler is given no arguments. */
  public record Option(String label, Handler handler) {}
}
