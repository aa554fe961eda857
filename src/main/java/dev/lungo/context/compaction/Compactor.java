package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.Turn;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.TokenEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** One compaction of one conversation. The conversation changes only once all has gone well. */
final class Compactor {
  /** With less room than this for messages, nothing useful would be left. */
  static final int LEAST_ROOM = 600;

  private static final int LONGEST_SUMMARY = 3000;
  private static final int MOST_REFUSALS = 12;

  private final Compaction.Setup setup;
  private final Model model;
  private final Turn turn;
  private final WindowGauge gauge;
  private final OffloadedText handles;
  private final List<Message> messages;

  Compactor(Compaction.Setup setup, Model model, Turn turn) {
    this.setup = setup;
    this.model = model;
    this.turn = turn;
    this.gauge = WindowGauge.of(turn.transcript());
    this.handles = new OffloadedText(setup.outputs().get());
    this.messages = turn.transcript().messages();
  }

  /**
   * Frees so much that the next compaction is far off: by handles if they do, else by a summary.
   */
  void makeRoom() throws ModelException, InterruptedException {
    ConversationSplit split = ConversationSplit.of(messages, room(), handles);
    boolean enough = !split.recent().isEmpty() && split.prunedSize() <= room() * 3 / 5;
    if (enough || split.older().isEmpty()) {
      commit(split.pruned(handles), "Moved long output to files").ifPresent(turn::notice);
      return;
    }
    turn.notice("The context is nearly full: summarising the older part.");
    try {
      summarise("", room()).ifPresent(turn::notice);
    } catch (ModelException failure) {
      String why = ErrorMessages.describe(failure);
      if (gauge.size(messages) <= window()) {
        turn.notice("No summary was made, and nothing is lost. " + why);
      } else if (split.prunedSize() <= room()) {
        commit(split.pruned(handles), "No summary was made (" + why + "). Moved output to files")
            .ifPresent(turn::notice);
      } else {
        throw new ModelException(
            "The context is full and no summary was made. "
                + why
                + " Nothing is lost: try /compact again, another model, or /clear.",
            failure);
      }
    }
  }

  /**
   * Puts a summary in place of the older messages, and says what that saved, if anything.
   *
   * @param most the room to plan for, if the window has more
   */
  Optional<String> summarise(String focus, int most) throws ModelException, InterruptedException {
    Summariser summariser = new Summariser(model, turn, focus);
    for (int refusals = 0; ; refusals++) {
      int room = Math.max(LEAST_ROOM, Math.min(most, room()));
      ConversationSplit split = ConversationSplit.of(messages, room, handles);
      if (split.older().isEmpty()) {
        return Optional.empty();
      }
      try {
        int length = Math.min(LONGEST_SUMMARY, Math.max(LEAST_ROOM, room()) / 8);
        String summary = summariser.summarise(split.older(), window(), length);
        return commit(split.after(account(split, summary, room)), "Summarised the older messages");
      } catch (ModelException.Overflow refusal) {
        gauge.refused(summariser.lastSize(), window());
        if (refusals == MOST_REFUSALS || room() < LEAST_ROOM) {
          throw refusal;
        }
      }
    }
  }

  /** What stands for the older messages: the user's words, the summary and lungo's own facts. */
  private List<Message> account(ConversationSplit split, String summary, int room) {
    List<Message> older = new ArrayList<>(split.older());
    int free = room() - TokenEstimate.of(split.recent()) - TokenEstimate.of(summary);
    int budget = free / 4;
    if (PreservedFacts.words(split.recent(), Integer.MAX_VALUE).isEmpty()) {
      budget = Math.max(budget, keepTask(older, Math.max(room() / 4, free * 3 / 4)));
    }
    StringBuilder log = new StringBuilder();
    split.older().forEach(message -> log.append(Summariser.render(message, Integer.MAX_VALUE)));
    String handle = handles.save("The full log", log.toString());

    List<Message> account = new ArrayList<>(PreservedFacts.words(older, budget));
    account.add(Message.User.note(PreservedFacts.SUMMARY + summary + "\n" + handle));
    Set<String> changed = turn.transcript().state(ChangedPaths.class, ChangedPaths::new).paths();
    account.addAll(new PreservedFacts(messages, changed, setup.root()).notes(room / 20));
    return account;
  }

  /** The user's latest words are the task in hand: clips them if need be, and gives their size. */
  private int keepTask(List<Message> older, int most) {
    for (int at = older.size() - 1; at >= 0; at--) {
      if (older.get(at) instanceof Message.User task && task.typed()) {
        boolean fits = TokenEstimate.of(task) <= most;
        older.set(at, fits ? task : handles.clip(Message.User.of(task.text()), most));
        return TokenEstimate.of(older.get(at));
      }
    }
    return 0;
  }

  private Optional<String> commit(List<Message> shorter, String how) {
    int before = gauge.size(messages);
    int after = gauge.size(shorter);
    if (after >= before) {
      return Optional.empty();
    }
    turn.transcript().compact(turn, shorter);
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%s: %,d tokens are now %,d.",
            how,
            gauge.real(before),
            gauge.real(after)));
  }

  private int window() {
    return gauge.window(model, setup.ceiling());
  }

  private int room() {
    return gauge.room(window());
  }
}
