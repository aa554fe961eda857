package dev.lungo.safety.permission;

import java.util.List;

/** Finds the concerns that are particular to git. */
final class GitConcerns {
  GitConcerns(RuleSet rules, PathClassifier paths, GitStatus status, RunConditions conditions) {}

  /** {@code allowed} says whether an allow rule that names the program matches the part. */
  List<Concern> of(CommandPart part, boolean allowed) {
    return List.of();
  }
}
