package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.platform.text.TokenEstimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A conversation divided into what may be shortened and the latest messages, which stay. No call is
 * parted from its result.
 */
record ConversationSplit(List<Message> older, List<Message> recent) {

  /**
   * Keeps a fifth of the room, and always what the model has yet to answer. That is clipped if it
   * would crowd out all else; if even that fails, nothing is kept.
   */
  static ConversationSplit of(List<Message> messages, int room, OffloadedText handles) {
    int start = unanswered(messages);
    boolean midTurn = start < messages.size() && messages.get(start) instanceof Message.Assistant;
    int budget = midTurn ? room / 2 : room * 3 / 4;
    List<Message> fresh = fit(messages.subList(start, messages.size()), budget, handles);
    int used = TokenEstimate.of(fresh);
    boolean hopeless =
        midTurn && fresh.stream().mapToInt(ConversationSplit::sizeOfText).sum() > room * 3 / 5;
    if (hopeless) {
      return new ConversationSplit(messages, List.of());
    }
    List<Message> all = new ArrayList<>(messages.subList(0, start));
    all.addAll(fresh);
    for (int at = start - 1; at >= 0; at--) {
      used += TokenEstimate.of(all.get(at));
      if (used > room / 5) {
        break;
      } else if (!(all.get(at) instanceof Message.ToolResult)) {
        start = at;
      }
    }
    return new ConversationSplit(all.subList(0, start), all.subList(start, all.size()));
  }

  /** The size that {@link #pruned} would have. */
  int prunedSize() {
    return TokenEstimate.of(recent)
        + older.stream()
            .mapToInt(
                message ->
                    OffloadedText.isWorthMoving(message)
                        ? OffloadedText.SIZE
                        : TokenEstimate.of(message))
            .sum();
  }

  /** Every message, with handles in place of older output. */
  List<Message> pruned(OffloadedText handles) {
    return after(
        older.stream()
            .map(message -> OffloadedText.isWorthMoving(message) ? handles.move(message) : message)
            .toList());
  }

  /** The recent messages, after others that stand for the older ones. */
  List<Message> after(List<Message> start) {
    return Stream.concat(start.stream(), recent.stream()).toList();
  }

  private static int unanswered(List<Message> messages) {
    for (int at = messages.size() - 1; at >= 0; at--) {
      if (messages.get(at) instanceof Message.Assistant reply) {
        return reply.calls().isEmpty() ? at + 1 : at;
      }
    }
    return 0;
  }

  /** Lowers the longest that a message may be until together they fit. A reply is never clipped. */
  private static List<Message> fit(List<Message> fresh, int budget, OffloadedText handles) {
    int[] sizes =
        fresh.stream()
            .filter(ConversationSplit::canBeClipped)
            .mapToInt(TokenEstimate::of)
            .toArray();
    int left = budget - TokenEstimate.of(fresh) + Arrays.stream(sizes).sum();
    int most = budget;
    while (most > 2 * OffloadedText.SIZE && sumOfClipped(sizes, most) > left) {
      most -= most / 8;
    }
    int longest = most;
    return fresh.stream().map(one -> canBeClipped(one) ? handles.clip(one, longest) : one).toList();
  }

  /** Pictures are left out: the model should see a new one, however large. */
  private static int sizeOfText(Message message) {
    return canBeClipped(message) ? TokenEstimate.of(message.text()) : TokenEstimate.of(message);
  }

  private static boolean canBeClipped(Message message) {
    return !(message instanceof Message.Assistant);
  }

  private static int sumOfClipped(int[] sizes, int most) {
    return Arrays.stream(sizes).map(size -> Math.min(size, most)).sum();
  }
}
