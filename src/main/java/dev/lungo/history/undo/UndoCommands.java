package dev.lungo.history.undo;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.SlashCommand.Choice;
import dev.lungo.conversation.SlashCommand.Option;
import dev.lungo.conversation.SlashCommand.Reply;
import dev.lungo.conversation.SlashCommand.Text;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.UndoRequest.OnConflict;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.secret.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The slash commands {@code /undo}, {@code /redo}, {@code /recover}, {@code /diff} and {@code
 * /rewind}.
 */
final class UndoCommands {
  private final Undo undo;
  private final UndoSettings undoSettings;
  private final Sessions sessions;
  private final Secrets secrets;

  private interface Attempt {
    UndoReport run(UndoRequest request) throws IOException, InterruptedException;
  }

  private interface Completion {
    Reply after(UndoReport report, Turn turn) throws IOException;
  }

  UndoCommands(Undo undo, UndoSettings undoSettings, Sessions sessions, Secrets secrets) {
    this.undo = undo;
    this.undoSettings = undoSettings;
    this.sessions = sessions;
    this.secrets = secrets;
  }

  List<SlashCommand> all() {
    return List.of(
        new SlashCommand(
            "undo",
            "[all | PATH]",
            "Take back what the last turn did to files",
            false,
            (arguments, turn) -> undo(request(arguments), turn),
            (arguments, turn) -> confirmUndo(request(arguments), turn)),
        new SlashCommand("redo", "", "Take back the last /undo", false, this::redo),
        new SlashCommand(
            "recover",
            "[PATH | N]",
            "Get back a file that an undo or a redo replaced",
            false,
            this::recover,
            this::chooseVersion),
        new SlashCommand(
            "diff",
            "[all] [PATH]",
            "Review what the last turn changed, or all turns",
            true,
            (arguments, turn) -> diff(arguments, diff -> diff.whole(secrets::mask)),
            (arguments, turn) ->
                diff(arguments, diff -> diff.browsable(secrets::mask, this::undoOf))),
        new SlashCommand(
            "rewind",
            "[last]",
            "Go back to an earlier turn: files, conversation or both",
            false,
            this::rewind));
  }

  private Reply undo(UndoRequest request, Turn turn) throws IOException, InterruptedException {
    undo.catchUpWithJobs();
    UndoHistory history = undo.history();
    UndoReport report = history.undo(request);
    return report.result() == UndoReport.Result.GIT_MOVED
        ? new Text(report.text() + "\nTo change the files anyway: lungo undo --force", true)
        : follow(report, history::undo, request, this::tellModel, turn);
  }

  /** Lists what an undo will do, and lets the user change that first. */
  private Reply confirmUndo(UndoRequest request, Turn turn)
      throws IOException, InterruptedException {
    undo.catchUpWithJobs();
    UndoHistory history = undo.history();
    Optional<UndoPreview> preview = history.preview(request);
    if (preview.isEmpty()) {
      return undo(request, turn);
    }
    return new UndoDialog(
            undoSettings.scope,
            preview.get(),
            request,
            chosen -> (none, later) -> attempt(history::undo, chosen, this::tellModel, later))
        .first();
  }

  private UndoRequest request(String arguments) throws IOException {
    return arguments.equalsIgnoreCase("all") || arguments.equals("--all")
        ? UndoRequest.CAREFUL.withUncertain()
        : UndoRequest.CAREFUL.limitedTo(paths(arguments));
  }

  /**
   * One path, which may hold spaces, or several. A deleted file cannot say which, so both count.
   */
  private List<Path> paths(String arguments) throws IOException {
    List<Path> paths = new ArrayList<>();
    if (!arguments.isEmpty()) {
      UndoHistory history = undo.history();
      String whole = arguments.replaceAll("^@?[\"']?|[\"']$", "");
      paths.add(history.resolve(whole));
      boolean quoted = arguments.matches("(?s).*[\"']");
      if (whole.contains(" ") && !quoted && !Files.exists(paths.get(0))) {
        for (String word : whole.split(" +@?", -1)) {
          paths.add(history.resolve(word));
        }
      }
    }
    return paths;
  }

  private Reply recover(String arguments, Turn turn) throws IOException, InterruptedException {
    if (!arguments.matches("\\d{1,9}")) {
      undo.catchUpWithJobs();
      return new Text(undo.history().listReplaced(paths(arguments)).text());
    }
    UndoReport report = undo.restoring(() -> undo.history().recover(Integer.parseInt(arguments)));
    if (report.result() == UndoReport.Result.DONE) {
      turn.add(Message.User.note("The user put back an earlier file. " + report.text()));
    }
    return new Text(secrets.mask(report.text()), report.result() != UndoReport.Result.DONE);
  }

  private Reply chooseVersion(String arguments, Turn turn)
      throws IOException, InterruptedException {
    undo.catchUpWithJobs();
    List<Option> options = new ArrayList<>();
    UndoMessages messages = new UndoMessages(undoSettings.scope);
    for (ReplacedVersions.Version version : undo.history().replaced(paths(arguments))) {
      String number = Integer.toString(version.number());
      options.add(new Option(messages.describe(version), (none, later) -> recover(number, later)));
    }
    return options.isEmpty()
        ? recover(arguments, turn)
        : new Choice("Recover which version?", options);
  }

