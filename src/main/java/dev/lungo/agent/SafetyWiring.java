package dev.lungo.agent;

import dev.lungo.conversation.Mode;

/** Permissions and secrets. */
final class SafetyWiring {
  private volatile Mode mode = Mode.AUTO;

  SafetyWiring(Parts parts, ProviderWiring provider, ShellWiring shell) {}

  Mode mode() {
    return mode;
  }

  void setMode(Mode next) {
    mode = next;
  }
}
