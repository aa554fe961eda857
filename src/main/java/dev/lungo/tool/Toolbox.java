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
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tools that exist, and which of them the model is offered. An offered tool costs tokens in
 * every request, so a rarely used one is deferred: the model sees only a few words about it until
 * {@code load_tools} returns its definition. It then calls the tool by name, or through {@link
 * IndirectCall}.
 *
 * <p>Tools may be added at any time. A conversation keeps the list that it began with, and hears of
 * a tool that is offered later in a note.
 */
public final class Toolbox {
  /** The name of the tool that loads deferred tools. */
  public static final String LOADER = "load_tools";

  /** What the model is told with the definition of a tool that is not in its list. */
  public static final String HOW_TO_CALL =
      "Call these through " + IndirectCall.NAME + ", or by name.";

  private static final int MAX_FOUND = 8;

  /** Once a result has this many characters of definitions, further matches are only named. */
  private static final int MAX_DEFINITION_CHARACTERS = 8000;

  /** The score of a query word found in a tool's name. A word found in its description scores 1. */
  private static final int NAME_MATCH_SCORE = 3;

  private final Map<String, Tool> offered = new LinkedHashMap<>();
  private final Map<String, Deferred> deferred = new LinkedHashMap<>();
  private final Map<String, Tool> unlisted = new LinkedHashMap<>();
  private final Map<String, BooleanSupplier> conditions = new LinkedHashMap<>();
  private final Set<String> overridden = new HashSet<>();
  private final Predicate<String> wanted;
  private final Tool caller = IndirectCall.tool();
  private @Nullable Tool loader;
  private String loaderDescription = "";

  private record Deferred(Tool tool, String topic) {}

  private record Query(@Doc("Names or keywords.") String query) {}

  /** Tools whose names are not {@code wanted} are left out. */
  public Toolbox(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  /** Offers a tool, in place of any of the same name. */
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
   * Adds a deferred tool, whose definition the model gets only when it asks for it.
   *
   * @param topic a few words that tell the model that the tool exists; tools may share them
   */
  public synchronized void defer(Tool tool, String topic) {
    if (offered.containsKey(tool.name())) {
      add(tool);
    } else if (wanted.test(tool.name())) {
      deferred.put(tool.name(), new Deferred(tool, topic));
    }
  }

  /** Adds a tool that the model is never told of, for models that call it out of habit. */
  public synchronized void addUnlisted(Tool tool) {
    if (accepts(tool.name())) {
      unlisted.put(tool.name(), tool);
    }
  }

  /** Like {@link #addUnlisted(Tool)}, but the tool is offered while the condition holds. */
  public synchronized void addUnlisted(Tool tool, BooleanSupplier offeredIf) {
    addUnlisted(tool);
    conditions.put(tool.name(), offeredIf);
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

  /** In sessions of version 0.1, the loader returned only names. This offers those tools. */
  public synchronized void restore(Message.ToolResult result) {
    if (result.tool().equals(LOADER) && result.text().startsWith("You can now call: ")) {
      List.of(result.text().split("[ ,.\n]+")).forEach(this::load);
    }
  }

  public synchronized boolean has(String name) {
    return find(name).isPresent();
  }

  /** The words that tell the model of the deferred tools. */
  public synchronized Set<String> topics() {
    Set<String> topics = new LinkedHashSet<>();
    for (Deferred entry : deferred.values()) {
      topics.add(entry.topic());
    }
    return topics;
  }

  /** Whether a name means one of lungo's own tools, also in another agent's words. */
  public static boolean isBuiltIn(String name) {
    return ToolTable.ROWS.stream().anyMatch(row -> row.isCalled(name) || row.answersTo(name));
  }

  /** A tool's definition, for a message. */
  public static String definition(ToolSpec tool) {
    return heading(tool.name()) + "\n" + tool.description() + "\nArguments: " + tool.schema();
  }

  /** The first line of what a message says about a tool. */
  public static String heading(String name) {
    return "Tool " + name + ":";
  }

  /** A separate toolbox with the current tools whose names pass {@code filter}. */
  public synchronized Toolbox subset(Predicate<String> filter) {
    Toolbox subset = new Toolbox(filter);
    offered.values().forEach(subset::add);
    deferred.values().forEach(entry -> subset.defer(entry.tool(), entry.topic()));
    unlisted.values().forEach(subset::addUnlisted);
    subset.conditions.putAll(conditions);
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
      tools.add(caller);
    }
    tools.addAll(offered.values());
    for (Tool tool : unlisted.values()) {
      BooleanSupplier condition = conditions.get(tool.name());
      if (condition != null && !offered.containsKey(tool.name()) && condition.getAsBoolean()) {
        tools.add(tool);
      }
    }
    return tools;
  }

  private boolean hasLoader() {
    return !deferred.isEmpty() && !offered.containsKey(LOADER);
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
    } else if (name.equals(IndirectCall.NAME)) {
      return Optional.of(caller);
    }
    Deferred entry = deferred.get(name);
    return Optional.ofNullable(
        entry == null ? offered.getOrDefault(name, unlisted.get(name)) : entry.tool());
  }

  /** Finds a tool for a call. A deferred tool need not have been loaded. */
  synchronized Tool use(String name) throws ToolException {
    Optional<Tool> tool = find(name);
    if (tool.isEmpty()) {
      List<String> names =
          Stream.concat(offeredNow().stream().map(Tool::name), deferred.keySet().stream().limit(40))
              .toList();
      throw new ToolException(
          "There is no tool '%s'. Use one of: %s.".formatted(name, String.join(", ", names)));
    }
    return tool.get();
  }

  private Tool loader() {
    String description = "Load more tools: " + String.join("; ", topics()) + ".";
    if (loader == null || !description.equals(loaderDescription)) {
      loaderDescription = description;
      loader =
          Tool.of(
              LOADER,
              description,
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
      return ToolOutput.failed("No tool matches. There are: " + String.join(", ", some) + ".");
    }
    StringBuilder text = new StringBuilder(HOW_TO_CALL);
    for (String name : found) {
      text.append('\n')
          .append(
              text.length() < MAX_DEFINITION_CHARACTERS
                  ? definition(find(name).orElseThrow().spec())
                  : "Also matches, load it by name: " + name);
    }
    return ToolOutput.ok(text.toString());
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
