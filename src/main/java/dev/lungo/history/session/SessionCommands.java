package dev.lungo.history.session;

import dev.lungo.config.Settings;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Workspace;
import dev.lungo.safety.secret.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/** The slash commands that switch, name and export the session. */
final class SessionCommands {
  private final Sessions sessions;
  private final SessionStore store;
  private final Settings settings;
  private final Workspace workspace;
  private final Secrets secrets;

  SessionCommands(
      Sessions sessions,
      SessionStore store,
      Settings settings,
      Workspace workspace,
      Secrets secrets) {
    this.sessions = sessions;
    this.store = store;
    this.settings = settings;
    this.workspace = workspace;
    this.secrets = secrets;
  }

  List<SlashCommand> all() {
    return List.of(
        new SlashCommand("clear", "", "Begin a new session; this one is kept", false, this::clear),
        new SlashCommand("new", "", "The same as /clear", false, this::clear).replaceable(),
        new SlashCommand("resume", "[ID]", "Go on with a saved session", false, this::resume),
        new SlashCommand("fork", "[ID]", "Go on in a copy of this session", false, this::fork),
        new SlashCommand("title", "[TEXT]", "Show or set this session's title", true, this::title),
        new SlashCommand("export", "[FILE]", "Save this session as Markdown", true, this::export));
  }

  private SlashCommand.Reply clear(String unused, Turn turn) throws IOException {
    Optional<SavedSession> old = sessions.current().saved();
    sessions.switchTo(null, false);
    return new SlashCommand.Switched(
        "New session." + old.map(saved -> " /resume " + saved.id() + " goes back.").orElse(""));
  }

  private SlashCommand.Reply resume(String id, Turn turn) throws IOException {
    if (!id.isEmpty()) {
      return open(store.find(id), false, turn);
    }
    // `lungo --resume --fork` comes here to pick, before anything has been said.
    boolean fork = settings.get(Sessions.FORK) && turn.transcript().messages().isEmpty();
    List<SlashCommand.Option> options =
        store.list(false).stream()
            .filter(saved -> !saved.id().equals(sessions.id()))
            .map(
                saved ->
                    new SlashCommand.Option(
                        saved.line(), (words, later) -> open(saved, fork, later)))
            .toList();
    return options.isEmpty()
        ? new SlashCommand.Text("There is no other session in this folder.")
        : new SlashCommand.Choice("Resume which session?", options);
  }

  private SlashCommand.Reply fork(String id, Turn turn) throws IOException {
    return open(id.isEmpty() ? current() : store.find(id), true, turn);
  }

  private SlashCommand.Reply open(SavedSession saved, boolean fork, Turn turn) throws IOException {
    if (!fork && saved.id().equals(sessions.id())) {
      return new SlashCommand.Text("That is this session.");
    }
    sessions.switchTo(saved, fork);
    sessions.current().changeOfModel().ifPresent(turn::notice);
    return new SlashCommand.Switched(
        (fork ? "Forked \"" : "Resumed \"")
            + saved.title()
            + "\" as session "
            + sessions.id()
            + ".");
  }

  private SlashCommand.Reply title(String text, Turn turn) throws IOException {
    if (text.isEmpty()) {
      return new SlashCommand.Text(current().line());
    }
    sessions.current().setTitle(secrets.mask(text));
    return new SlashCommand.Text("Title set.");
  }

  private SlashCommand.Reply export(String name, Turn turn) throws IOException {
    name = name.replaceFirst("^([\"'])(.*)\\1$", "$2");
    String markdown = MarkdownExport.markdown(current());
    Path file =
        settings
            .directories()
            .resolve(workspace.root(), name.isEmpty() ? sessions.id() + ".md" : name);
    if (Files.exists(file)) {
      throw new UsageException(file + " exists. Name another file: /export FILE");
    }
    Files.write(file, markdown.getBytes(StandardCharsets.UTF_8), StandardOpenOption.CREATE_NEW);
    return new SlashCommand.Text("Wrote " + workspace.display(file) + ".");
  }

  private SavedSession current() throws IOException {
    return sessions
        .current()
        .saved()
        .orElseThrow(() -> new UsageException("This session is empty, or could not be saved."));
  }
}
