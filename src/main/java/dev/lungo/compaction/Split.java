package dev.lungo.compaction;

import dev.lungo.conversation.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A conversation divided into what may be shortened and the latest messages, which stay. No call is
 * parted from its result.
 */
record Split(List<Message> older, List<Message> recent) {

  /**
   * Keeps a fifth of the room, and always what the model has yet to answer. That is clipped if it
   * would crowd out all else.
   */
  static Split of(List<Message> messages, int room, Handles handles) {
    int start = unanswered(messages);
    List<Message> fresh = fit(messages.subList(start, messages.size()), room, handles);
    int used = Tokens.of(fresh);
    List<Message> all = new ArrayList<>(messages.subList(0, start));
    all.addAll(fresh);
    for (int at = start - 1; at >= 0; at--) {
      used += Tokens.of(all.get(at));
      if (used > room / 5) {
        break;
      } else if (!(all.get(at) instanceof Message.ToolResult)) {
        start = at;
      }
    }
    if (start < all.size() && all.get(start) instanceof Message.Assistant reply) {
      // A reply cannot be clipped: one that fills the room alone can only be summarised.
      start = Tokens.of(reply) > room * 3 / 4 ? all.size() : start;
    }
    return new Split(all.subList(0, start), all.subList(start, all.size()));
  }

  /** The size that {@link #pruned} would have. */
  int prunedSize() {
    return Tokens.of(recent)
        + older.stream()
            .mapToInt(message -> Handles.isWorthMoving(message) ? Handles.SIZE : Tokens.of(message))
            .sum();
  }

  /** Every message, with handles in place of older output. */
  List<Message> pruned(Handles handles) {
    return after(
        older.stream()
            .map(message -> Handles.isWorthMoving(message) ? handles.move(message) : message)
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

  /** Lowers the longest that a message may be until together they fit two thirds of the room. */
  private static List<Message> fit(List<Message> fresh, int room, Handles handles) {
    int[] sizes = fresh.stream().mapToInt(Tokens::of).toArray();
    int most = room * 2 / 3;
    while (most > 2 * Handles.SIZE && sumOfClipped(sizes, most) > room * 2 / 3) {
      most -= most / 8;
    }
    int longest = most;
    return fresh.stream().map(message -> handles.clip(message, longest)).toList();
  }

  private static int sumOfClipped(int[] sizes, int most) {
    return Arrays.stream(sizes).map(size -> Math.min(size, most)).sum();
  }
}
