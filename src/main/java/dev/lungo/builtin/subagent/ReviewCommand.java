package dev.lungo.builtin.subagent;

import dev.lungo.builtin.subagent.GitChanges.Change;
import dev.lungo.config.Settings;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Transcript;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.history.undo.Undo;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.secret.Secrets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * {@code /review}. A subagent that can only read gets the diff in a fresh context, so it does not
 * share the author's assumptions. Its report is the turn's answer: the user reads it, and the model
 * can then be told to fix what it found. The diff itself never joins the conversation.
 */
record ReviewCommand(
    Settings settings,
    Workspace workspace,
    Secrets secrets,
    Undo undo,
    Function<SubagentRole, SubagentTool.Loop> loops) {
  /** The reviewer reads the rest of a longer diff from a file. */
  private static final int MAX_DIFF = 40_000;

  private static final String INSTRUCTIONS =
      """
      Review a change. Read the code around it and its callers before you judge. Report what the \
      change breaks or leaves undone: bugs, lost data, security holes, missed cases, missing tests, \
      broken project rules. Leave out matters of taste, and faults that were there before. Number \
      the findings, the worst first, each with path:line, when it goes wrong, and the fix. If there \
      are none, say so. Say what you could not check.\
      """;

  SlashCommand command() {
    return new SlashCommand(
            "review",
            "[turn | tree | branch [BASE] | NAME] [FOCUS]",
            "Have a read-only subagent review a change",
            false,
            this::start)
        .replaceable();
  }

  private SlashCommand.Reply start(String arguments, Turn turn) throws IOException {
    GitChanges git = new GitChanges(workspace.root(), settings.environment(), this::mayBeShown);
    String[] words =
        firstAndRest(arguments.replaceFirst("^(--)?commit\\s+(?=HEAD|\\p{XDigit}{7})", ""));
    String first = words[0].toLowerCase(Locale.ROOT).replaceFirst("^--", "");
    String focus = words[1];
    Change change;
    if (first.equals("turn")) {
      change = lastTurn();
    } else if (first.matches("tree|uncommitted|staged")) {
      change = required(git).workingTree();
    } else if (first.matches("branch|base")) {
      String[] rest = firstAndRest(focus);
      // One word alone is meant as the base, and may be misspelt.
      boolean named = !focus.isEmpty() && (rest[1].isEmpty() || required(git).isCommit(rest[0]));
      change = required(git).since(named ? rest[0] : mainBranch(git));
      focus = named ? rest[1] : focus;
    } else {
      Optional<Change> named =
          first.isEmpty() || !git.inRepository() ? Optional.empty() : git.named(words[0]);
      if (named.isEmpty() && focus.isEmpty()) {
        refuseUnknownName(words[0]);
      }
      focus = named.isPresent() ? focus : arguments;
      change = named.isPresent() ? named.get() : nearest(git);
    }
    if (change.isEmpty()) {
      return new SlashCommand.Text(
          "Nothing to review in " + change.title() + "." + leftOut(change));
    }
    String request =
        "Review " + change.title() + "." + (focus.isEmpty() ? "" : " Look above all at: " + focus);
    return new SlashCommand.Task(request, later -> review(request, change, later));
  }

  private static String[] firstAndRest(String words) {
    return Stream.of((words + " ").split("\\s", 2)).map(String::strip).toArray(String[]::new);
  }

  private static GitChanges required(GitChanges git) {
    if (!git.inRepository()) {
      throw new UsageException(
          "This folder is not in a git repository. /review turn reviews the last turn's changes.");
    }
    return git;
  }

  private static String mainBranch(GitChanges git) {
    return git.mainBranch()
        .orElseThrow(
            () ->
                new UsageException("Name the branch that this one has left: /review branch BASE"));
  }

  /** A plain word or a file says what to look at. Anything else was meant to name a change. */
  private void refuseUnknownName(String word) {
    if (word.matches("#?\\d{1,6}|https?://.*")) {
      throw new UsageException(
          "To review a pull request, check it out, as with !gh pr checkout, and then /review branch.");
    } else if (word.matches(".*[^\\p{L}].*")
        && !workspace.root().resolve(word.replaceFirst("^@", "")).toFile().exists()) {
      throw new UsageException("There is no branch, commit or file '" + word + "'.");
    }
  }

  /** The last turn's changes, or else the uncommitted ones, or else the branch. */
  private Change nearest(GitChanges git) throws IOException {
    Change change = lastTurn();
    if (change.isEmpty() && git.inRepository()) {
      change = git.workingTree();
    }
    return change.isEmpty() && git.inRepository()
        ? git.mainBranch().map(git::since).orElse(change)
        : change;
  }

  private Change lastTurn() throws IOException {
    return new Change(
        "the last turn's changes", undo.lastTurnDiff(this::mayBeShown), List.of(), List.of());
  }

  /** A diff shows a secret file's old values too, which nothing else knows to be secrets. */
  private boolean mayBeShown(Path file) {
    return !workspace.isHidden(file) && !secrets.areIn(file);
  }

  private Outcome review(String request, Change change, Turn turn) throws InterruptedException {
    turn.notice("Reviewing " + change.title() + "." + leftOut(change));
    SubagentRole role = SubagentRole.readOnly("reviewer", "reviews a change", INSTRUCTIONS);
    Turn own = turn.delegate(role.name() + "-1", new Transcript(), role.mode());
    own.add(Message.User.of(brief(request, change)));
    Outcome outcome = loops.apply(role).run(own);
    turn.cancellation().check();
    if (outcome instanceof Outcome.Answered findings) {
      turn.emit(new AgentEvent.Text(findings.text()));
      turn.add(new Message.Assistant(findings.text(), List.of()));
    }
    return outcome;
  }

  private String brief(String request, Change change) {
    StringJoiner brief = new StringJoiner("\n\n").add(request + leftOut(change));
    if (!change.newFiles().isEmpty()) {
      brief.add(
          "These new files are part of it. Read them:\n"
              + fitted(String.join("\n", change.newFiles()), MAX_DIFF / 10));
    }
    return brief.add(fitted(change.diff(), MAX_DIFF)).toString().strip();
  }

  private String fitted(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    String masked = secrets.mask(text); // First, so that the cut cannot split a secret.
    String head = masked.substring(0, masked.lastIndexOf('\n', most) + 1);
    try {
      return head
          + "[Read the rest in "
          + workspace.saved().save(masked)
          + ", from line "
          + (head.lines().count() + 1)
          + ".]";
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String leftOut(Change change) {
    return change.withheld().isEmpty()
        ? ""
        : " Left out, as secret or denied: "
            + PlainText.line(String.join(", ", change.withheld()), 300)
            + ".";
  }
}
