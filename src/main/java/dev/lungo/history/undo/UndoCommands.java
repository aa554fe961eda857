package dev.lungo.history.undo;

import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.SlashCommand.Choice;
import dev.lungo.conversation.SlashCommand.Option;
import dev.lungo.conversation.SlashCommand.Reply;
import dev.lungo.conversation.SlashCommand.Text;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.session.Sessions;
import dev.lungo.history.undo.UndoHistory.OnConflict;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.secret.Secrets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The slash commands {@code /undo}, {@code /redo}, {@code /diff} and {@code /rewind}. */
final class UndoCommands {
  private final Undo undo;
  private final UndoSettings undoSettings;
  private final Sessions sessions;
  private final Secrets secrets;

  private interface Attempt {
    UndoReport run(OnConflict onConflict) throws IOException, InterruptedException;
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
            "undo", "[all]", "Take back what the last turn did to files", false, this::undo),
        new SlashCommand("redo", "", "Take back the last /undo", false, this::redo),
        new SlashCommand(
            "diff", "[all]", "Show what the last turn changed, or all turns", true, this::diff),
        new SlashCommand(
            "rewind",
            "",
            "Go back to an earlier turn: files, conversation or both",
            false,
            this::rewind));
  }

  private Reply undo(String arguments, Turn turn) throws IOException, InterruptedException {
    boolean all = isAll("undo", arguments);
    UndoHistory history = undo.history();
    return attempt(onConflict -> history.undo(onConflict, all), this::tellModel, turn);
  }

  private Reply redo(String arguments, Turn turn) throws IOException, InterruptedException {
    if (!arguments.isEmpty()) {
      throw new UsageException("/redo takes nothing after it.");
    }
    return attempt(undo.history()::redo, this::tellModel, turn);
  }

  private Reply diff(String arguments, Turn turn) throws IOException {
    String diff = undo.history().diff(isAll("diff", arguments) ? Integer.MAX_VALUE : 1);
    return diff.isEmpty() ? new Text("No changes.") : new SlashCommand.Patch(secrets.mask(diff));
  }

  private Reply rewind(String arguments, Turn turn) throws IOException {
    List<Sessions.PastTurn> turns = sessions.turns();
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

  private Reply whatToRewind(List<Sessions.PastTurn> dropped) {
    Set<String> ids = dropped.stream().map(Sessions.PastTurn::id).collect(Collectors.toSet());
    UndoHistory files = undoSettings.history(ids::contains);
    Sessions.PastTurn first = dropped.get(0);
    String rewound =
        "The conversation is back to before \"" + PlainText.line(first.prompt(), 70) + "\".";
    Completion both =
        (report, turn) -> {
          sessions.rewindTo(first.id());
          files.takeNotesForModel(); // The model no longer knows of these turns.
          boolean any = report.result() == UndoReport.Result.DONE;
          return new SlashCommand.Switched(any ? report.text() + "\n" + rewound : rewound);
        };
    return new Choice(
        "Rewind what?",
        List.of(
            new Option(
                "Files and conversation", (none, turn) -> attempt(files::undoAll, both, turn)),
            new Option(
                "Files only", (none, turn) -> attempt(files::undoAll, this::tellModel, turn)),
            new Option(
                "Conversation only",
                (none, turn) -> {
                  sessions.rewindTo(first.id());
                  return new SlashCommand.Switched(rewound + " The files are as they were.");
                })));
  }

  /**
   * First tries in a way that stops at any conflict, and then asks the user. The files are read
   * again after the answer, since they may have changed meanwhile.
   */
  private Reply attempt(Attempt attempt, Completion completion, Turn turn)
      throws IOException, InterruptedException {
    UndoReport report = attempt.run(OnConflict.STOP);
    if (report.result() != UndoReport.Result.CONFLICT) {
      return completion.after(report, turn);
    }
    return new Choice(
        secrets.mask(report.text()),
        List.of(
            new Option(
                "Leave everything as it is", (none, later) -> new Text("Nothing was changed.")),
            new Option(
                "Keep the later edits, and restore the other files",
                (none, later) -> completion.after(attempt.run(OnConflict.SKIP), later)),
            new Option(
                "Overwrite the later edits",
                (none, later) -> completion.after(attempt.run(OnConflict.OVERWRITE), later))));
  }

  private Reply tellModel(UndoReport report, Turn turn) throws IOException {
    undo.tellModel(undo.history(), turn);
    return new Text(report.text());
  }

  private static boolean isAll(String command, String arguments) {
    if (!arguments.isEmpty() && !arguments.equalsIgnoreCase("all")) {
      throw new UsageException("Use /" + command + " or /" + command + " all.");
    }
    return !arguments.isEmpty();
  }
}
