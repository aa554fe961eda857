package dev.lungo.context.prompt;

import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.Providers;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;

/**
 * What the model is told before the user's first prompt: how to work ({@link SystemPrompt}), the
 * user's and the project's AGENTS.md ({@link InstructionFiles}), and the facts that the user asked
 * it to remember ({@link MemoryFiles}). The text is fixed for a conversation, so that the provider
 * can cache it. A subfolder's own AGENTS.md is added to the result of the first call that touches
 * that folder.
 */
public final class Prompts implements Feature {
  private static final int INSTRUCTION_CHARACTERS = 32 * 1024;

  private final Workspace workspace;
  private final Secrets secrets;
  private final Notices notices;
  private final InstructionFiles instructions;
  private final MemoryFiles memory;

  public Prompts(
      Settings settings,
      Workspace workspace,
      Providers providers,
      Secrets secrets,
      Notices notices) {
    this.workspace = workspace;
    this.secrets = secrets;
    this.notices = notices;
    Directories own = settings.directories();
    instructions =
        new InstructionFiles(
            workspace,
            List.of(
                own.config().resolve("AGENTS.md"),
                own.home().resolve(".codex/AGENTS.override.md"),
                own.home().resolve(".codex/AGENTS.md"),
                own.home().resolve(".claude/CLAUDE.md")),
            // A token is about four characters, so this is at most a quarter of the window.
            () ->
                Math.min(
                    INSTRUCTION_CHARACTERS,
                    providers.model().contextWindow().orElse(Integer.MAX_VALUE)),
            secrets::mask,
            notices);
    memory =
        new MemoryFiles(
            own.data().resolve("memory").resolve(Directories.nameFor(workspace.root()) + ".md"),
            own.config().resolve("MEMORY.md"));
  }

  @Override
  public void start(Toolbox toolbox) {
    toolbox.defer(memory.tool(secrets::mask), "remember");
  }

  @Override
  public String promptText() {
    StringJoiner text = new StringJoiner("\n\n");
    for (String section : List.of(SystemPrompt.of(workspace), instructions.atStart(), recall())) {
      if (!section.isBlank()) {
        text.add(section.strip());
      }
    }
    return text.toString();
  }

  /** Adds a subfolder's instructions to the result of the first call that touches it. */
  public Interceptor nestedInstructions() {
    return new NestedInstructions(workspace, instructions);
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "init",
            "",
            "Draft an AGENTS.md for this project",
            false,
            (words, turn) -> new SlashCommand.Prompt((SystemPrompt.INIT + "\n" + words).strip())),
        new SlashCommand(
            "remember",
            "[--user] [FACT]",
            "Keep a fact for later sessions",
            false,
            (words, turn) -> remember(secrets.mask(words), turn)));
  }

  private String recall() {
    try {
      return memory.recall();
    } catch (IOException unreadable) {
      notices.accept("Cannot read " + ErrorMessages.describe(unreadable));
      return "";
    }
  }

  private SlashCommand.Reply remember(String words, Turn turn) throws IOException {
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
    if (!turn.transcript().messages().isEmpty()) {
      // The system prompt has already been sent and must not change.
      String note = "The user asks you to remember: " + fact;
      turn.transcript().pin(note);
      turn.add(Message.User.note(note));
    }
    return new SlashCommand.Text("Saved in " + memory.file(scope));
  }
}
