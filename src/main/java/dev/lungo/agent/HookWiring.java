package dev.lungo.agent;

import dev.lungo.conversation.Turn;
import dev.lungo.loop.Supervisor;

/** The user's hooks. */
final class HookWiring {

  HookWiring(Parts parts, SessionWiring sessions, SafetyWiring safety, ShellWiring shell) {}

  /** Fires {@code PreCompact}. */
  void beforeCompaction(boolean manual, Turn turn) throws InterruptedException {}

  /** The supervisor that fires {@code SubagentStop} in a subagent's loop. */
  Supervisor forSubagent() {
    return new Supervisor() {};
  }
}
