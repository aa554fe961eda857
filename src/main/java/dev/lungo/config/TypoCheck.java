package dev.lungo.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the unknown names in one settings file, at any depth, and suggests the nearest real name. A
 * name that differs only in letter case, dashes or underscores is corrected.
 */
final class TypoCheck {
  /** Ignoring a setting in these sections would leave the user less protected than they think. */
  private static final List<String> SAFETY_SECTIONS = List.of("permissions", "sandbox", "secrets");

  private final List<String> paths = new ArrayList<>();
  private final String origin;
  private final boolean shared;
  private final List<String> warnings = new ArrayList<>();

  /**
   * Prepares a check against these keys.
   *
   * @param shared whether other programs keep their own settings in the file, so that a name counts
   *     as a typo only if it is close to one of ours
   */
  TypoCheck(List<Key<?>> keys, String origin, boolean shared) {
    keys.forEach(key -> paths.addAll(key.paths()));
    this.origin = origin;
    this.shared = shared;
  }

  /**
   * Returns a line for each typo. Unknown names at the top are removed from {@code values}.
   *
   * @throws UsageException for a typo in a safety setting
   */
  List<String> run(ObjectNode values) {
    checkObject(values, "", "");
    values.retain(namesUnder(""));
    return warnings;
  }

  /** Both prefixes are empty or end in a dot. {@code pattern} has {@code *} for a chosen name. */
  private void checkObject(ObjectNode object, String pattern, String written) {
    List<String> known = namesUnder(pattern);
    for (String name : object.propertyStream().map(Map.Entry::getKey).toList()) {
      JsonNode value = object.path(name);
      Optional<String> same = Spelling.same(name, known);
      if (known.contains("*")) {
        checkValue(value, pattern + "*", written + name);
      } else if (same.isEmpty()) {
        reportUnknown(name, known, pattern, written);
      } else if (!same.get().equals(name) && object.has(same.get())) {
        report(
            pattern,
            "\""
                + written
                + name
                + "\" repeats \""
                + written
                + same.get()
                + "\" ("
                + origin
                + "). Keep one.");
      } else {
        if (!same.get().equals(name)) {
          object.set(same.get(), object.remove(name));
        }
        checkValue(value, pattern + same.get(), written + name);
      }
    }
  }

  private void checkValue(JsonNode value, String pattern, String written) {
    List<String> inner = namesUnder(pattern + ".");
    if (inner.isEmpty() || value.isNull()) {
      return;
    } else if (value instanceof ObjectNode object) {
      checkObject(object, pattern + ".", written + ".");
    } else if (pattern.contains("*")) {
      value.forEach(item -> checkValue(item, pattern, written));
    } else if (!paths.contains(pattern)) {
      report(
          pattern,
          "\""
              + written
              + "\" must be an object, in { }, with "
              + String.join(", ", inner)
              + " ("
              + origin
              + ").");
    }
  }

  private void reportUnknown(String name, List<String> known, String pattern, String written) {
    Optional<String> meant = Spelling.nearest(name, known).map(near -> written + near);
    if (meant.isEmpty() && pattern.isEmpty()) {
      meant = misplaced(name);
    }
    if (name.startsWith("$") || name.startsWith("//") || (shared && meant.isEmpty())) {
      return; // A schema's address, a comment, or another program's setting.
    }
    String advice =
        meant
            .map(path -> suggest(path, written.isEmpty()))
            .orElse(
                written.isEmpty()
                    ? "See docs/settings.md."
                    : "Use one of " + String.join(", ", known) + ".");
    report(
        meant.orElse(pattern),
        "There is no setting \"" + written + name + "\" (" + origin + "). " + advice);
  }

  /**
   * The setting that a name at the top stands for, if it lacks its section or is written with dots.
   */
  private Optional<String> misplaced(String name) {
    List<String> nested =
        paths.stream().filter(path -> path.contains(".") && !path.contains("*")).toList();
    return Spelling.nearest(name, nested)
        .or(() -> nested.stream().filter(path -> !shared && path.endsWith("." + name)).findFirst());
  }

  private static String suggest(String path, boolean atTop) {
    String question = "Did you mean \"" + path + "\"?";
    return atTop && path.contains(".")
        ? question + " In a file that is {\"" + path.replace(".", "\": {\"") + "\": …}}."
        : question;
  }

  private void report(String path, String message) {
    if (SAFETY_SECTIONS.contains(firstName(path))) {
      throw new UsageException(message);
    }
    warnings.add(message);
  }

  private List<String> namesUnder(String prefix) {
    Set<String> names = new LinkedHashSet<>();
    for (String path : paths) {
      if (path.startsWith(prefix)) {
        names.add(firstName(path.substring(prefix.length())));
      }
    }
    return List.copyOf(names);
  }

  private static String firstName(String path) {
    int dot = path.indexOf('.');
    return dot < 0 ? path : path.substring(0, dot);
  }
}
