package dev.lungo.agent;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolSpec;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the system prompt and the list of tools the same for a whole conversation, also after a
 * resume. They come first in a request, so any change to them makes the provider bill all of it
 * again. What changes later is told in a note at the end instead: a tool that arrives, changes or
 * goes, and after a resume the lines of the system prompt that are different now.
 */
final class StablePrefix implements Supervisor {
  private static final String FILE = "prefix.json";
  private static final String CHANGED =
      "Changes to the system prompt since this conversation began:";
  private static final int MAX_REMOVED_LINES = 40;

  private final Supplier<String> systemPrompt;
  private final Toolbox toolbox;
  private final Supplier<Path> folder;

  /** What the model of one conversation has been told. */
  private static final class Told {
    volatile @Nullable RequestPrefix prefix;
    volatile boolean saved;

    /** The latest definition of each tool that the model can count on. */
    final Map<String, String> definitions = new HashMap<>();

    /** The specs of the last step, which need not be masked and compared again. */
    final Set<ToolSpec> compared = Collections.newSetFromMap(new IdentityHashMap<>());

    final Set<String> topics = new HashSet<>();
  }

  /** {@code folder} is the current session's own, where the prefix is saved for a resume. */
  StablePrefix(Supplier<String> systemPrompt, Toolbox toolbox, Supplier<Path> folder) {
    this.systemPrompt = systemPrompt;
    this.toolbox = toolbox;
    this.folder = folder;
  }

  /** The conversation's prefix. Before its first turn, this is what it would be now. */
  RequestPrefix of(Turn turn) {
    RequestPrefix fixed = told(turn).prefix;
    return fixed == null ? RequestPrefix.of(systemPrompt.get(), toolbox.specs(), turn) : fixed;
  }

  @Override
  public void beforeTurn(Message.User prompt, Turn turn) {
    Told told = told(turn);
    if (told.prefix != null) {
      announceTools(told, turn, List.of());
      return;
    }
    RequestPrefix now = of(turn);
    List<Message> earlier = turn.transcript().messages();
    Optional<RequestPrefix> saved =
        earlier.isEmpty() ? Optional.empty() : RequestPrefix.read(folder.get().resolve(FILE), turn);
    RequestPrefix prefix = saved.orElse(now);
    told.prefix = prefix;
    told.saved = saved.isPresent();
    for (ToolSpec tool : prefix.tools()) {
      told.definitions.put(tool.name(), Toolbox.definition(tool));
      if (tool.name().equals(Toolbox.LOADER)) {
        toolbox.topics().stream().filter(tool.description()::contains).forEach(told.topics::add);
      }
    }
    if (saved.isPresent()) {
      announceSystemPrompt(prefix.system(), now.system(), turn);
      announceTools(told, turn, earlier);
    }
  }

  @Override
  public void whileWaiting(Turn turn) {
    Told told = told(turn);
    try {
      if (!told.saved) {
        of(turn).write(folder.get().resolve(FILE));
        told.saved = true;
      }
    } catch (IOException unwritable) {
      // The session's own file is beside it, and the user is told if that cannot be written.
    }
  }

  @Override
  public boolean addFollowUps(Message.Assistant reply, Turn turn) {
    if (!reply.calls().isEmpty()) {
      announceTools(told(turn), turn, List.of());
    }
    return false;
  }

  /** What an {@code earlier} message has said, before a resume, is not said again. */
  private void announceTools(Told told, Turn turn, List<Message> earlier) {
    StringJoiner note = new StringJoiner("\n");
    List<ToolSpec> specs = toolbox.specs();
    List<ToolSpec> fresh = new ArrayList<>(specs);
    fresh.removeAll(told.compared);
    told.compared.clear();
    told.compared.addAll(specs);
    for (ToolSpec tool : RequestPrefix.of("", fresh, turn).tools()) {
      String definition = Toolbox.definition(tool);
      if (!definition.equals(told.definitions.put(tool.name(), definition))
          && !tool.name().equals(Toolbox.LOADER)) {
        add(note, definition, earlier, turn);
      }
    }
    for (String topic : toolbox.topics()) {
      if (told.topics.add(topic)) {
        add(note, Toolbox.LOADER + " now also has: " + topic, earlier, turn);
      }
    }
    for (String name : List.copyOf(told.definitions.keySet())) {
      // Just after a resume, an MCP server may still be starting.
      if (!toolbox.has(name) && (earlier.isEmpty() || !name.startsWith("mcp__"))) {
        told.definitions.remove(name);
        add(note, Toolbox.heading(name) + "\nIt is gone.", earlier, turn);
      }
    }
    if (note.length() > 0) {
      turn.add(Message.User.note("The tools have changed. " + Toolbox.HOW_TO_CALL + "\n" + note));
    }
  }

  private static void add(StringJoiner note, String news, List<Message> earlier, Turn turn) {
    turn.transcript().pin(news);
    if (earlier.stream().noneMatch(message -> message.text().contains(news))) {
      note.add(news);
    }
  }

  private static void announceSystemPrompt(String before, String now, Turn turn) {
    Set<String> linesBefore = new HashSet<>(before.lines().toList());
    Set<String> linesNow = new HashSet<>(now.lines().toList());
    StringBuilder changes = new StringBuilder();
    List<String> removed = before.lines().filter(line -> !linesNow.contains(line)).toList();
    for (String line : removed.subList(0, Math.min(removed.size(), MAX_REMOVED_LINES))) {
      changes.append("\nRemoved: ").append(PlainText.line(line, 100));
    }
    if (removed.size() > MAX_REMOVED_LINES) {
      changes.append("\nMore was removed: read the instruction files again.");
    }
    now.lines()
        .filter(line -> !linesBefore.contains(line))
        .forEach(line -> changes.append("\nAdded: ").append(line));
    String none = CHANGED + "\nNone any more.";
    String last = none;
    for (Message message : turn.transcript().messages()) {
      int at =
          message instanceof Message.User user && !user.typed() ? user.text().indexOf(CHANGED) : -1;
      last = at < 0 ? last : message.text().substring(at);
    }
    String note = changes.isEmpty() ? none : CHANGED + changes;
    if (!note.equals(last)) {
      turn.add(Message.User.note(note));
    }
    if (!note.equals(none) || !last.equals(none)) {
      turn.transcript().pin(note);
    }
  }

  private static Told told(Turn turn) {
    return turn.transcript().state(Told.class, Told::new);
  }
}
