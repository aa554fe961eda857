package dev.lungo.tool;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the rest of lungo knows about a built-in tool from its name alone: how it is shown, what
 * Claude Code calls it, how permission rules match it, and which subagents get it. Front ends also
 * look up calls from saved sessions, so this is a table and not a part of {@link Tool}.
 *
 * <p>A tool with no row, such as an MCP server's, is shown by its name and has no other names.
 * Rules match it by name, and every subagent but the explorer gets it.
 */
public final class ToolTraits {
  private static final Map<String, String> FILE_ARGUMENTS =
      Map.of("path", "file_path", "old_text", "old_string", "new_text", "new_string");

  private static final List<ToolTraits> TABLE =
      List.of(
          new ToolTraits("read_file", "read", Kind.READ, Rules.READ_PATH)
              .claude(FILE_ARGUMENTS, "Read")
              .forExplorer(),
          new ToolTraits("list_files", "list", Kind.SEARCH, Rules.READ_PATH)
              .claude(Map.of("glob", "pattern"), "Glob", "LS")
              .forExplorer(),
          new ToolTraits("search_code", "search", Kind.SEARCH, Rules.READ_PATH)
              .claude("Grep")
              .forExplorer(),
          new ToolTraits("outline").forExplorer(),
          new ToolTraits("edit_file", "edit", Kind.EDIT, Rules.EDIT_PATH)
              .claude(FILE_ARGUMENTS, "Edit", "MultiEdit", "NotebookEdit"),
          new ToolTraits("write_file", "write", Kind.EDIT, Rules.EDIT_PATH)
              .claude(FILE_ARGUMENTS, "Write"),
          new ToolTraits("run_command", "run", Kind.EXECUTE, Rules.COMMAND)
              .claude(Map.of("background", "run_in_background"), "Bash"),
          new ToolTraits("job").alsoInRules("BashOutput", "KillShell"),
          new ToolTraits("web_fetch", "fetch", Kind.FETCH, Rules.DOMAIN).claude("WebFetch"),
          new ToolTraits("storage"),
          new ToolTraits("skill").claude("Skill"),
          new ToolTraits("load_tools", "load", Kind.OTHER, Rules.NAME),
          new ToolTraits("update_plan", "plan", Kind.PLAN, Rules.NAME)
              .claude("TodoWrite")
              .parentOnly(),
          new ToolTraits("remember").parentOnly(),
          new ToolTraits("subagent", "subagent", Kind.OTHER, Rules.ROLE)
              .claude(Map.of("agent", "subagent_type"), "Task", "Agent")
              .parentOnly(),
          // The model cannot call these two. They name questions that lungo asks the user.
          new ToolTraits("undo"),
          new ToolTraits("exit_plan_mode", "exit_plan_mode", Kind.SWITCH_MODE, Rules.NONE));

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
  private boolean forExplorer;
  private boolean parentOnly;

  private ToolTraits(String name) {
    this(name, name, Kind.OTHER, Rules.NAME);
  }

  private ToolTraits(String name, String verb, Kind kind, Rules rules) {
    this.name = name;
    this.verb = verb;
    this.kind = kind;
    this.rules = rules;
  }

  /** Returns the tool's row, or the defaults if it has none. */
  public static ToolTraits of(String tool) {
    for (ToolTraits row : TABLE) {
      if (row.name.equals(tool)) {
        return row;
      }
    }
    return new ToolTraits(tool);
  }

  /** Finds the built-in tool that a permission rule names, by any name and in any letter case. */
  public static Optional<ToolTraits> inRule(String name) {
    for (ToolTraits row : TABLE) {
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

  /** Whether the read-only explorer subagent gets the tool. */
  public boolean isForExplorer() {
    return forExplorer;
  }

  /** Whether the tool concerns the user's own conversation, so that no subagent gets it. */
  public boolean isParentOnly() {
    return parentOnly;
  }

  private ToolTraits claude(String... names) {
    return claude(Map.of(), names);
  }

  private ToolTraits claude(Map<String, String> arguments, String... names) {
    claudeArguments = arguments;
    claudeNames = List.of(names);
    return this;
  }

  /** Adds names that each stand for only a part of the tool. Hooks are not told these. */
  private ToolTraits alsoInRules(String... names) {
    ruleNames = List.of(names);
    return this;
  }

  private ToolTraits forExplorer() {
    forExplorer = true;
    return this;
  }

  private ToolTraits parentOnly() {
    parentOnly = true;
    return this;
  }

  private static boolean includes(List<String> names, String name) {
    return names.stream().anyMatch(name::equalsIgnoreCase);
  }
}
