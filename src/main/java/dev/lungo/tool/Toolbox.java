package dev.lungo.tool;

import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.ToolSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tools that exist, and which of them the model is offered. An offered tool costs tokens in
 * every request, so a rarely used one is deferred: the model sees only a few words about it until
 * it asks for it. Tools may be added at any time.
 */
public final class Toolbox {
  /** The name of the tool that loads deferred tools. */
  public static final String LOADER = "load_tools";

  private static final int MAX_FOUND = 8;

  /** The score of a query word found in a tool's name. A word found in its description scores 1. */
  private static final int NAME_MATCH_SCORE = 3;

  private final Map<String, Tool> offered = new LinkedHashMap<>();
  private final Map<String, Deferred> deferred = new LinkedHashMap<>();
  private final Map<String, Tool> unlisted = new LinkedHashMap<>();
  private final Set<String> topics = new LinkedHashSet<>();
  private final Set<String> overridden = new HashSet<>();
  private final Predicate<String> wanted;
  private @Nullable Tool loader;

  private record Deferred(Tool tool, String topic) {}

  private record Query(@Doc("Tool names, or words to search for.") String query) {}

  /** Tools whose names are not {@code wanted} are left out. */
  public Toolbox(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  /** Offers a tool in every request from now on, in place of any of the same name. */
  public synchronized void add(Tool tool) {
    if (accepts(tool.name())) {
      deferred.remove(tool.name());
      offered.put(tool.name(), tool);
    }
  }

  /** Offers an embedder's tool. No tool of lungo's or of an MCP server replaces or removes it. */
  public synchronized void override(Tool tool) {
    overridden.remove(tool.name());
    add(tool);
    overridden.add(tool.name());
  }

  /**
   * Adds a deferred tool, which is offered only after the model asks for it.
   *
   * @param topic a few words that tell the model that the tool exists; tools may share them
   */
  public synchronized void defer(Tool tool, String topic) {
    if (offered.containsKey(tool.name())) {
      add(tool);
    } else if (wanted.test(tool.name())) {
      deferred.put(tool.name(), new Deferred(tool, topic));
      if (topics.add(topic)) {
        loader = null;
      }
    }
  }

  /** Adds a tool that the model is never told of, for models that call it out of habit. */
  public synchronized void addUnlisted(Tool tool) {
    if (accepts(tool.name())) {
      unlisted.put(tool.name(), tool);
    }
  }

  public synchronized void remove(String name) {
    if (accepts(name)) {
      offered.remove(name);
      deferred.remove(name);
    }
  }

  /** Offers a deferred tool from now on, if there is one of this name. */
  public synchronized void load(String name) {
    Deferred entry = deferred.get(name);
    if (entry != null) {
      add(entry.tool());
    }
  }

  /** When a session is resumed, loads the tools that this earlier result loaded or used. */
  public synchronized void restore(Message.ToolResult result) {
    load(result.tool());
    if (result.tool().equals(LOADER) && result.output().status() == ToolOutput.Status.OK) {
      List.of(result.text().split("[ ,.\n]+")).forEach(this::load);
    }
  }

  /** A separate toolbox with the current tools whose names pass {@code filter}. */
  public synchronized Toolbox subset(Predicate<String> filter) {
    Toolbox subset = new Toolbox(filter);
    offered.values().forEach(subset::add);
    deferred.values().forEach(entry -> subset.defer(entry.tool(), entry.topic()));
    unlisted.values().forEach(subset::addUnlisted);
    return subset;
  }

  /** The tools to offer now, in a stable order. */
  public List<ToolSpec> specs() {
    List<ToolSpec> specs = new ArrayList<>();
    for (Tool tool : offeredNow()) {
      specs.add(tool.spec()); // Outside the lock, since this may build the description.
    }
    return specs;
  }

  private synchronized List<Tool> offeredNow() {
    List<Tool> tools = new ArrayList<>();
    if (hasLoader() && wanted.test(LOADER)) {
      tools.add(loader());
    }
    tools.addAll(offered.values());
    return tools;
  }

  private boolean hasLoader() {
    return !topics.isEmpty() && !offered.containsKey(LOADER);
  }

  private boolean accepts(String name) {
    return wanted.test(name) && !overridden.contains(name);
  }

  /** Every name that a call may use. */
  synchronized Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    offeredNow().forEach(tool -> names.add(tool.name()));
    names.addAll(deferred.keySet());
    names.addAll(unlisted.keySet());
    return names;
  }

  synchronized Optional<Tool> find(String name) {
    if (name.equals(LOADER) && hasLoader()) {
      return Optional.of(loader());
    }
    Deferred entry = deferred.get(name);
    return Optional.ofNullable(
        entry == null ? offered.getOrDefault(name, unlisted.get(name)) : entry.tool());
  }

  /**
   * Finds a tool for a call. A deferred tool is loaded, since the model may call one directly, as
   * it does after a resume.
   */
  synchronized Tool use(String name) throws ToolException {
    load(name);
    Optional<Tool> tool = find(name);
    if (tool.isEmpty()) {
      List<String> names = offeredNow().stream().map(Tool::name).toList();
      throw new ToolException(
          "There is no tool '%s'. Use one of: %s.".formatted(name, String.join(", ", names)));
    }
    return tool.get();
  }

  private Tool loader() {
    if (loader == null) {
      loader =
          Tool.of(
              LOADER,
              "Load more tools: " + String.join("; ", topics) + ".",
              Query.class,
              (args, turn) ->
                  new Action(new Effect.Internal(args.query()), call -> search(args.query())));
    }
    return loader;
  }

  private synchronized ToolOutput search(String query) {
    List<String> words =
        new ArrayList<>(List.of(query.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}_-]+")));
    List<String> found = new ArrayList<>();
    for (String name :
        Stream.concat(deferred.keySet().stream(), offered.keySet().stream()).toList()) {
      String word = name.toLowerCase(Locale.ROOT);
      if (words.removeAll(List.of(word, word + "s"))) {
        found.add(name);
      }
    }
    // If the query names a tool exactly, its other words must match a name, not just a description.
    int minScore = found.isEmpty() ? 1 : NAME_MATCH_SCORE;
    deferred.values().stream()
        .filter(entry -> !found.contains(entry.tool().name()) && score(entry, words) >= minScore)
        .sorted(Comparator.comparingInt(entry -> -score(entry, words)))
        .limit(MAX_FOUND)
        .map(entry -> entry.tool().name())
        .toList()
        .forEach(found::add);
    if (found.isEmpty()) {
      List<String> some = deferred.keySet().stream().limit(40).toList();
      return ToolOutput.failed("No tool matches. Not yet loaded: " + String.join(", ", some) + ".");
    }
    found.forEach(this::load);
    return ToolOutput.ok("You can now call: " + String.join(", ", found) + ".");
  }

  private static int score(Deferred entry, List<String> words) {
    String name = entry.tool().name().toLowerCase(Locale.ROOT);
    String about =
        (entry.topic() + " " + entry.tool().spec().description()).toLowerCase(Locale.ROOT);
    return words.stream()
        .filter(word -> word.length() > 2)
        .mapToInt(
            word -> (name.contains(word) ? NAME_MATCH_SCORE : 0) + (about.contains(word) ? 1 : 0))
        .sum();
  }
}
