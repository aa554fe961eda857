package dev.lungo.builtin.compiler.javac.helper;

import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.errors.SourceChange;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The files of one source set. Each use looks at the disk, and reads again what has changed. */
final class SourceIndex {
  private static final int MAX_FILES = 50_000;

  /** A file this young could be written again without getting another time. */
  private static final long SETTLED_MILLIS = 2000;

  private final SourceSet set;
  private Map<Path, Entry> entries = Map.of();

  private record Entry(String stamp, boolean settled, JavaSource source) {}

  SourceIndex(SourceSet set) {
    this.set = set;
  }

  /** The sources as they are on disk, or as they would be without the changes in {@code undone}. */
  synchronized Map<Path, JavaSource> sources(List<SourceChange> undone) throws IOException {
    Map<Path, Entry> current = new HashMap<>();
    Map<Path, JavaSource> sources = new LinkedHashMap<>();
    long now = System.currentTimeMillis();
    for (Map.Entry<Path, BasicFileAttributes> file : walk().entrySet()) {
      Path path = file.getKey();
      String stamp = stamp(path, file.getValue());
      Entry entry = entries.get(path);
      if (entry == null || !entry.settled() || !entry.stamp().equals(stamp)) {
        boolean settled = now - file.getValue().lastModifiedTime().toMillis() > SETTLED_MILLIS;
        try {
          entry = new Entry(stamp, settled, new JavaSource(path, encoding(), null));
        } catch (NoSuchFileException deletedMeanwhile) {
          continue;
        }
      }
      current.put(path, entry);
      sources.put(path, entry.source());
    }
    entries = current;
    for (SourceChange change : undone) {
      sources.remove(change.file());
      if (change.before() != null && set.contains(change.file())) {
        sources.put(change.file(), new JavaSource(change.file(), encoding(), change.before()));
      }
    }
    return sources;
  }

  /** A number that differs once one of the files has changed. */
  long stamp() throws IOException {
    long stamp = 0;
    for (Map.Entry<Path, BasicFileAttributes> file : walk().entrySet()) {
      stamp = JavaSource.hash(stamp, stamp(file.getKey(), file.getValue()));
    }
    return stamp;
  }

  /** The time of the inode's last change also shows a file that was given its old time back. */
  private static String stamp(Path file, BasicFileAttributes attributes) {
    try {
      return file + " " + attributes.size() + " " + Files.getAttribute(file, "unix:ctime");
    } catch (IOException deleted) {
      return "";
    }
  }

  static boolean isSkipped(String folder) {
    return folder.startsWith(".") || folder.equals("node_modules");
  }

  private Map<Path, BasicFileAttributes> walk() throws IOException {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    for (Path root : set.roots()) {
      Files.walkFileTree(
          root,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              String name = String.valueOf(folder.getFileName());
              return !folder.equals(root) && isSkipped(name)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
                throws IOException {
              if (attributes.isRegularFile()
                  && file.toString().endsWith(".java")
                  && set.filter().accepts(root.relativize(file))) {
                files.put(file, attributes);
              }
              if (files.size() > MAX_FILES) {
                throw new IOException(root + " has more than " + MAX_FILES + " source files");
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException missing) {
              return FileVisitResult.CONTINUE;
            }
          });
    }
    return files;
  }

  /** Looked up only for a file, since a module that could not be learned has no encoding. */
  private Charset encoding() {
    return Charset.forName(set.compiler().encoding());
  }
}
