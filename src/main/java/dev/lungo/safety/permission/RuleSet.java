package dev.lungo.safety.permission;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Holds the session's permission rules, and finds those that match. */
final class RuleSet {
  private final List<PermissionRule> configured = new ArrayList<>();
  private final List<PermissionRule> temporary = new ArrayList<>();
  private List<PermissionRule> saved = List.of();
  private volatile List<PermissionRule> rules = List.of();

  /** Adds a rule from a flag or a settings file. */
  synchronized void add(PermissionRule rule) {
    configured.add(rule);
    combine();
  }

  /** Adds a rule that lasts until {@link #clearTemporary}. */
  synchronized void addTemporary(PermissionRule rule) {
    temporary.add(rule);
    combine();
  }

  synchronized void clearTemporary() {
    temporary.clear();
    combine();
  }

  /** Replaces the rules that were added with {@code /permissions}. */
  synchronized void setSaved(List<PermissionRule> current) {
    saved = current;
    combine();
  }

  /** Lookups take no lock, so they get a new list after each change. */
  private synchronized void combine() {
    List<PermissionRule> all = new ArrayList<>(configured);
    all.addAll(saved);
    all.addAll(temporary);
    rules = all;
  }

  synchronized List<PermissionRule> configured() {
    return List.copyOf(configured);
  }

  List<PermissionRule> all() {
    return List.copyOf(rules);
  }

  /** A copy with one more rule. */
  RuleSet with(PermissionRule rule) {
    RuleSet copy = new RuleSet();
    copy.setSaved(rules);
    copy.add(rule);
    return copy;
  }

  /** Whether a deny or ask rule covers reading the path. Listings and searches skip such a path. */
  boolean restrictsReading(Path path) {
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
