package dev.lungo.context.prompt;

import dev.lungo.config.Directories;
import dev.lungo.config.Key;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.Providers;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.Interceptor;
import dev.lungo.tool.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the model is told before the user's first prompt: how to work ({@link SystemPrompt}), the
 * user's and the project's AGENTS.md, CLAUDE.md and rules ({@link InstructionFiles}), and the facts
 * that the user asked it to remember ({@link MemoryFiles}). The text is fixed for a conversation,
 * so that the provider can cache it. A subfolder's own instructions, and a rule for certain paths,
 * are added to the result of the first call that they concern ({@link NestedInstructions}).
 */
public final class Prompts implements Feature {
  private static final int INSTRUCTION_CHARACTERS = 32 * 1024;

  static final Key<List<SettingValue>> EXCLUDES = Key.list("claudeMdExcludes").needsNoTrust();

  public static final List<Key<?>> KEYS =
      List.of(EXCLUDES, ClaudeNotes.ENABLED, ClaudeNotes.FOLDER);

  private final Settings settings;
  private final Workspace workspace;
  private final Secrets secrets;
  private final Notices notices;
  private final IntSupplier budget;
  private final InstructionFiles instructions;
  private final MemoryFiles memory;
  private volatile Listener listener = (file, trigger) -> {};

  /** Hears of each instruction file that the model is given. */
  public interface Listener {
    /** {@code trigger} is the file that a call touched, or null for the system prompt. */
    void loaded(InstructionFile file, @Nullable Path trigger);
  }

  public Prompts(
      Settings settings,
      Workspace workspace,
      Providers providers,
      Secrets secrets,
      Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.secrets = secrets;
    this.notices = notices;
    Directories own = settings.directories();
    // A token is about four characters, so this is at most a quarter of the window.
    budget =
        () ->
            Math.min(
                INSTRUCTION_CHARACTERS,
                providers.model().contextWindow().orElse(Integer.MAX_VALUE));
    instructions = new InstructionFiles(settings, workspace, budget, notices::once);
    memory =
        new MemoryFiles(
            own.data().resolve("memory").resolve(Directories.nameFor(workspace.root()) + ".md"),
            own.config().resolve("MEMORY.md"));
  }

  public void onLoad(Listener next) {
    listener = next;
  }

  @Override
  public void start(Toolbox toolbox) {
    toolbox.defer(memory.tool(secrets::mask), "remember");
  }

  @Override
  public String promptText() {
    StringJoiner text = new StringJoiner("\n\n");
    for (String section : List.of(SystemPrompt.of(workspace), instructionsText(), recall())) {
      if (!section.isBlank()) {
        text.add(section.strip());
      }
    }
    return text.toString();
  }

  /** The part of {@link #promptText} that holds the instruction files. */
  public String instructionsText() {
    List<InstructionFile> files = new ArrayList<>();
    boolean projectHasOwn = false;
    for (InstructionFile file : instructions.atStart(instructions.newReader())) {
      if (file.paths().isEmpty()) {
        files.add(file);
        listener.loaded(file, null);
        projectHasOwn |= !file.fromUser();
      }
    }
    String readme = projectHasOwn ? "" : instructions.readme(secrets::mask);
    return (instructions.join(files) + readme).strip();
  }

  @Override
  public List<StatusEntry> status() {
    List<StatusEntry> lines = new ArrayList<>();
    // The budget plays no part here, and finding it may need an endpoint.
    var files =
        new InstructionFiles(
            settings,
            workspace,
            () -> INSTRUCTION_CHARACTERS,
            fault -> lines.add(StatusEntry.warning("instructions", fault)));
    for (InstructionFile file : files.atStart(files.newReader())) {
      String when = file.paths().isEmpty() ? "" : ", for " + String.join(" ", file.paths());
      lines.add(StatusEntry.ok("instructions", workspace.display(file.file()) + when));
    }
    List<Path> memories =
        new ArrayList<>(
            List.of(memory.file(MemoryFiles.Scope.USER), memory.file(MemoryFiles.Scope.PROJECT)));
    ClaudeNotes.index(settings, workspace).ifPresent(memories::add);
    for (Path file : memories) {
      if (Files.isRegularFile(file)) {
        lines.add(StatusEntry.ok("memory", file.toString()));
      }
    }
    return lines;
  }

  /**
   * Adds a subfolder's instructions, or a rule, to the result of the first call that it concerns.
   */
  public Interceptor nestedInstructions() {
    return new NestedInstructions(
        workspace, instructions, (file, trigger) -> listener.loaded(file, trigger));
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
    String facts = "";
    try {
      facts = memory.recall();
      return ClaudeNotes.recall(settings, workspace, budget) + "\n\n" + facts;
    } catch (IOException unreadable) {
      notices.accept("Cannot read " + ErrorMessages.describe(unreadable));
      return facts;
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
