package dev.lungo.safety.secret;

import dev.lungo.conversation.Notices;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextFile;
import dev.lungo.safety.secret.Secret.Strength;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds every secret that lungo knows, and rereads their files when those change. A value that has
 * been seen once stays hidden, even when its file is gone.
 */
public final class SecretStore {
  private static final int MOST_BYTES = 1 << 20;

  /** How many names are looked at before the first request, which must not wait for the rest. */
  private static final int QUICK_SCAN_NAMES = 200;

  private static final long FRESH_NANOS = 250_000_000;

  private final List<Path> roots;
  private final SecretFileScanner scanner;
  private final Set<String> keys;
  private final Notices notices;
  private final Set<String> revealed = ConcurrentHashMap.newKeySet();

  /** By name and value. */
  private final Map<String, Secret> secrets = new LinkedHashMap<>();

  private final Map<Path, Source> sources = new LinkedHashMap<>();

  /**
   * Warnings are queued under this object's lock and emitted outside it, since a listener may mask
   * text.
   */
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();

  private volatile @Nullable SecretMasker masker;
  private volatile long refreshed = System.nanoTime() - FRESH_NANOS;
  private volatile boolean quickScan;
  private volatile @Nullable Supplier<List<Path>> neighbours;
  private @Nullable SecretFileScanner neighbourScanner;

  /** A file of secrets, under its real path, as it was when it was last read. */
  private static final class Source {
    final SecretFiles.Kind kind;
    long stamp = -1;
    long size;
    boolean holdsAny;

    /** Whether it has turned out to hold only settings or certificates. */
    boolean harmless;

    Source(SecretFiles.Kind kind) {
      this.kind = kind;
    }
  }

  /** {@code keys} are lungo's own, which can never be revealed. */
  public SecretStore(List<Path> roots, Set<String> keys, Consumer<String> notices) {
    this.roots = roots;
    this.scanner = new SecretFileScanner(roots, List.of());
    this.keys = keys;
    this.notices = new Notices(notices);
  }

