package dev.lungo.agent;

/** The system prompt. */
final class PromptWiring {
  private PromptWiring() {}

  static void plug(Parts parts) {
    parts.section(() -> "You are lungo, a coding agent.");
  }
}
