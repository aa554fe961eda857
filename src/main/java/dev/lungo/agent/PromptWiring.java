package dev.lungo.agent;

import dev.lungo.builtin.checklist.Checklist;
import dev.lungo.config.Directories;
import dev.lungo.context.prompt.InstructionFiles;
import dev.lungo.context.prompt.MemoryFiles;
import dev.lungo.context.prompt.NestedInstructions;
import dev.lungo.context.prompt.SystemPrompt;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.tool.Interceptor;
import java.io.IOException;
import java.util.List;

/** The system prompt, the project's instructions and memory. */
final class PromptWiring {
  private static final int INSTRUCTION_CHARACTERS = 32 * 1024;

  private PromptWiring() {}

  static void plug(Parts parts, ProviderWiring provider) {
    Directories own = parts.settings.directories();
    InstructionFiles instructions =
        new InstructionFiles(
            parts.workspace,
            List.of(
                own.config().resolve("AGENTS.md"),
                own.home().resolve(".codex/AGENTS.override.md"),
                own.home().resolve(".codex/AGENTS.md"),
                own.home().resolve(".claude/CLAUDE.md")),
            // A character for each token of the window is about a quarter of it.
            () ->
                Math.min(
                    INSTRUCTION_CHARACTERS,
                    provider.model().contextWindow().orElse(Integer.MAX_VALUE)),
            parts::notice);
    MemoryFiles memory =
        new MemoryFiles(
            own.data()
                .resolve("memory")
                .resolve(Directories.nameFor(parts.workspace.root()) + ".md"),
            own.config().resolve("MEMORY.md"));

    parts.section(() -> SystemPrompt.of(parts.workspace));
    parts.section(instructions::atStart);
    parts.section(() -> recall(memory, parts));
    parts.intercept(
        Interceptor.Stage.REMARK, new NestedInstructions(parts.workspace, instructions));
    parts.toolbox.shelve(memory.tool(parts::mask), "remember");
    parts.toolbox.shelve(Checklist.tool(), "update_plan (for long tasks)");
    parts.commands(
        () ->
            List.of(
                new SlashCommand(
                    "init",
                    "",
                    "Draft an AGENTS.md for this project",
                    false,
                    (words, turn) ->
                        new SlashCommand.Prompt((SystemPrompt.INIT + "\n" + words).strip())),
                new SlashCommand(
                    "remember",
                    "[--user] [FACT]",
                    "Keep a fact for later sessions",
                    false,
                    (words, turn) -> remember(memory, parts.mask(words), turn))));
  }

  private static String recall(MemoryFiles memory, Parts parts) {
    try {
      return memory.recall();
    } catch (IOException unreadable) {
      parts.notice("Cannot read " + ErrorMessages.describe(unreadable));
      return "";
    }
  }

  private static SlashCommand.Reply remember(MemoryFiles memory, String words, Turn turn)
      throws IOException {
    boolean everywhere = (words + " ").startsWith("--user ");
    String fact = everywhere ? words.substring("--user".length()).strip() : words;
    if (fact.isEmpty()) {
      return new SlashCommand.Text(
          (memory.recall()
                  + "\nThis project: "
                  + memory.file(MemoryFiles.Scope.PROJECT)
                  + "\nAll projects: "
                  + memory.file(MemoryFiles.Scope.USER))
              .strip());
    }
    MemoryFiles.Scope scope = everywhere ? MemoryFiles.Scope.USER : MemoryFiles.Scope.PROJECT;
    memory.add(scope, fact);
    if (!turn.transcript().messages().isEmpty()) { // The system prompt has been sent, and stays.
      turn.add(Message.User.note("The user asks you to remember: " + fact));
    }
    return new SlashCommand.Text("Saved in " + memory.file(scope));
  }
}
