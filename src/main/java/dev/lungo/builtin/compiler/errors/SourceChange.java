package dev.lungo.builtin.compiler.errors;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What one or more edits did to a file. Both texts have LF line ends and no byte order mark.
 *
 * @param file an absolute path
 * @param before null if the file did not exist
 * @param after what is on disk now; null if the file was deleted
 */
public record SourceChange(Path file, @Nullable String before, @Nullable String after) {}
