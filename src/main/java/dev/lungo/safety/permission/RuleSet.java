package dev.lungo.safety.permission;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Holds the session's permission rules, and finds those that match. */
final class RuleSet {
  private final List<PermissionRule> rules = new CopyOnWriteArrayList<>();

  void add(PermissionRule rule) {
    rules.add(rule);
  }

  List<PermissionRule> all() {
    return List.copyOf(rules);
  }

  /** Whether a deny or ask rule covers reading the path. Listings and searches skip such a path. */
  boolean restrictReading(Path path) {
    for (PermissionRule rule : rules) {
      if (rule.kind() != PermissionRule.Kind.ALLOW
          && rule.matchesPath(PermissionRule.Subject.READING, path)) {
        return true;
      }
    }
    return false;
  }

  boolean allow(Predicate<PermissionRule> test) {
    return find(PermissionRule.Kind.ALLOW, test).isPresent();
  }

  /** The deny rule that passes the test, or else the ask rule. */
  Optional<PermissionRule> restriction(Predicate<PermissionRule> test) {
    Optional<PermissionRule> denial = find(PermissionRule.Kind.DENY, test);
    return denial.isPresent() ? denial : find(PermissionRule.Kind.ASK, test);
  }

  Optional<PermissionRule> find(PermissionRule.Kind kind, Predicate<PermissionRule> test) {
    for (PermissionRule rule : rules) {
      if (rule.kind() == kind && test.test(rule)) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }
}
