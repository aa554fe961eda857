package dev.lungo.tool;

import java.util.List;
import java.util.Map;

/** Claude Code's names for our tools, which users' rules, hooks and subagents are written with. */
public final class ClaudeNames {
  private static final Map<String, List<String>> THEIRS =
      Map.of(
          "run_command", List.of("Bash"),
          "read_file", List.of("Read"),
          "edit_file", List.of("Edit", "MultiEdit", "NotebookEdit"),
          "write_file", List.of("Write"),
          "list_files", List.of("Glob", "LS"),
          "search_code", List.of("Grep"),
          "web_fetch", List.of("WebFetch"),
          "subagent", List.of("Task", "Agent"),
          "update_plan", List.of("TodoWrite"),
          "skill", List.of("Skill"));

  private ClaudeNames() {}

  /** Claude Code's names for one of our tools, the usual one first. */
  public static List<String> of(String tool) {
    return THEIRS.getOrDefault(tool, List.of());
  }

  /** Whether {@code name}, in either vocabulary, means our {@code tool} or its MCP server. */
  public static boolean means(String name, String tool) {
    return name.equalsIgnoreCase(tool)
        || of(tool).stream().anyMatch(name::equalsIgnoreCase)
        || (name.startsWith("mcp__") && tool.startsWith(name.replace("__*", "") + "__"));
  }
}
