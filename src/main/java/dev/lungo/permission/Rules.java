package dev.lungo.permission;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The rules in force. */
public final class Rules {
  private final List<Rule> rules = new CopyOnWriteArrayList<>();

  public void add(Rule rule) {
    rules.add(rule);
  }

  public List<Rule> all() {
    return List.copyOf(rules);
  }

  /** Whether a rule denies reading the path, or asks first: lists and searches pass over it. */
  public boolean restrictReading(Path path) {
    for (Rule rule : rules) {
      if (rule.kind() != Rule.Kind.ALLOW && rule.matchesPath(Rule.Subject.READING, path)) {
        return true;
      }
    }
    return false;
  }

  boolean allow(Predicate<Rule> test) {
    return find(Rule.Kind.ALLOW, test).isPresent();
  }

  /** The deny rule that passes the test, or else the ask rule. */
  Optional<Rule> restriction(Predicate<Rule> test) {
    Optional<Rule> denial = find(Rule.Kind.DENY, test);
    return denial.isPresent() ? denial : find(Rule.Kind.ASK, test);
  }

  Optional<Rule> find(Rule.Kind kind, Predicate<Rule> test) {
    for (Rule rule : rules) {
      if (rule.kind() == kind && test.test(rule)) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }
}
