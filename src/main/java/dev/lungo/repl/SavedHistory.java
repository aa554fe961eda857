package dev.lungo.repl;

import dev.lungo.agent.Controls;
import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Failures;
import dev.lungo.repl.input.History;
import dev.lungo.repl.text.Ink;
import java.io.IOException;
import java.util.List;

/** Keeps what is typed for later runs, with its secrets masked. If it cannot, it says so once. */
final class SavedHistory {
  /** What was typed in earlier runs, the oldest first. */
  final List<String> earlier;

  private final Ui ui;
  private final Controls controls;
  private final History history;
  private boolean enabled;

  SavedHistory(Ui ui, Settings settings, Controls controls) {
    this.ui = ui;
    this.controls = controls;
    String name = Directories.nameFor(settings.workspace()) + ".jsonl";
    this.history = new History(settings.directories().data().resolve("history").resolve(name));
    this.enabled = settings.flag("terminal.history", true);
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

  void keep(String draft) {
    try {
      if (enabled) {
        history.append(controls.mask(ui.composer.pastes().expand(draft)));
      }
    } catch (IOException failure) {
      giveUp(failure);
    }
  }

  private void giveUp(IOException failure) {
    enabled = false;
    ui.tell("The prompt's history is not saved: " + Failures.describe(failure), Ink.NOTABLE);
  }
}
