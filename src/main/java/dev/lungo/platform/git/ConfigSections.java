package dev.lungo.platform.git;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A config file as its sections' text, to change some sections and keep every byte of the others.
 */
public final class ConfigSections {
  /** The lines under each header, and those above the first header under an empty one. */
  private final Map<String, String> bodies = new LinkedHashMap<>();

  private String text;

  /** Null is an empty file. */
  public ConfigSections(@Nullable String file) {
    text = Objects.requireNonNullElse(file, "");
    for (String section : text.split("(?md)^(?=[ \\t]*\\[)", -1)) {
      String header = headerOf(section);
      bodies.merge(header, section.substring(header.length()), String::concat);
    }
  }

  /** The headers, each with its line end, of the sections in which two files differ. */
  public Set<String> differences(ConfigSections other) {
    Set<String> headers = new LinkedHashSet<>(bodies.keySet());
    headers.addAll(other.bodies.keySet());
    headers.removeIf(
        header ->
            header.isEmpty()
                ? body(header).equals(other.body(header))
                : Objects.equals(bodies.get(header), other.bodies.get(header)));
    return headers;
  }

  public boolean has(String header) {
    return bodies.containsKey(header);
  }

  /** The lines under a header; empty if there is no such section. */
  public String body(String header) {
    return bodies.getOrDefault(header, "");
  }

  /** Makes a section what it is in another file. */
  public void take(String header, ConfigSections from) {
    StringBuilder changed = new StringBuilder();
    String wanted = from.has(header) ? header + from.body(header) : "";
    for (String section : text.split("(?md)^(?=[ \\t]*\\[)", -1)) {
      boolean replaced = headerOf(section).equals(header);
      changed.append(replaced ? wanted : section);
      wanted = replaced ? "" : wanted;
    }
    boolean open = !wanted.isEmpty() && !changed.isEmpty() && !changed.toString().endsWith("\n");
    text = changed + (open ? "\n" : "") + wanted;
    bodies.compute(header, (unused, old) -> from.bodies.get(header));
  }

  public String text() {
    return text;
  }

  /** Applies what changed between two files to a third. Empty if that has changed there too. */
  static Optional<String> merge(
      @Nullable String before, @Nullable String after, @Nullable String now) {
    ConfigSections from = new ConfigSections(before);
    ConfigSections to = new ConfigSections(after);
    ConfigSections merged = new ConfigSections(now);
    Set<String> clashes = merged.differences(from);
    clashes.retainAll(merged.differences(to));
    for (String header : from.differences(to)) {
      if (clashes.contains(header)) {
        return Optional.empty();
      }
      merged.take(header, to);
    }
    return Optional.of(merged.text);
  }

  private static String headerOf(String section) {
    int end = section.indexOf('\n') < 0 ? section.length() : section.indexOf('\n') + 1;
    return section.stripLeading().startsWith("[") ? section.substring(0, end) : "";
  }
}
