package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The instructions that arrived during a conversation and must outlive a compaction word for word:
 * loaded skills, and whatever a feature has pinned to the transcript, such as a folder's AGENTS.md.
 * Each is known by its first line, and a later one replaces an earlier one.
 */
final class StandingInstructions {
  static final String HEADING = "From earlier in this conversation, and still in force:\n";

  private final Map<String, String> byTitle = new LinkedHashMap<>();

  /**
   * Skills and the notes of an earlier compaction are read from the messages, as after a resume.
   */
  StandingInstructions(Turn turn) {
    for (Message message : turn.transcript().messages()) {
      if (isNote(message)) {
        add(message.text().substring(HEADING.length()));
      }
    }
    turn.transcript().pinned().forEach(text -> add(turn.mask(text)));
    for (Message message : turn.transcript().messages()) {
      if (message instanceof Message.ToolResult result
          && result.tool().equals("skill")
          && result.output().status() == ToolOutput.Status.OK
          && !OffloadedText.wasMoved(result)) {
        add(result.text());
      }
    }
  }

  static boolean isNote(Message message) {
    return message instanceof Message.User user && !user.typed() && user.text().startsWith(HEADING);
  }

  /**
   * The messages that remain after a compaction, with a note between the two parts for each
   * instruction that they no longer hold. The latest instructions are whole, as far as {@code
   * budget} tokens go. The others are in files that their notes name.
   */
  List<Message> between(
      List<Message> older, List<Message> recent, int budget, OffloadedText offloaded) {
    List<Message> all = new ArrayList<>(older);
    all.removeIf(StandingInstructions::isNote);
    int place = all.size();
    all.addAll(recent);
    List<String> texts = List.copyOf(byTitle.values());
    for (int at = texts.size() - 1; at >= 0; at--) {
      String text = texts.get(at);
      if (all.stream().noneMatch(message -> message.text().contains(text))) {
        int size = TokenEstimate.of(text);
        boolean fits = size <= Math.max(budget, 2 * OffloadedText.REFERENCE_TOKENS);
        budget -= fits ? size : 0;
        String kept =
            fits
                ? text
                : title(text) + "\n" + offloaded.save("Read it again before you go on", text);
        all.add(place, Message.User.note(HEADING + kept));
      }
    }
    return all;
  }

  private void add(String text) {
    byTitle.remove(title(text));
    byTitle.put(title(text), text);
  }

  private static String title(String text) {
    return PlainText.line(text.lines().findFirst().orElse(""), 300);
  }
}
