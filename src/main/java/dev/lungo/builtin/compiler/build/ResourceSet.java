package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.List;

/**
 * A folder whose files the build copies next to the classes.
 *
 * @param target the folder below the output that they go to, or empty
 * @param placeholders empty unless the files are filtered. Otherwise the texts that begin a
 *     placeholder, such as <code>${</code> and {@code @}. A file without any is copied as it is.
 */
public record ResourceSet(Path root, PathFilter filter, String target, List<String> placeholders) {
  public boolean isFiltered() {
    return !placeholders.isEmpty();
  }
}
