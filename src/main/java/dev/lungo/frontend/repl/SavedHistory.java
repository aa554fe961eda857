package dev.lungo.frontend.repl;

import dev.lungo.agent.Controls;
import dev.lungo.config.Directories;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.input.InputHistory;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.text.ErrorMessages;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Saves what is typed for later runs, with its secrets masked. After a failure it tells the user
 * and stops saving.
 */
final class SavedHistory {
  /** What was typed in earlier runs, the oldest first. */
  final List<String> earlier;

  private final Consumer<String> notices;
  private final Controls controls;
  private final InputHistory history;
  private boolean failed;

  SavedHistory(Controls controls, Consumer<String> notices) {
    this.notices = notices;
    this.controls = controls;
    Settings settings = controls.settings();
    String name = Directories.nameFor(settings.workspace()) + ".jsonl";
    this.history = new InputHistory(settings.directories().data().resolve("history").resolve(name));
    this.earlier = load();
  }

  /** A reload may change the setting, so it is read each time. */
  private boolean isEnabled() {
    return !failed && controls.settings().get(GeneralKeys.TERMINAL_HISTORY);
  }

  private List<String> load() {
    try {
      return isEnabled() ? history.load() : List.of();
    } catch (IOException failure) {
      giveUp(failure);
      return List.of();
    }
  }

  /** The draft must hold no placeholder of a paste. */
  void save(String draft) {
    try {
      if (isEnabled() && !writesSecretFile(draft)) {
        history.append(controls.mask(draft));
      }
    } catch (IOException failure) {
      giveUp(failure);
    }
  }

  /** Such a command may hold a value that is not known to be a secret until it has run. */
  private static boolean writesSecretFile(String draft) {
    return draft.stripLeading().startsWith("!")
        && (draft.contains("=") || draft.contains(">") || draft.contains("|"))
        && Stream.of(draft.split("[\\s\"'<>|;&()/]+"))
            .anyMatch(word -> SecretFiles.kind(word).isPresent());
  }

  private void giveUp(IOException failure) {
    failed = true;
    notices.accept("The prompt's history is not saved: " + ErrorMessages.describe(failure));
  }
}
