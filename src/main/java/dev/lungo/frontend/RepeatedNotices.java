package dev.lungo.frontend;

import dev.lungo.conversation.AgentEvent;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * {@code /add-dir} starts the agent's features again, and they then give their first notices again.
 * The user has asked only for a folder, so those are not shown twice.
 */
public final class RepeatedNotices {
  private static final int MAX_KEPT = 200;

  private final Set<String> shown = ConcurrentHashMap.newKeySet();
  private volatile boolean addingFolder;

  /** Call it with each input as work on it begins. */
  public void begin(String input) {
    addingFolder = input.matches("(?is)/(lungo:)?add-dir\\s.*");
  }

  /** Must be given every event. */
  public boolean isRepeat(AgentEvent event) {
    if (!(event instanceof AgentEvent.Notice notice)) {
      return false;
    }
    boolean repeat = addingFolder && shown.contains(notice.text());
    if (shown.size() < MAX_KEPT) {
      shown.add(notice.text());
    }
    return repeat;
  }
}
