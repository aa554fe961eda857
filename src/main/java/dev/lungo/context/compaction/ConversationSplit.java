package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.platform.text.TokenEstimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A conversation divided into older messages, which may be shortened, and recent ones, which stay.
 * A tool call is never separated from its result.
 */
record ConversationSplit(List<Message> older, List<Message> recent) {

  /**
   * The recent part takes up to a fifth of the room, and always has the messages that the model has
   * not answered yet. Those are clipped if they would crowd out everything else. If they still do
   * not fit, the recent part is empty.
   */
  static ConversationSplit of(List<Message> messages, int room, OffloadedText offloaded) {
    int start = unanswered(messages);
    boolean midTurn = start < messages.size() && messages.get(start) instanceof Message.Assistant;
    int budget = midTurn ? room / 2 : room * 3 / 4;
    List<Message> pending = fit(messages.subList(start, messages.size()), budget, offloaded);
    int used = TokenEstimate.of(pending);
    boolean tooLarge =
        midTurn && pending.stream().mapToInt(ConversationSplit::sizeOfText).sum() > room * 3 / 5;
    if (tooLarge) {
      return new ConversationSplit(messages, List.of());
    }
    List<Message> all = new ArrayList<>(messages.subList(0, start));
    all.addAll(pending);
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

  /** The size of all messages once the older ones are {@link #pruned}. */
  int prunedSize() {
    return TokenEstimate.of(recent)
        + older.stream()
            .mapToInt(
                message ->
                    OffloadedText.isWorthMoving(message)
                        ? OffloadedText.REFERENCE_TOKENS
                        : TokenEstimate.of(message))
            .sum();
  }

  /** The older messages, with their output replaced by references to files. */
  List<Message> pruned(OffloadedText offloaded) {
    return older.stream()
        .map(message -> OffloadedText.isWorthMoving(message) ? offloaded.move(message) : message)
        .toList();
  }

  private static int unanswered(List<Message> messages) {
    for (int at = messages.size() - 1; at >= 0; at--) {
      if (messages.get(at) instanceof Message.Assistant reply) {
        return reply.calls().isEmpty() ? at + 1 : at;
      }
    }
    return 0;
  }

  /**
   * Lowers the size limit per message until they all fit. The model's replies are never clipped.
   */
  private static List<Message> fit(List<Message> pending, int budget, OffloadedText offloaded) {
    int[] sizes =
        pending.stream()
            .filter(ConversationSplit::canBeClipped)
            .mapToInt(TokenEstimate::of)
            .toArray();
    int left = budget - TokenEstimate.of(pending) + Arrays.stream(sizes).sum();
    int max = budget;
    while (max > 2 * OffloadedText.REFERENCE_TOKENS && sumOfClipped(sizes, max) > left) {
      max -= max / 8;
    }
    int longest = max;
    return pending.stream()
        .map(one -> canBeClipped(one) ? offloaded.clip(one, longest) : one)
        .toList();
  }

  /** Does not count images, since the model should see a new one however large it is. */
  private static int sizeOfText(Message message) {
    return canBeClipped(message) ? TokenEstimate.of(message.text()) : TokenEstimate.of(message);
  }

  private static boolean canBeClipped(Message message) {
    return !(message instanceof Message.Assistant);
  }

  private static int sumOfClipped(int[] sizes, int max) {
    return Arrays.stream(sizes).map(size -> Math.min(size, max)).sum();
  }
}
