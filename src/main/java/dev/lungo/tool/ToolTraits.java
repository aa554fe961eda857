package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the rest of lungo knows about a built-in tool from its name alone: how it is shown, what
 * other agents call it and its arguments, how permission rules match it, and which subagents get
 * it. Front ends also look up calls from saved sessions, so this is a row of {@link ToolTable} and
 * not a part of {@link Tool}.
 *
 * <p>A tool with no row, such as an MCP server's, is shown by its name and has no other names.
 * Rules match it by name, and every subagent but the explorer gets it.
 */
public final class ToolTraits {
  /** The kind of work that a tool does. An editor picks the call's icon by it. */
  public enum Kind {
    READ,
    SEARCH,
    EDIT,
    EXECUTE,
    FETCH,
    PLAN,
    SWITCH_MODE,
    OTHER
  }

  /** What a permission rule for the tool matches with the text in its parentheses. */
  public enum Rules {
    /** A path, whichever tool reads it. */
    READ_PATH,
    /** A path, whichever tool changes it. */
    EDIT_PATH,
    /** A shell command. */
    COMMAND,
    /** The host of a URL. */
    DOMAIN,
    /** The role of a subagent. */
    ROLE,
    /** The target that this tool's effect names, if there is one. */
    NAME,
    /** No rule applies to the tool. */
    NONE
  }

  private final String name;
  private final String verb;
  private final Kind kind;
  private final Rules rules;
  private List<String> claudeNames = List.of();
  private Map<String, String> claudeArguments = Map.of();
  private List<String> ruleNames = List.of();
  private final List<Names> otherNames = new ArrayList<>();
  private final List<Names> otherArguments = new ArrayList<>();
  private final List<Names> rewrites = new ArrayList<>();
  private String ignored = "";
  private String reported = "";
  private String partOf = "";
  private boolean forExplorer;
  private boolean parentOnly;

  /** Some names, separated by spaces, and what they mean. */
  private record Names(String words, String meaning) {}

  ToolTraits(String name) {
    this(name, name, Kind.OTHER, Rules.NAME);
  }

  ToolTraits(String name, String verb, Kind kind, Rules rules) {
    this.name = name;
    this.verb = verb;
    this.kind = kind;
    this.rules = rules;
  }

  /** Returns the tool's row, or the defaults if it has none. */
  public static ToolTraits of(String tool) {
    for (ToolTraits row : ToolTable.ROWS) {
      if (row.name.equals(tool)) {
        return row;
      }
    }
    return new ToolTraits(tool);
  }

  /** Every name by which a hook can select a built-in tool. */
  public static List<String> namesInHooks() {
    List<String> names = new ArrayList<>();
    for (ToolTraits row : ToolTable.ROWS) {
      names.add(row.name);
      names.addAll(row.claudeNames);
    }
    return names;
  }

  /** Finds the built-in tool that a permission rule names, by any name and in any letter case. */
  public static Optional<ToolTraits> inRule(String name) {
    for (ToolTraits row : ToolTable.ROWS) {
      if (row.rules != Rules.NONE && (row.isCalled(name) || includes(row.ruleNames, name))) {
        return Optional.of(row);
      }
    }
    return Optional.empty();
  }

  /** Whether a name that the user wrote means this tool or, for an MCP tool, its whole server. */
  public boolean isCalled(String written) {
    return written.equalsIgnoreCase(name)
        || includes(claudeNames, written)
        || (!partOf.isEmpty() && of(partOf).isCalled(written))
        || (written.startsWith("mcp__") && name.startsWith(written.replace("__*", "") + "__"));
  }

  public String name() {
    return name;
  }

  /** The word that stands for a call on the screen, such as "read" or "run". */
  public String verb() {
    return verb;
  }

  public Kind kind() {
    return kind;
  }

  public Rules rules() {
    return rules;
  }

  /** Claude Code's names for the tool, the usual one first. Users' rules and hooks use them. */
  public List<String> claudeNames() {
    return claudeNames;
  }

  /** Maps our name for an argument to Claude Code's, where the two differ. */
  public Map<String, String> claudeArguments() {
    return claudeArguments;
  }

  /** Whether a call is planned as a command that the model did not write, as run_tests is. */
  public boolean standsForCommand() {
    return partOf.equals("run_command");
  }

  /** Whether the read-only explorer subagent gets the tool. */
  public boolean isForExplorer() {
    return forExplorer;
  }

  /** Whether the tool concerns the user's own conversation, so that no subagent gets it. */
  public boolean isParentOnly() {
    return parentOnly;
  }

