package dev.lungo.safety.sandbox;

import java.nio.file.Path;
import java.util.List;

/**
 * Paths of lungo's own that one process may use, and other commands cannot see. They must not come
 * from the project or from a command, since they override what the sandbox hides.
 */
public record ExtraPaths(List<Path> readable, List<Path> writable) {
  public static final ExtraPaths NONE = new ExtraPaths(List.of(), List.of());

  void addTo(MountPlan plan) {
    readable.forEach(plan::reveal);
    writable.forEach(plan::allowWriting);
  }
}
