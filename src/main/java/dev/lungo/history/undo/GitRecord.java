package dev.lungo.history.undo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.platform.git.GitChange;
import dev.lungo.platform.git.GitFileKind;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A {@link GitChange} as a journal keeps it.
 *
 * @param before names the value in the {@link BlobStore}; empty if there was none
 */
record GitRecord(Path folder, String name, String before, String after) {
  private static final int MAX_NAMED = 8;

  static List<GitRecord> save(List<GitChange> changes, BlobStore blobs) throws IOException {
    List<GitRecord> records = new ArrayList<>();
    for (GitChange change : changes) {
      records.add(
          new GitRecord(
              change.folder(),
              change.name(),
              put(change.before(), blobs),
              put(change.after(), blobs)));
    }
    return records;
  }

  GitChange load(BlobStore blobs) throws IOException {
    return new GitChange(folder, name, get(before, blobs), get(after, blobs));
  }

  /** Merges the changes that follow on from each other, and drops those that then cancel out. */
  static List<GitRecord> sum(List<GitRecord> records) {
    List<GitRecord> sum = new ArrayList<>();
    Map<Path, Integer> latest = new HashMap<>();
    for (GitRecord next : records) {
      Integer at = latest.get(next.folder.resolve(next.name));
      if (at != null && sum.get(at).after.equals(next.before)) {
        sum.set(at, new GitRecord(next.folder, next.name, sum.get(at).before, next.after));
      } else {
        latest.put(next.folder.resolve(next.name), sum.size());
        sum.add(next);
      }
    }
    sum.removeIf(record -> record.before.equals(record.after));
    return sum;
  }

  /** For the user, such as "HEAD, branch fix, the index". */
  static String describe(List<String> names) {
    List<String> parts =
        List.copyOf(
            new TreeSet<>(
                names.stream()
                    .filter(name -> names.size() == 1 || !GitFileKind.isLeftover(name))
                    .map(GitRecord::describe)
                    .toList()));
    return Truncation.firstItems(parts, MAX_NAMED);
  }

  private static String describe(String name) {
    String local = GitFileKind.local(name);
    if (local.endsWith("refs/stash")) {
      return "the stash";
    } else if (local.startsWith("refs/remotes/") || local.equals("shallow")) {
      return "what was fetched";
    } else if (local.contains("BISECT") || local.startsWith("refs/bisect/")) {
      return "a bisection";
    } else if (local.equals("info/sparse-checkout")) {
      return "the sparse checkout";
    } else if (List.of("gitdir", "commondir", "locked").contains(local)) {
      return "worktree " + name.split("/", -1)[1];
    }
    return switch (GitFileKind.of(name)) {
      case INDEX -> "the index";
      case CONFIG -> "the config";
      case STATE -> "an unfinished merge or rebase";
      default -> local.replace("refs/heads/", "branch ").replace("refs/tags/", "tag ");
    };
  }

  private static String put(@Nullable String value, BlobStore blobs) throws IOException {
    return value == null ? "" : blobs.put(value.getBytes(ISO_8859_1));
  }

  private static @Nullable String get(String id, BlobStore blobs) throws IOException {
    return id.isEmpty() ? null : new String(blobs.get(id), ISO_8859_1);
  }
}
