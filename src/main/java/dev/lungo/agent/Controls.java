package dev.lungo.agent;

import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.EndpointSetup;
import dev.lungo.provider.Providers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What an interactive front end can see of an {@link Agent} and do with it between turns. */
public final class Controls {
  private final CurrentAssembly current;
  private final RunningTurns turns;

  /**
   * The facts for a status line.
   *
   * @param effort the level of reasoning; empty if the server chooses
   * @param sandbox a few words, such as "this folder + loopback" or "off"
   * @param contextPercent how full the window is
   * @param usage of the whole session
   * @param jobs how many still run
   */
  public record Status(
      String model,
      String effort,
      Mode mode,
      String sandbox,
      int contextPercent,
      Usage usage,
      int jobs) {}

  Controls(CurrentAssembly current, RunningTurns turns) {
    this.current = current;
    this.turns = turns;
  }

  /** Quick enough to call at each redraw. */
  public Status status() {
    return new Status(
        assembly().providers.model().name(),
        assembly().providers.reasoning(),
        assembly().permissions.mode(),
        assembly().shell.sandbox().describe(),
        assembly().compaction.percentUsed(assembly().transcript),
        assembly().providers.spent(),
        assembly().shell.runningJobs().size());
  }

  /** The settings in force. A reload replaces them. */
  public Settings settings() {
    return current.settings();
  }

  /** A reload replaces it, so do not keep it from one turn to the next. */
  public Workspace workspace() {
    return assembly().workspace;
  }

  public String sessionId() {
    return assembly().sessions.id();
  }

  /** The conversation as the model now sees it. */
  public List<Message> messages() {
    return assembly().transcript.messages();
  }

  /** The message that began the last turn of this conversation. */
  public Optional<String> lastPrompt() throws IOException {
    return assembly().sessions.turns().stream()
        .map(turn -> turn.prompt())
        .reduce((earlier, later) -> later);
  }

  /** The title and age of the last other session here, such as {@code "fix the cart", 2 h ago}. */
  public Optional<String> lastSession() {
    return assembly().sessions.describeLast();
  }

  /** The text with every known secret hidden, for whatever a front end stores. */
  public String mask(String text) {
    return assembly().secrets.mask(text);
  }

  public void setMode(Mode mode) {
    assembly().permissions.setMode(mode);
  }

  /** Gets ready for a request, without blocking: the user has begun to type. */
  public void warmUp() {
    assembly().providers.warmUp();
  }

  /**
   * The files that the user names with {@code @} in this text, which may now be read with no
   * question. Pass only what the user wrote, and not what a command or a long paste expands to.
   */
  public List<String> mentionedFiles(String typed) {
    List<String> files =
        MentionedFiles.in(
            typed,
            assembly().permissions::resolve,
            text -> assembly().newTurn().emit(new AgentEvent.Notice(text)));
    allowReading(files);
    return files;
  }

  /** Lets the tools read, with no question, files that the user has picked. */
  public void allowReading(List<String> files) {
    for (String file : files) {
      assembly().permissions.allowReading(assembly().permissions.resolve(file));
    }
  }

  /** Gives the model these words at the next step of the turn under way. */
  public void steer(String text) {
    steer(text, List.of());
  }

  /** The same, with the contents of some files attached. */
  public void steer(String text, List<String> files) {
    assembly().steering.add(text, turn -> MentionedFiles.attach(files, assembly(), turn));
  }

  /**
   * Takes back the steering that the model has not received. Call it when a turn has ended, too.
   */
  public List<String> takeSteering() {
    return assembly().steering.drain();
  }

  /** Makes the running command a job. Returns false if none runs. */
  public boolean moveToBackground() {
    return assembly().shell.moveToBackground();
  }

  /** Sorted by name. */
  public List<SlashCommand> commands() {
    List<SlashCommand> all =
        new ArrayList<>(assembly().providers.switchCommands(current::readSettings));
    all.addAll(new ReloadCommands(current).all());
    all.addAll(new StatusCommands(assembly(), settings()).all());
    all.addAll(assembly().features.commands());
    return SlashCommand.merge(all);
  }

