package dev.lungo.platform.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The folders in which programs are looked up, as a {@code PATH} variable lists them. */
public record ProgramPath(List<String> folders) {
  /** The {@code PATH} of an environment. Relative folders are left out. */
  public static ProgramPath of(Map<String, String> variables) {
    String path = variables.getOrDefault("PATH", variables.getOrDefault("Path", "/usr/bin:/bin"));
    List<String> folders = new ArrayList<>();
    for (String folder : path.split(File.pathSeparator, -1)) {
      if (new File(folder).isAbsolute()) {
        folders.add(folder);
      }
    }
    return new ProgramPath(folders);
  }

  /** The first program of this name. */
  public Optional<Path> find(String program) {
    for (String folder : folders) {
      Optional<Path> found = executable(Path.of(folder, program));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /**
   * The first program of this name that a project cannot have supplied: neither it nor its folder
   * is in one of the {@code untrusted} folders, even through a link.
   */
  public Optional<Path> findOutside(List<Path> untrusted, String program) {
    for (String folder : outside(untrusted).folders) {
      Optional<Path> found = executable(Path.of(folder, program));
      if (found.isPresent() && realOutside(untrusted, found.get()).isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** The real paths of the folders that exist and are not in one of the {@code untrusted} ones. */
  public ProgramPath outside(List<Path> untrusted) {
    List<String> kept = new ArrayList<>();
    for (String folder : folders) {
      realOutside(untrusted, Path.of(folder)).ifPresent(real -> kept.add(real.toString()));
    }
    return new ProgramPath(kept);
  }

  /** The file, if it can be run. On Windows the usual extensions are tried too. */
  static Optional<Path> executable(Path program) {
    for (String ending : HostShell.WINDOWS ? List.of(".exe", ".cmd", ".bat", "") : List.of("")) {
      File file = new File(program + ending);
      if (file.isFile() && file.canExecute()) {
        return Optional.of(file.toPath());
      }
    }
    return Optional.empty();
  }

  private static Optional<Path> realOutside(List<Path> untrusted, Path path) {
    try {
      Path real = path.toRealPath();
      for (Path folder : untrusted) {
        // If the whole file system were untrusted, no program could be found.
        if (real.startsWith(folder) && folder.getParent() != null) {
          return Optional.empty();
        }
      }
      return Optional.of(real);
    } catch (IOException missing) {
      return Optional.empty();
    }
  }
}
