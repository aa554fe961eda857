package dev.lungo.agent;

import dev.lungo.config.SettingValue;
import dev.lungo.context.compaction.Compaction;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Turn;
import dev.lungo.loop.Context;
import dev.lungo.model.Model;
import dev.lungo.model.ModelException;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.safety.guard.LoopGuard;
import dev.lungo.safety.guard.TurnDeadline;
import java.util.List;
import java.util.Optional;

/** Keeping a conversation inside the window, and the guards. */
final class CompactionWiring {
  private static final int CEILING = 200_000;

  private final Parts parts;
  private final ProviderWiring provider;
  private final Compaction compaction;

  CompactionWiring(Parts parts, ProviderWiring provider, SessionWiring sessions, HookWiring hooks) {
    this.parts = parts;
    this.provider = provider;
    compaction =
        new Compaction(
            new Compaction.Setup(
                parts
                    .settings
                    .find("compaction.maxTokens")
                    .map(SettingValue::count)
                    .orElse(CEILING),
                () -> sessions.current().outputs(),
                parts.workspace.root(),
                hooks::beforeCompaction));
    parts.commands(this::commands);
    parts.supervise(Parts.Rank.GUARD, new LoopGuard());
    Optional<SettingValue> timeout = parts.settings.find("timeout");
    if (timeout.isPresent()) {
      parts.supervise(
          Parts.Rank.GATE, new TurnDeadline(timeout.get().duration(), timeout.get().text()));
    }
  }

  /** A context whose requests fit the model's window. It is made anew for each turn. */
  Context context(Context whole, Model model) {
    return compaction.fitting(whole, model);
  }

  /** A model that answers an overflow by compacting {@code context} and asking again. */
  Model recovering(Model model, Context context) {
    return compaction.recovering(model, context);
  }

  /** Notes the files that a turn changed, for the next summary. */
  void note(Receipt receipt) {
    compaction.note(receipt, parts.transcript);
  }

  /** How full the window is. Never blocks. */
  int percentUsed() {
    return compaction.percentUsed(parts.transcript, provider.model());
  }

  private List<SlashCommand> commands() {
    return List.of(
        new SlashCommand(
            "compact", "[WHAT TO KEEP]", "Summarise the conversation so far", false, this::compact),
        new SlashCommand(
            "context",
            "",
            "Show what fills the window",
            true,
            (unused, turn) ->
                new SlashCommand.Text(
                    compaction.describe(
                        whole().request(turn), parts.transcript, provider.model()))));
  }

  private SlashCommand.Reply compact(String focus, Turn turn) throws InterruptedException {
    try {
      return new SlashCommand.Text(
          compaction.compact(whole(), provider.model(), parts.mask(focus), turn));
    } catch (ModelException failure) {
      return new SlashCommand.Text("Nothing has changed. " + ErrorMessages.describe(failure));
    }
  }

  private FullContext whole() {
    return new FullContext(parts, "", parts.registry(parts.toolbox), parts.supervisor());
  }
}