  /** The text of an argument, under any of its names, in a call as the model wrote it. */
  public String argument(JsonNode arguments, String ours) {
    for (Map.Entry<String, JsonNode> given : arguments.properties()) {
      JsonNode value = given.getValue();
      if (argumentFor(given.getKey()).equals(ours)) {
        return value.isArray()
            ? String.join(" ", value.valueStream().map(JsonNode::asText).toList())
            : value.asText();
      }
    }
    return "";
  }

  /** Whether a model that calls this name means the tool. */
  boolean answersTo(String called) {
    return has(String.join(" ", claudeNames), called) || lookUp(otherNames, called).isPresent();
  }

  /** The argument that a name of the tool implies, such as "depth=1", or an empty string. */
  String impliedBy(String called) {
    return lookUp(otherNames, called).orElse("");
  }

  /** Our name for an argument, or the given one if the table has no other. */
  public String argumentFor(String given) {
    return lookUp(otherArguments, given)
        .or(() -> lookUp(ToolTable.COMMON.otherArguments, given))
        .orElse(given);
  }

  /** What an argument with this value means, such as "names_only=true", or an empty string. */
  String rewritten(String argument, JsonNode value) {
    String pair = pair(argument, value);
    return lookUp(rewrites, pair).or(() -> lookUp(ToolTable.COMMON.rewrites, pair)).orElse("");
  }

  /** Whether an argument changes nothing. One that the tool has is ignored only for some values. */
  boolean ignores(String argument, JsonNode value, boolean known) {
    return has(ignored, pair(argument, value))
        || (!known && has(ignored + " " + ToolTable.COMMON.ignored, argument));
  }

  /** Whether the call can run without an argument that the tool lacks, if the model is told. */
  boolean reportsIgnoring(String argument) {
    return has(reported, argument);
  }

  /** A name without the differences of spelling that do not count. An option keeps its dash. */
  static String fold(String name) {
    StringBuilder folded = new StringBuilder();
    for (int at = 0; at < name.length(); at++) {
      char letter = name.charAt(at);
      if (Character.isDigit(letter) && at > 0 && name.charAt(at - 1) == '-') {
        folded.append('-'); // A sign.
      }
      if (letter != '_' && letter != ' ' && (letter != '-' || at == 0)) {
        folded.append(Character.toLowerCase(letter));
      }
    }
    return folded.toString();
  }

  private static String pair(String argument, JsonNode value) {
    return value.isValueNode() && value.asText().length() < 30
        ? argument + "=" + value.asText()
        : "";
  }

  private static Optional<String> lookUp(List<Names> table, String word) {
    for (Names names : table) {
      if (has(names.words(), word)) {
        return Optional.of(names.meaning());
      }
    }
    return Optional.empty();
  }

  private static boolean has(String words, String word) {
    String wanted = fold(word);
    for (String each : words.split(" ")) {
      if (!wanted.isEmpty() && fold(each).equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  /** Adds names by which a model may call the tool. Rules and hooks do not know them. */
  ToolTraits alsoCalled(String names) {
    return alsoCalled(names, "");
  }

  ToolTraits alsoCalled(String names, String impliedArgument) {
    otherNames.add(new Names(names, impliedArgument));
    return this;
  }

  ToolTraits argument(String ours, String theirs) {
    otherArguments.add(new Names(theirs, ours));
    return this;
  }

  /** Reads each of some {@code argument=value} pairs as one pair of ours. */
  ToolTraits rewrites(String theirs, String ours) {
    rewrites.add(new Names(theirs, ours));
    return this;
  }

  /** Drops arguments, or {@code argument=value} pairs, that would not change the result. */
  ToolTraits ignores(String arguments) {
    ignored += " " + arguments;
    return this;
  }

  /** Drops arguments that would change the result, though not harmfully, and says so. */
  ToolTraits reports(String arguments) {
    reported = arguments;
    return this;
  }

  /** The tool works by calling another, so a list of tools that names that one covers it too. */
  ToolTraits partOf(String tool) {
    partOf = tool;
    return this;
  }

  ToolTraits claude(String... names) {
    return claude(Map.of(), names);
  }

  ToolTraits claude(Map<String, String> arguments, String... names) {
    claudeArguments = arguments;
    claudeNames = List.of(names);
    return this;
  }

  /** Adds names that each stand for only a part of the tool. Hooks are not told these. */
  ToolTraits alsoInRules(String... names) {
    ruleNames = List.of(names);
    return this;
  }

  ToolTraits forExplorer() {
    forExplorer = true;
    return this;
  }

  ToolTraits parentOnly() {
    parentOnly = true;
    return this;
  }

  private static boolean includes(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }
}