  private Reply redo(String arguments, Turn turn) throws IOException, InterruptedException {
    if (!arguments.isEmpty()) {
      throw new UsageException("/redo takes nothing after it.");
    }
    return attempt(undo.history()::redo, UndoRequest.CAREFUL, this::tellModel, turn);
  }

  private Reply diff(String arguments, Function<TurnDiff, Reply> reply) throws IOException {
    String path = arguments.replaceFirst("(?i)^(--)?all( +|$)", "");
    int turns = path.length() < arguments.length() ? Integer.MAX_VALUE : 1;
    Predicate<Path> named = UndoRequest.CAREFUL.limitedTo(paths(path))::selects;
    TurnDiff diff = undo.history().diff(turns, named, named);
    if (!diff.isEmpty()) {
      return reply.apply(diff);
    }
    return new Text(
        path.isEmpty()
            ? "No changes."
            : "No turn changed "
                + PlainText.line(path, 200)
                + ". /diff all lists what did change.");
  }

  private SlashCommand.Handler undoOf(List<Path> paths) {
    return (none, turn) -> confirmUndo(UndoRequest.CAREFUL.limitedTo(paths), turn);
  }

  private Reply rewind(String arguments, Turn turn) throws IOException, InterruptedException {
    List<Sessions.PastTurn> turns = sessions.turns();
    if (arguments.equalsIgnoreCase("last") && !turns.isEmpty()) {
      return rewindLast(turns.get(turns.size() - 1));
    } else if (!arguments.isEmpty() && !turns.isEmpty()) {
      throw new UsageException("Use /rewind or /rewind last.");
    }
    List<Option> options = new ArrayList<>();
    for (int at = turns.size() - 1; at >= 0; at--) {
      List<Sessions.PastTurn> dropped = turns.subList(at, turns.size());
      String label = (at + 1) + ". " + PlainText.line(turns.get(at).prompt(), 70);
      options.add(new Option(label, (none, picked) -> whatToRewind(dropped)));
    }
    return options.isEmpty()
        ? new Text("There is no earlier turn.")
        : new Choice("Go back to just before which turn?", options);
  }

  /** Asks nothing if the turn left no change to take back. */
  private Reply rewindLast(Sessions.PastTurn last) throws IOException, InterruptedException {
    undo.catchUpWithJobs();
    if (undoSettings.history(last.id()::equals).preview(UndoRequest.CAREFUL).isPresent()) {
      return whatToRewind(List.of(last));
    }
    sessions.rewindTo(last.id());
    return new SlashCommand.Switched(rewound(last), last.prompt());
  }

  private static String rewound(Sessions.PastTurn turn) {
    return "The conversation is back to before \"" + PlainText.line(turn.prompt(), 70) + "\".";
  }

  private Reply whatToRewind(List<Sessions.PastTurn> dropped) {
    Set<String> ids = dropped.stream().map(Sessions.PastTurn::id).collect(Collectors.toSet());
    UndoHistory files = undoSettings.history(ids::contains);
    Sessions.PastTurn first = dropped.get(0);
    String rewound = rewound(first);
    Completion both =
        (report, turn) -> {
          sessions.rewindTo(first.id());
          files.takeNotesForModel(); // The model no longer knows of these turns.
          boolean any = report.result() == UndoReport.Result.DONE;
          return new SlashCommand.Switched(
              any ? report.text() + "\n" + rewound : rewound, first.prompt());
        };
    return new Choice(
        "Rewind what?",
        List.of(
            new Option(
                "Files and conversation",
                (none, turn) -> attempt(files::undoAll, UndoRequest.CAREFUL, both, turn)),
            new Option(
                "Files only",
                (none, turn) ->
                    attempt(files::undoAll, UndoRequest.CAREFUL, this::tellModel, turn)),
            new Option(
                "Conversation only",
                (none, turn) -> {
                  sessions.rewindTo(first.id());
                  return new SlashCommand.Switched(
                      rewound + " The files are as they were.", first.prompt());
                })));
  }

  /**
   * Tries a request, and asks the user about whatever stops it. The files are read again after the
   * answer, since they may have changed meanwhile.
   */
  private Reply attempt(Attempt attempt, UndoRequest request, Completion completion, Turn turn)
      throws IOException, InterruptedException {
    return follow(undo.restoring(() -> attempt.run(request)), attempt, request, completion, turn);
  }

  private Reply follow(
      UndoReport report, Attempt attempt, UndoRequest request, Completion completion, Turn turn)
      throws IOException {
    BiFunction<String, UndoRequest, Option> retry =
        (label, other) ->
            new Option(label, (none, later) -> attempt(attempt, other, completion, later));
    Option leave =
        new Option("Leave everything as it is", (none, later) -> new Text("Nothing was changed."));
    return switch (report.result()) {
      case DONE, NOTHING_TO_DO -> completion.after(report, turn);
      case GIT_MOVED ->
          new Choice(
              report.text(),
              List.of(leave, retry.apply("Change the files anyway", request.evenIfGitMoved())));
      case CONFLICT ->
          new Choice(
              secrets.mask(report.text()),
              List.of(
                  leave,
                  retry.apply(
                      "Keep the later edits, and restore the other files",
                      request.with(OnConflict.SKIP)),
                  retry.apply("Overwrite the later edits", request.with(OnConflict.OVERWRITE))));
    };
  }

  private Reply tellModel(UndoReport report, Turn turn) throws IOException {
    undo.tellModel(undo.history(), turn);
    return new Text(report.text());
  }
}