  /**
   * Runs the command that a prompt begins with. Text that names no command, such as a path, is a
   * prompt for the model.
   *
   * @param attended whether a user is there to confirm and choose
   */
  public SlashCommand.Reply interpret(String prompt, boolean attended) {
    if (!prompt.startsWith("/")) {
      return new SlashCommand.Prompt(prompt);
    }
    String[] words = (prompt.substring(1) + " ").split("\\s", 2);
    List<SlashCommand> commands = commands();
    Optional<SlashCommand> command = SlashCommand.find(commands, words[0]);
    if (command.isPresent()) {
      return run(attended ? command.get().interactive() : command.get().handler(), words[1]);
    } else if (words[0].matches("(?i)login|copy|exit")) { // A key after /login must not be sent.
      return new SlashCommand.Text(
          "/" + words[0] + " works only in the REPL. Run `lungo` in a terminal.", true);
    } else if (words[0].equalsIgnoreCase("help")) {
      return new SlashCommand.Text(
          commands.stream()
              .map(
                  one ->
                      ("/" + one.name() + " " + one.hint()).strip() + "\n    " + one.description())
              .collect(Collectors.joining("\n")));
    }
    return new SlashCommand.Prompt(prompt);
  }

  /** Starts again with the settings on disk, as {@code /reload} does. */
  public void reload() throws IOException {
    current.replace(current.readSettings(), current.addedFolders());
  }

  /** What {@code /login} needs in order to offer providers and models. */
  public EndpointSetup endpoints() {
    return new EndpointSetup(current.readSettings());
  }

  /** The provider or URL in use. */
  public String provider() {
    return assembly().providers.provider();
  }

  /** Saves an endpoint as the user's default, switches to it, and returns what to tell the user. */
  public String login(EndpointSetup.Choice choice, String model) throws IOException {
    try {
      return assembly().providers.login(choice, model, current::readSettings);
    } finally {
      Providers.keys(current.readSettings()).forEach(assembly().secrets::hideKey);
    }
  }

  /**
   * Runs the handler of a command or option; {@link Agent#cancel} stops it. Errors come back as
   * text.
   */
  public SlashCommand.Reply run(SlashCommand.Handler handler, String arguments) {
    Turn turn = assembly().newTurn();
    try (Cancellation.Registration unused = turns.enter(turn, false)) {
      return handler.run(arguments.strip(), turn);
    } catch (IOException | UncheckedIOException | UsageException failure) {
      return new SlashCommand.Text(ErrorMessages.describe(failure), true);
    } catch (InterruptedException cancelled) {
      return new SlashCommand.Text("Stopped.", true);
    }
  }

  /**
   * Runs a command that the user typed, outside the sandbox and with no approval. Its events are
   * those of a tool call, and the model is told what it printed.
   */
  public void runShell(String command) {
    Turn turn = assembly().newTurn();
    try (Cancellation.Registration unused = turns.enter(turn, true)) {
      ToolOutput output =
          assembly().shell.run(command, Effect.Reach.HOST, Duration.ofHours(1), turn);
      assembly().secrets.refresh(); // The command may have written a secret file.
      turn.add(Message.User.note("The user ran `" + command + "`:\n" + output.text()));
    }
  }

  /** The same on a terminal, with no events. Returns the command's exit status. */
  public int runShell(TerminalCommand command) throws IOException, InterruptedException {
    Turn turn = assembly().newTurn();
    try (Cancellation.Registration unused = turns.enter(turn, true)) {
      return command.run(assembly(), turn);
    }
  }

  /** What the agent changed in this run, as a patch that {@code git apply} takes. */
  public byte[] patch() throws IOException {
    return assembly().undo.patch();
  }

  /** The changed paths that the latest {@link #patch} lacks. */
  public List<String> leftOutOfPatch() {
    return assembly().undo.leftOutOfPatch();
  }

  private Assembly assembly() {
    return current.get();
  }
}
