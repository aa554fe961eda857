package dev.lungo.history.session;

import dev.lungo.conversation.UsageException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists, finds and deletes the user's saved sessions, with those of one workspace first. */
public final class SessionStore {
  private final Path data;
  private final Path here;
  private final Path workspace;

  /** {@code name} is the folder name that stands for the workspace. */
  public SessionStore(Path data, String name, Path workspace) {
    this.data = data;
    this.here = data.resolve("sessions").resolve(name);
    this.workspace = workspace;
  }

  /** This workspace's sessions, or those of all, the latest first. */
  public List<SavedSession> list(boolean everywhere) {
    return read(files(everywhere)).toList();
  }

  /** This workspace's latest session, leaving out the one with the given id. */
  public Optional<SavedSession> latest(String except) {
    return read(files(false).filter(file -> !SavedSession.idOf(file).equals(except))).findFirst();
  }

  /**
   * The one session whose id has this prefix. This workspace is searched first, then all others.
   *
   * @throws UsageException if there is none, or several
   */
  public SavedSession find(String prefix) throws IOException {
    String start = prefix.strip().toLowerCase(Locale.ROOT);
    for (boolean everywhere : List.of(false, true)) {
      List<Path> found =
          files(everywhere)
              .filter(file -> !start.isEmpty() && SavedSession.idOf(file).startsWith(start))
              .toList();
      if (found.size() == 1) {
        return SavedSession.read(found.get(0));
      } else if (found.size() > 1) {
        throw new UsageException(
            found.size() + " sessions begin with '" + start + "'. Give more of the id.");
      }
    }
    throw new UsageException("There is no session '" + prefix + "'. `lungo sessions` lists them.");
  }

  /** Deletes a session that nobody has open, and the outputs that no fork of it needs. */
  public void delete(SavedSession saved) throws IOException {
    try (SessionAppender unused =
        SessionAppender.open(saved.file()).orElseThrow(() -> inUse(saved, ""))) {
      for (String suffix : List.of(SavedSession.LOG, SavedSession.TITLE, SavedSession.LOCK)) {
        Files.deleteIfExists(SavedSession.beside(saved.file(), suffix));
      }
    }
    if (read(files(true)).noneMatch(other -> other.family().equals(saved.family()))) {
      for (File output : children(outputs(saved.family()).toFile()).toList()) {
        Files.delete(output.toPath());
      }
      Files.deleteIfExists(outputs(saved.family()));
    }
  }

  Path file(String id) {
    return here.resolve(id + SavedSession.LOG);
  }

  Path outputs(String family) {
    return data.resolve("outputs").resolve(family);
  }

  Path workspace() {
    return workspace;
  }

  static UsageException inUse(SavedSession saved, String otherWay) {
    return new UsageException(
        "Session " + saved.id() + " is open in another lungo. Close that one" + otherWay + ".");
  }

  private Stream<Path> files(boolean everywhere) {
    return (everywhere ? children(data.resolve("sessions").toFile()) : Stream.of(here.toFile()))
        .flatMap(SessionStore::children)
        .filter(file -> file.getName().endsWith(SavedSession.LOG) && file.isFile())
        .map(File::toPath);
  }

  /** Files are opened only as far as the result is used. One that vanishes is left out. */
  private static Stream<SavedSession> read(Stream<Path> files) {
    return files
        .map(file -> Map.entry(file, -file.toFile().lastModified()))
        .sorted(Map.Entry.comparingByValue())
        .mapMulti(
            (entry, results) -> {
              try {
                results.accept(SavedSession.read(entry.getKey()));
              } catch (IOException gone) {
                // Another process has just deleted it.
              }
            });
  }

  private static Stream<File> children(File folder) {
    return Stream.ofNullable(folder.listFiles()).flatMap(Stream::of);
  }
}
