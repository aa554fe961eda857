package dev.lungo.safety.sandbox;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.lungo.platform.git.Git;
import dev.lungo.platform.git.GitUpdate;
import dev.lungo.platform.git.GitWriter;
import dev.lungo.platform.git.StagedFiles;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/**
 * Copies the objects that commands have made in a mirror to the real repository. It only adds, and
 * only what has the hash that its name says, so no command can damage or replace an object.
 */
final class NewObjects {
  private final ConfinedFolder mirror;
  private final String prefix;
  private final Path real;
  private final Git git;
  private final Set<String> copied = new HashSet<>();
  private String largeFilesStamp = "";
  private final Set<String> knownLargeFiles = new HashSet<>();

  /** {@code prefix} is where the repository lies in the mirror. */
  NewObjects(ConfinedFolder mirror, String prefix, Path real, Git git) {
    this.mirror = mirror;
    this.prefix = prefix;
    this.real = real;
    this.git = git;
  }

  /** Copies objects that no ref needs, such as those of {@code git lfs fetch}, if any are new. */
  void copyUnreferenced() throws IOException {
    Path mirrored = mirror.root().resolve(prefix);
    // Git LFS makes each file in tmp or incomplete, and git's own are deleted once they are copied.
    String stamp =
        MountPlan.stamp(mirrored.resolve("lfs/tmp"))
            + MountPlan.stamp(mirrored.resolve("lfs/incomplete"));
    if (!stamp.equals(largeFilesStamp) || list(mirrored, "objects").length > 2) {
      largeFilesStamp = stamp;
      copy();
    }
  }

  void copy() throws IOException {
    Path mirrored = mirror.root().resolve(prefix);
    for (String first : list(mirrored, "objects")) {
      for (String rest : list(mirrored, "objects/" + first)) {
        String name = "objects/" + first + "/" + rest;
        if (first.length() == 2 && GitUpdate.isId(first + rest) && !copied.contains(name)) {
          copyFile(name, first + rest, true);
        } else if (name.matches("objects/pack/pack-\\w+\\.idx") && !copied.contains(name)) {
          copyPack(name.substring(0, name.length() - "idx".length()));
        }
      }
    }
    for (String name : largeFiles(mirrored)) {
      if (!knownLargeFiles.contains(name)) {
        copyFile(name, name.substring(name.lastIndexOf('/') + 1), false);
      }
    }
  }

  /** Git LFS pushes and checks only the files in its own folder, so the mirror links to each. */
  void linkLargeFiles(Path original) throws IOException {
    for (String name : largeFiles(real)) {
      mirror.put(prefix + name, link -> Files.createSymbolicLink(link, original.resolve(name)));
      knownLargeFiles.add(name);
    }
  }

  private static List<String> largeFiles(Path gitFolder) {
    List<String> names = new ArrayList<>();
    for (String first : list(gitFolder, "lfs/objects")) {
      for (String second : list(gitFolder, "lfs/objects/" + first)) {
        String folder = "lfs/objects/" + first + "/" + second;
        for (String id : list(gitFolder, folder)) {
          if (GitUpdate.isId(id) && id.startsWith(first + second)) {
            names.add(folder + "/" + id);
          }
        }
      }
    }
    return names;
  }

  /** Frees the mirror's copies. Git then finds the objects in the real repository. */
  void deleteCopied() throws IOException {
    for (String name : copied) {
      mirror.delete(prefix + name);
    }
    copied.clear();
  }

  private void copyFile(String name, String id, boolean compressed) throws IOException {
    Path target = new GitWriter(real).prepare(name);
    if (Files.isRegularFile(target)) {
      // As git does, so that garbage collection does not take an old object that is wanted again.
      target.toFile().setLastModified(System.currentTimeMillis());
    } else {
      Path draft = Files.createTempFile(Objects.requireNonNull(target.getParent()), "tmp_obj_", "");
      try {
        try (InputStream in = mirror.open(prefix + name);
            OutputStream out = Files.newOutputStream(draft)) {
          in.transferTo(out);
        }
        if (!hasHash(draft, id, compressed)) {
          return; // Whatever needs it is refused when the history is checked.
        }
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("r--r--r--"));
        Files.move(draft, target, ATOMIC_MOVE);
      } catch (NoSuchFileException packedMeanwhile) {
        return;
      } finally {
        Files.deleteIfExists(draft);
      }
    }
    (compressed ? copied : knownLargeFiles).add(name);
  }

  private static boolean hasHash(Path file, String id, boolean compressed) throws IOException {
    MessageDigest digest = StagedFiles.digest(id.length() / 2);
    try (InputStream stored = Files.newInputStream(file);
        InputStream in = compressed ? new InflaterInputStream(stored) : stored) {
      new DigestInputStream(in, digest).transferTo(OutputStream.nullOutputStream());
    } catch (ZipException | EOFException damaged) {
      return false;
    }
    return HexFormat.of().formatHex(digest.digest()).equals(id);
  }

  /** Git works out the pack's index again, and with it every hash. */
  private void copyPack(String stem) throws IOException {
    new GitWriter(real).prepare(stem);
    List<String> words = new ArrayList<>(List.of("index-pack", "--stdin"));
    if (Files.exists(mirror.root().resolve(prefix + stem + "promisor"))) {
      words.add("--promisor");
    }
    try (InputStream pack = mirror.open(prefix + stem + "pack")) {
      if (git.plumbing(real, pack, words).ok()) {
        for (String suffix : List.of("idx", "pack", "rev", "bitmap", "promisor", "mtimes")) {
          copied.add(stem + suffix);
        }
      }
    } catch (NoSuchFileException repackedMeanwhile) {
      // Its objects are in another pack.
    }
  }

  private static String[] list(Path gitFolder, String name) {
    String[] names = gitFolder.resolve(name).toFile().list();
    return Objects.requireNonNullElse(names, new String[0]);
  }
}
