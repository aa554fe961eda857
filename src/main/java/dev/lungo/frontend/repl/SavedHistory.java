package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.config.Directories;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.input.InputHistory;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.util.List;

/**
 * Saves what is typed for later runs, with its secrets masked. After a failure it tells the user
 * and stops saving.
 */
final class SavedHistory {
  /** What was typed in earlier runs, the oldest first. */
  final List<String> earlier;

  private final ReplScreen ui;
  private final Controls controls;
  private final InputHistory history;
  private boolean enabled;

  SavedHistory(ReplScreen ui, Settings settings, Controls controls) {
    this.ui = ui;
    this.controls = controls;
    String name = Directories.nameFor(settings.workspace()) + ".jsonl";
    this.history = new InputHistory(settings.directories().data().resolve("history").resolve(name));
    this.enabled = settings.get(GeneralKeys.TERMINAL_HISTORY);
    this.earlier = load();
  }

  private List<String> load() {
    try {
      return enabled ? history.load() : List.of();
    } catch (IOException failure) {
      giveUp(failure);
      return List.of();
    }
  }

  void save(String draft) {
    try {
      if (enabled) {
        history.append(controls.mask(ui.composer.pastes().asDraft(draft)));
      }
    } catch (IOException failure) {
      giveUp(failure);
    }
  }

  private void giveUp(IOException failure) {
    enabled = false;
    ui.tell(
        "The prompt's history is not saved: " + ErrorMessages.describe(failure), TextStyle.NOTABLE);
  }
}
