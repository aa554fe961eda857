package dev.lungo.history.receipt;

import dev.lungo.conversation.Receipt;
import dev.lungo.history.undo.ChangedFile;
import dev.lungo.platform.files.LineDiff;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Collects a turn's changed files for its receipt, and warns of removed tests and leaked secrets.
 */
final class ChangeTally {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\[secret[^\\]]*]");

  private final List<Receipt.Change> changes = new ArrayList<>();
  private final RemovedTests tests = new RemovedTests();

  /** The placeholders of the secrets that are new in each file. */
  private final Map<String, Set<String>> newSecrets = new LinkedHashMap<>();

  /** Those of deleted files. A file that was only renamed has gained no secret. */
  private final Set<String> movedSecrets = new HashSet<>();

  private final UnaryOperator<String> mask;
  private final Supplier<Predicate<Path>> ignoreRules;
  private @Nullable Predicate<Path> ignored;

  /** {@code mask} hides secrets. */
  ChangeTally(UnaryOperator<String> mask, Supplier<Predicate<Path>> ignoreRules) {
    this.ignoreRules = ignoreRules;
    this.mask = mask;
  }

  /**
   * Adds a file under the path that the receipt shows. Of a big file only the lines are counted.
   */
  void add(String path, ChangedFile file) throws IOException {
    byte[] before = file.before();
    byte[] after = file.after();
    boolean byShell = file.byShell();
    Receipt.Kind kind =
        before == null
            ? Receipt.Kind.ADDED
            : after == null ? Receipt.Kind.DELETED : Receipt.Kind.MODIFIED;
    String old = text(before);
    String now = text(after);
    if (old == null || now == null) {
      ChangedFile.LineCounts counts = file.countsIfBig().orElse(new ChangedFile.LineCounts(0, 0));
      changes.add(new Receipt.Change(path, kind, counts.added(), counts.removed(), byShell));
    } else {
      LineDiff diff = LineDiff.of(old, now);
      changes.add(new Receipt.Change(path, kind, diff.added(), diff.removed(), byShell));
      tests.add(path, old, now, () -> byShell && isIgnored(file.path()));
      if (!SecretFiles.holdsSecrets(file.path())) {
        Set<String> gained = secretsIn(now);
        if (after == null) {
          movedSecrets.addAll(secretsIn(old));
        } else if (!gained.isEmpty()) {
          gained.removeAll(secretsIn(old));
          newSecrets.put(path, gained);
        }
      }
    }
  }

  Receipt receipt(Receipt.@Nullable Check lastCheck, List<String> warnings, List<String> jobs) {
    List<String> all = new ArrayList<>(tests.warnings());
    List<String> leaks =
        newSecrets.keySet().stream()
            .filter(path -> !movedSecrets.containsAll(newSecrets.get(path)))
            .toList();
    if (!leaks.isEmpty()) {
      all.add("now holds a secret: " + RemovedTests.listPaths(leaks));
    }
    all.addAll(warnings);
    return new Receipt(List.copyOf(changes), lastCheck, List.copyOf(all), jobs);
  }

  private boolean isIgnored(Path path) {
    if (ignored == null) {
      ignored = ignoreRules.get();
    }
    return ignored.test(path);
  }

  private Set<String> secretsIn(String text) {
    String masked = mask.apply(text);
    return masked.equals(text)
        ? Set.of()
        : PLACEHOLDER
            .matcher(masked)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toCollection(HashSet::new));
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    if (bytes == null) {
      return "";
    }
    return TextEncodings.isBinary(bytes, bytes.length) ? null : TextFile.decode(bytes);
  }
}
