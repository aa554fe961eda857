package dev.lungo.safety.permission;

import dev.lungo.conversation.Effect;
import java.util.List;

/**
 * Tests calls against a rule's pattern and decides nothing, as a hook's {@code if} needs. Like a
 * deny rule, it matches whenever the call could be meant.
 */
public final class CallPattern {
  private final PermissionRule rule;
  private final PermissionJudge judge;

  CallPattern(PermissionRule rule, PermissionJudge judge) {
    this.rule = rule;
    this.judge = judge;
  }

  public boolean matches(String tool, List<Effect> effects) {
    return effects.stream().anyMatch(effect -> judge.couldMatch(rule, tool, effect));
  }

  /** Whether its tool is neither one of lungo's own nor an MCP server's. */
  public boolean namesNoTool() {
    return rule.foreignTool().isPresent();
  }
}
