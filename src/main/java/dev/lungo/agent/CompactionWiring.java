package dev.lungo.agent;

import dev.lungo.conversation.Receipt;
import dev.lungo.loop.Context;
import dev.lungo.model.Model;

/** Keeping a conversation inside the window, and the guards. */
final class CompactionWiring {

  CompactionWiring(
      Parts parts, ProviderWiring provider, SessionWiring sessions, HookWiring hooks) {}

  /** A context whose requests fit the model's window. It is made anew for each turn. */
  Context context(Context whole, Model model) {
    return whole;
  }

  /** A model that answers an overflow by compacting {@code context} and asking again. */
  Model recovering(Model model, Context context) {
    return model;
  }

  /** Notes the files that a turn changed, for the next summary. */
  void note(Receipt receipt) {}

  /** How full the window is. Never blocks. */
  int percentUsed() {
    return 0;
  }
}
