package dev.lungo.tool;

import java.util.List;

/** Looks up Claude Code's names for our tools in {@link ToolTraits}. */
public final class ClaudeNames {
  private ClaudeNames() {}

  /** Claude Code's names for one of our tools, the usual one first. */
  public static List<String> of(String tool) {
    return ToolTraits.of(tool).claudeNames();
  }

  /** Whether {@code name}, ours or Claude Code's, means our {@code tool} or its MCP server. */
  public static boolean means(String name, String tool) {
    return ToolTraits.of(tool).isCalled(name);
  }
}
