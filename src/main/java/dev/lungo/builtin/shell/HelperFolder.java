package dev.lungo.builtin.shell;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.safety.sandbox.ExtraPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Two private folders through which lungo and a sandboxed process exchange files. They have the
 * same paths inside the sandbox, only the processes that are given them can see them, and they are
 * deleted when lungo exits.
 *
 * @param input what lungo writes; the process can only read it
 * @param output what the process writes. It could leave a link to any file there, so lungo never
 *     writes in it, and reads it only through {@link #open}.
 */
public record HelperFolder(Path input, Path output) {
  /** Opens a regular file that lies directly in {@link #output}. */
  public InputStream open(String name) throws IOException {
    Path file = output.resolve(name);
    if (!output.equals(file.getParent()) || !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      throw new NoSuchFileException(name);
    }
    return Files.newInputStream(file, NOFOLLOW_LINKS);
  }

  /** What a process needs to use some folders, and to read some paths of lungo's installation. */
  static ExtraPaths paths(List<HelperFolder> folders, List<Path> installed) {
    List<Path> readable = new ArrayList<>(installed);
    folders.forEach(folder -> readable.add(folder.input()));
    return new ExtraPaths(readable, folders.stream().map(HelperFolder::output).toList());
  }
}
