package dev.lungo.builtin.compiler.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A folder whose files the build copies next to the classes.
 *
 * @param target the folder below the output that they go to, or empty
 * @param placeholders empty unless the files are filtered. Otherwise the texts that begin a
 *     placeholder, such as <code>${</code> and {@code @}. A file without any is copied as it is.
 * @param values what takes the place of each placeholder, as far as that is certain
 */
public record ResourceSet(
    Path root,
    PathFilter filter,
    String target,
    List<String> placeholders,
    Map<String, String> values) {
  public ResourceSet(Path root, PathFilter filter, String target, List<String> placeholders) {
    this(root, filter, target, placeholders, Map.of());
  }
}
