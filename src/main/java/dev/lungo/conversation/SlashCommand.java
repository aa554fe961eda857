package dev.lungo.conversation;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A command that lungo handles itself, such as {@code /undo}. Every front end offers the same
 * commands, and draws their replies in its own way.
 *
 * @param name without the slash
 * @param hint its arguments, such as {@code [NAME]}; empty if it takes none
 * @param anytime whether it is safe to run while a turn is under way
 * @param handler carries it out, and asks only what it must
 * @param interactive what a front end runs instead if a user is there to confirm it
 * @param isReplaceable see {@link #replaceable}
 */
public record SlashCommand(
    String name,
    String hint,
    String description,
    boolean anytime,
    Handler handler,
    Handler interactive,
    boolean isReplaceable) {

  /** A command that asks for confirmation where a user is there to give it. */
  public SlashCommand(
      String name,
      String hint,
      String description,
      boolean anytime,
      Handler handler,
      Handler interactive) {
    this(name, hint, description, anytime, handler, interactive, false);
  }

  /** A command that needs no confirmation. */
  public SlashCommand(
      String name, String hint, String description, boolean anytime, Handler handler) {
    this(name, hint, description, anytime, handler, handler);
  }

  /**
   * The same command, but one of the user's own may take its name. It is then called {@code
   * /lungo:NAME}.
   */
  public SlashCommand replaceable() {
    return new SlashCommand(name, hint, description, anytime, handler, interactive, true);
  }

  /**
   * One command for each name, sorted. Of two with one name in any letter case the earlier keeps
   * it, unless that is {@link #replaceable}.
   */
  public static List<SlashCommand> merge(List<SlashCommand> commands) {
    Map<String, SlashCommand> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    commands.stream()
        .filter(one -> !one.isReplaceable)
        .forEach(one -> byName.putIfAbsent(one.name, one));
    for (SlashCommand one : commands) {
      if (one.isReplaceable && byName.putIfAbsent(one.name, one) != null) {
        String name = "lungo:" + one.name;
        byName.putIfAbsent(
            name,
            new SlashCommand(
                name, one.hint, one.description, one.anytime, one.handler, one.interactive));
      }
    }
    return List.copyOf(byName.values());
  }

  /** The command of this name, in any letter case. */
  public static Optional<SlashCommand> find(List<SlashCommand> commands, String name) {
    return commands.stream().filter(command -> command.name.equalsIgnoreCase(name)).findFirst();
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

  /** Run a turn that begins with this prompt, and in which {@code work} takes the model's place. */
  public record Task(String prompt, Work work) implements Reply {}

  /** The body of a {@link Task}. It adds its answer to the conversation. */
  @FunctionalInterface
  public interface Work {
    Outcome run(Turn turn) throws InterruptedException;
  }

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
