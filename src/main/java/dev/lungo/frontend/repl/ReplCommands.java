package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.repl.dialog.ListPicker;
import dev.lungo.frontend.repl.input.FuzzyMatcher;
import dev.lungo.frontend.repl.terminal.Console;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.TurnView;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs slash commands, both the agent's and the REPL's own, and shows their replies. */
final class ReplCommands {
  /** The commands that also work without a slash. */
  private static final List<String> BARE = List.of("exit", "quit", "clear");

  /** Each of these commands, and what Claude Code, Codex, pi or opencode call the nearest thing. */
  private static final Map<String, List<String>> OTHER_NAMES =
      Map.of(
          "reasoning", List.of("effort", "thinking"),
          "status", List.of("config", "settings", "hooks", "session"),
          "cost", List.of("usage", "stats"),
          "remember", List.of("memory"),
          "mode", List.of("approvals"),
          "title", List.of("rename", "name"),
          "resume", List.of("continue", "sessions"),
          "jobs", List.of("tasks", "ps", "bashes"),
          "login", List.of("connect", "auth"),
          "review", List.of("code-review", "security-review"));

  private final ReplScreen ui;
  private final Controls controls;
  private final Supplier<TurnView> view;
  private final Console.Task leave;
  private volatile @Nullable List<SlashCommand> known;

  /** A command as it was typed. */
  record Typed(String name, String arguments) {}

  ReplCommands(ReplScreen ui, Controls controls, Supplier<TurnView> view, Console.Task leave) {
    this.ui = ui;
    this.controls = controls;
    this.view = view;
    this.leave = leave;
  }

  /**
   * Parses a draft as a slash command. A path, such as {@code /etc/hosts}, is not one. Nor is a
   * draft that begins with a space.
   */
  static Optional<Typed> parse(String draft) {
    String line = BARE.contains(draft.stripTrailing()) ? "/" + draft.stripTrailing() : draft;
    if (line.equals("?")) {
      return Optional.of(new Typed("help", ""));
    } else if (!line.startsWith("/")) {
      return Optional.empty();
    }
    String[] words = line.substring(1).split("\\s+", 2);
    String name =
        words[0].equalsIgnoreCase("quit") ? "exit" : words[0].isEmpty() ? "help" : words[0];
    return name.contains("/")
        ? Optional.empty()
        : Optional.of(new Typed(name, words.length > 1 ? words[1] : ""));
  }

  /**
   * Every command, sorted by name. The list comes from disk, so it is cached until {@link #forget}.
   */
  List<SlashCommand> all() {
    List<SlashCommand> commands = known;
    if (commands == null) {
      List<SlashCommand> all = new ArrayList<>();
      all.add(own("exit", "Leave, and stop all jobs", leave));
      all.add(own("help", "Show the commands and keys", () -> HelpText.print(all(), ui.out)));
      all.add(
          new SlashCommand(
              "login",
              "",
              "Change the provider or its key",
              false,
              (none, turn) ->
                  new SlashCommand.Text(
                      new EndpointDialog(ui, controls.endpoints()).login(controls))));
      all.add(new CopyCommand(ui, controls).command());
      all.addAll(controls.commands());
      commands = SlashCommand.merge(all);
      known = commands;
    }
    return commands;
  }

  void forget() {
    known = null;
  }

  boolean mustWait(Typed typed) {
    return find(typed.name()).filter(command -> !command.anytime()).isPresent();
  }

  /**
   * Runs a command on this thread, shows its reply and returns that. The caller runs the turn, if
   * the reply asks for one.
   */
  SlashCommand.Reply run(Typed typed, boolean besideTurn) throws InterruptedException {
    SlashCommand command = find(typed.name()).orElseThrow(() -> unknown(typed.name()));
    if (find("lungo:" + command.name()).isPresent()) {
      ui.tell(
          "This is your own /" + command.name() + ". lungo's is /lungo:" + command.name() + ".",
          TextStyle.DIM);
    }
    String arguments = ui.composer.pastes().expand(typed.arguments());
    SlashCommand.Reply reply = controls.run(command.interactive(), arguments);
    if (reply instanceof SlashCommand.Patch patch) {
      new DiffBrowser(ui, view.get(), patch)
          .browse(
              besideTurn
                  ? null
                  : handler -> {
                    follow(controls.run(handler, ""));
                    return controls.run(command.interactive(), arguments);
                  });
      return reply;
    }
    return follow(reply);
  }

  private SlashCommand.Reply follow(SlashCommand.Reply first) throws InterruptedException {
    SlashCommand.Reply reply = first;
    while (reply instanceof SlashCommand.Choice choice) {
      Optional<SlashCommand.Option> picked = choose(choice);
      reply =
          picked.isEmpty()
              ? new SlashCommand.Text("Nothing was chosen.")
              : controls.run(picked.get().handler(), "");
    }
    if (reply instanceof SlashCommand.Text text) {
      ui.tell(text.text(), TextStyle.PLAIN);

    } else if (reply instanceof SlashCommand.Switched switched) {
      List<Message> messages = controls.messages();
      ui.console.post(() -> view.get().replay(messages));
      ui.tell(switched.text(), TextStyle.PLAIN);
      ui.console.post(() -> ui.rewound(switched.draft()));
    }
    return reply;
  }

  /** Lets the user pick. What does not fit the picker's one row of title is printed above it. */
  private Optional<SlashCommand.Option> choose(SlashCommand.Choice choice)
      throws InterruptedException {
    String title = choice.title().strip();
    String[] lines = title.split("\n", 2);
    if (lines.length > 1 && lines[0].endsWith("?") && lines[0].length() <= 40) {
      ui.tell(lines[1], TextStyle.PLAIN);
      title = lines[0];
    } else if (lines.length > 1 || title.length() > 40) {
      ui.tell(title, TextStyle.PLAIN);
      title = "Choose:";
    }
    return ui.dialogs.ask(new ListPicker<>(title, choice.options(), SlashCommand.Option::label));
  }

  private Optional<SlashCommand> find(String name) {
    return SlashCommand.find(all(), name);
  }

  private SlashCommand own(String name, String description, Console.Task action) {
    return new SlashCommand(
        name,
        "",
        description,
        true,
        (arguments, turn) -> {
          ui.console.post(action);
          return new SlashCommand.Text("");
        });
  }

  private UsageException unknown(String name) {
    String guess =
        OTHER_NAMES.entrySet().stream()
            .filter(ours -> ours.getValue().contains(name.toLowerCase(Locale.ROOT)))
            .map(Map.Entry::getKey)
            .findFirst()
            .or(
                () ->
                    new FuzzyMatcher(all().stream().map(SlashCommand::name).toList()).closest(name))
            .map(meant -> "Did you mean /" + meant + "?")
            .orElse("/help lists them.");
    return new UsageException(
        "There is no command /" + name + ". " + guess + " To send it as text, begin with a space.");
  }
}
