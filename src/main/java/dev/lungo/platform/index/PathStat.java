package dev.lungo.platform.index;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The attributes of a path, read without following a link.
 *
 * @param mode its type and permission bits, as in {@code stat}
 * @param changed its ctime in nanoseconds, which unlike its mtime no program can set back
 * @param hardLinked whether it is a file that has other names too
 */
public record PathStat(int mode, long size, long inode, long changed, boolean hardLinked) {
  public static final int FILE = 0100000;
  public static final int FOLDER = 0040000;
  public static final int LINK = 0120000;
  private static final int TYPE_BITS = 0170000;

  public static PathStat of(Path path) throws IOException {
    if (File.separatorChar == '\\') {
      return onWindows(path);
    }
    Map<String, Object> stat =
        Files.readAttributes(path, "unix:mode,size,ino,ctime,nlink", NOFOLLOW_LINKS);
    int mode = (Integer) requireNonNull(stat.get("mode"));
    return new PathStat(
        mode,
        (Long) requireNonNull(stat.get("size")),
        (Long) requireNonNull(stat.get("ino")),
        ((FileTime) requireNonNull(stat.get("ctime"))).to(TimeUnit.NANOSECONDS),
        (mode & TYPE_BITS) == FILE && (Integer) requireNonNull(stat.get("nlink")) > 1);
  }

  /** {@link #FILE}, {@link #FOLDER}, {@link #LINK}, or the type of a special file. */
  public int type() {
    return mode & TYPE_BITS;
  }

  /** Windows has no modes, inodes or ctime, so the creation and modification times are used. */
  private static PathStat onWindows(Path path) throws IOException {
    var file = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    int mode =
        file.isSymbolicLink()
            ? LINK | 0777
            : file.isOther() ? 0 : file.isDirectory() ? FOLDER | 0755 : FILE | 0644;
    long changed = file.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    return new PathStat(mode, file.size(), file.creationTime().toMillis(), changed, false);
  }
}