  /** Hides those of some variables or headers that are plainly credentials. */
  synchronized void learnCredentials(Map<String, String> variables) {
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String value = variable.getValue().replace("Bearer ", "");
      if (Secret.isSensitive(variable.getKey()) && !isPathOrReference(value)) {
        for (Secret secret : Secret.in(variable.getKey(), value)) {
          if (secret.strength() == Strength.RANDOM
              || (secret.strength() == Strength.WORDS && value.length() >= 12)) {
            learn(secret);
          }
        }
      }
    }
  }

  /** A random key may begin with a slash, too. */
  private static boolean isPathOrReference(String value) {
    return value.contains("${") || (value.startsWith("/") && new File(value).exists());
  }

  /** Lets the model see the variable or key file of this name; {@code *} stands for all. */
  synchronized void reveal(String name) {
    revealed.add(name);
    masker = null;
  }

  /**
   * Asks for one more search of the folders around the workspace. It runs after the search of the
   * workspace, and not during a quick scan. Sandboxed commands can read those folders but not write
   * them, so they are checked less often.
   */
  void searchNeighbours(Supplier<List<Path>> folders) {
    neighbours = folders;
  }

  /** While set, masking does not wait for a walk of the whole workspace. */
  void setQuickScan(boolean on) {
    quickScan = on;
  }

  /** The text with {@code [secret:NAME]} in place of each secret. Quick, and safe on any thread. */
  public String mask(String text) {
    if (System.nanoTime() - refreshed >= FRESH_NANOS) {
      refreshIfDue();
    }
    emitWarnings();
    return masker().mask(text, Strength.WEAK);
  }

  /** Tells the user what could not be searched. The caller must not hold this object's lock. */
  void emitWarnings() {
    for (String warning = warnings.poll(); warning != null; warning = warnings.poll()) {
      notices.once(warning);
    }
  }

  /** Whether a file holds secrets, or by its name will. If it does, they are known from now on. */
  synchronized boolean holdsSecrets(Path file) {
    if (SecretFiles.holdsSecrets(file) && Files.isRegularFile(file)) {
      watch(file);
    }
    Source source = sources.get(file);
    return source == null ? SecretFiles.holdsSecrets(file) : !source.harmless;
  }

  /** Whether any known file holds secrets. */
  synchronized boolean hasFiles() {
    return sources.values().stream().anyMatch(source -> source.holdsAny);
  }

  /** The names of what is hidden. */
  public synchronized List<String> names() {
    refresh();
    return secrets.values().stream()
        .map(Secret::name)
        .filter(name -> !isRevealed(name))
        .distinct()
        .sorted()
        .toList();
  }

  /** Finds and reads every secret file that has changed in the workspace. */
  synchronized void refresh() {
    if (!quickScan) {
      scanner.findChanges();
    }
    for (Path file : scanner.advance(quickScan ? QUICK_SCAN_NAMES : Integer.MAX_VALUE)) {
      watch(file);
    }
    for (Map.Entry<Path, Source> source : sources.entrySet()) {
      read(source.getKey(), source.getValue());
    }
    scanNeighbours();
    if (scanner.isPartial()) {
      warnings.add(
          "This workspace has too many folders to search them all for secrets. Start lungo in a narrower one.");
    }
    refreshed = System.nanoTime();
  }

  /**
   * Ends any quick scan and refreshes. In a large workspace that was just checked, only the known
   * files are read again.
   */
  public synchronized void catchUp() {
    quickScan = false;
    if (scanner.isCostly()) {
      refreshIfDue();
      sources.forEach(this::read);
      scanNeighbours();
    } else {
      refresh();
    }
  }

  private void scanNeighbours() {
    Supplier<List<Path>> due = neighbours;
    if (due == null || quickScan) {
      return;
    }
    neighbours = null;
    SecretFileScanner wider =
        neighbourScanner == null ? new SecretFileScanner(due.get(), roots) : neighbourScanner;
    neighbourScanner = wider;
    wider.findChanges();
    wider.advance(Integer.MAX_VALUE).forEach(this::watch);
    if (wider.isPartial()) {
      warnings.add(
          "The repository has too many folders to search all those outside this one for secrets.");
    }
  }

  private synchronized void refreshIfDue() {
    if (System.nanoTime() - refreshed >= FRESH_NANOS) {
      refresh();
    }
  }

  synchronized boolean holdsVariables(Path file) {
    Source source = holdsSecrets(file) ? sources.get(file) : null;
    return source != null && source.kind == SecretFiles.Kind.VARIABLES;
  }

  boolean isRevealed(String name) {
    return revealed.contains(name) || revealed.contains("*");
  }

  SecretMasker masker() {
    SecretMasker current = masker;
    return current == null ? rebuild() : current;
  }

  private synchronized SecretMasker rebuild() {
    List<Secret> hidden = new ArrayList<>();
    for (Secret secret : secrets.values()) {
      if (!isRevealed(secret.name())) {
        hidden.add(secret);
      }
    }
    for (String key : keys) {
      hidden.addAll(Secret.in("API_KEY", key));
    }
    SecretMasker built = new SecretMasker(hidden);
    masker = built;
    return built;
  }

  /** Watches a file of secrets, which may lie anywhere or be a link. */
  synchronized void watch(Path file) {
    try {
      Path real = file.toRealPath();
      SecretFiles.Kind kind = SecretFiles.kind(String.valueOf(file.getFileName())).orElseThrow();
      sources.putIfAbsent(real, new Source(kind));
      read(real, Objects.requireNonNull(sources.get(real)));
    } catch (IOException missing) {
      // If it is created later, its folder changes and it is found again.
    }
  }

  private void read(Path path, Source source) {
    File file = path.toFile();
    if ((source.stamp == file.lastModified() && source.size == file.length()) || !file.isFile()) {
      return;
    }
    source.stamp = SecretFileScanner.stamp(file);
    source.size = file.length();
    if (source.size > MOST_BYTES && source.kind == SecretFiles.Kind.VARIABLES) {
      warnings.add(path + " is larger than 1 MB; secrets past that point are not masked.");
    }
    try (InputStream in = Files.newInputStream(path)) {
      String text = TextFile.decode(in.readNBytes(MOST_BYTES));
      for (Secret secret : SecretFileParser.read(file.getName(), source.kind, text)) {
        source.holdsAny |= secret.strength() != Strength.TRIVIAL;
        learn(secret);
      }
      source.harmless =
          !source.holdsAny
              && (source.kind == SecretFiles.Kind.LOGINS
                  || (source.kind == SecretFiles.Kind.PRIVATE_KEY
                      && text.contains("-----BEGIN")
                      && !text.contains("PRIVATE KEY")));
    } catch (IOException unreadable) {
      source.stamp = -1; // No tool can read it either, until its mode changes.
    }
  }

  private void learn(Secret secret) {
    if (secrets.putIfAbsent(secret.name() + "=" + secret.value(), secret) == null) {
      masker = null;
    }
  }
}
