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

/**
 * Performs one compaction of a conversation. The transcript changes only if every step succeeds.
 */
final class Compactor {
  /** With less room than this for messages, nothing useful would be left. */
  static final int MIN_ROOM = 600;

  private static final int MAX_SUMMARY = 3000;
  private static final int MAX_OVERFLOWS = 12;

  private final Compaction.Setup setup;
  private final Model model;
  private final Turn turn;
  private final WindowGauge gauge;
  private final OffloadedText offloaded;
  private final List<Message> messages;
  private final StandingInstructions standing;

  Compactor(Compaction.Setup setup, Model model, Turn turn) {
    this.setup = setup;
    this.model = model;
    this.turn = turn;
    this.gauge = WindowGauge.of(turn.transcript());
    this.offloaded = new OffloadedText(setup.outputs().get());
    this.messages = turn.transcript().messages();
    this.standing = new StandingInstructions(turn);
  }

  /**
   * Frees enough room that the next compaction is far off: by moving old output to files if that is
   * enough, and otherwise by a summary.
   */
  void makeRoom() throws ModelException, InterruptedException {
    ConversationSplit split = ConversationSplit.of(messages, room(), offloaded);
    boolean enough = !split.recent().isEmpty() && split.prunedSize() <= room() * 3 / 5;
    if (enough || split.older().isEmpty()) {
      commit(split.pruned(offloaded), split, "Moved long output to files").ifPresent(turn::notice);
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
        commit(
                split.pruned(offloaded),
                split,
                "No summary was made (" + why + "). Moved output to files")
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
   * @param max the room to plan for, if the window has more
   */
  Optional<String> summarise(String focus, int max) throws ModelException, InterruptedException {
    Summariser summariser = new Summariser(model, turn, focus);
    for (int overflows = 0; ; overflows++) {
      int room = Math.max(MIN_ROOM, Math.min(max, room()));
      ConversationSplit split = ConversationSplit.of(messages, room, offloaded);
      if (split.older().isEmpty()) {
        return Optional.empty();
      }
      try {
        int length = Math.min(MAX_SUMMARY, Math.max(MIN_ROOM, room()) / 8);
        String summary = summariser.summarise(split.older(), window(), length);
        return commit(replacement(split, summary, room), split, "Summarised the older messages");
      } catch (ModelException.Overflow overflow) {
        gauge.recordOverflow(summariser.lastSize(), window());
        if (overflows == MAX_OVERFLOWS || room() < MIN_ROOM) {
          throw overflow;
        }
      }
    }
  }

  /**
   * The replacement for the older messages: the user's prompts, the summary and the preserved
   * facts.
   */
  private List<Message> replacement(ConversationSplit split, String summary, int room) {
    List<Message> older = new ArrayList<>(split.older());
    int free = room() - TokenEstimate.of(split.recent()) - TokenEstimate.of(summary);
    int budget = free / 4;
    if (PreservedFacts.userPrompts(split.recent(), Integer.MAX_VALUE).isEmpty()) {
      budget = Math.max(budget, keepTask(older, Math.max(room() / 4, free * 3 / 4)));
    }
    StringBuilder log = new StringBuilder();
    split.older().forEach(message -> log.append(Summariser.render(message, Integer.MAX_VALUE)));
    String reference = offloaded.save("The full log", log.toString());

    List<Message> replacement = new ArrayList<>(PreservedFacts.userPrompts(older, budget));
    replacement.add(Message.User.note(PreservedFacts.SUMMARY + summary + "\n" + reference));
    Set<String> changed = turn.transcript().state(ChangedPaths.class, ChangedPaths::new).paths();
    replacement.addAll(new PreservedFacts(messages, changed, setup.root()).notes(room / 20));
    return replacement;
  }

  /**
   * Keeps the user's latest prompt, which is the current task. Clips it if necessary, and returns
   * its size.
   */
  private int keepTask(List<Message> older, int max) {
    for (int at = older.size() - 1; at >= 0; at--) {
      if (older.get(at) instanceof Message.User task && task.typed()) {
        boolean fits = TokenEstimate.of(task) <= max;
        older.set(at, fits ? task : offloaded.clip(Message.User.of(task.text()), max));
        return TokenEstimate.of(older.get(at));
      }
    }
    return 0;
  }

  /** Puts {@code older} in place of the split's older messages, if that saves anything. */
  private Optional<String> commit(List<Message> older, ConversationSplit split, String how) {
    int free =
        room()
            - TokenEstimate.of(split.recent())
            - TokenEstimate.of(
                older.stream().filter(one -> !StandingInstructions.isNote(one)).toList());
    List<Message> shorter =
        standing.between(older, split.recent(), Math.min(room() / 4, free / 2), offloaded);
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
            gauge.toServerTokens(before),
            gauge.toServerTokens(after)));
  }

  private int window() {
    return gauge.window(model, setup.maxWindow());
  }

  private int room() {
    return gauge.room(window());
  }
}
