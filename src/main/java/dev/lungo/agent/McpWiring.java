package dev.lungo.agent;

/** MCP servers. */
final class McpWiring {
  private McpWiring() {}

  static void plug(Parts parts, ProviderWiring provider, ShellWiring shell) {}
}
