package dev.lungo.safety.secret;

import dev.lungo.conversation.Notices;
import dev.lungo.platform.files.HomeFolder;
import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.safety.secret.Secret.Strength;
import dev.lungo.safety.secret.SecretMasker.Mask;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells the {@link SecretMasker} the secrets in variables and files, and rereads the files when
 * they change. A value that has been seen once stays hidden, even when its file is gone.
 */
public final class SecretStore {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DATA_BYTES = 16 << 10;

  /** How many names are looked at before the first request, which must not wait for the rest. */
  private static final int QUICK_SCAN_NAMES = 200;

  private static final long FRESH_NANOS = 250_000_000;

  private final List<Path> roots;
  private final SecretFileScanner scanner;
  private final Path home;
  private final Notices notices;
  private final SecretMasker masker = new SecretMasker(new ProjectNames(this::folders)::contains);

  /** Other files that have been searched for secrets, with their modification times. */
  private final Map<File, Long> searched = new HashMap<>();

  /** Variables with ordinary names, whose values wait to be searched by content. */
  private final List<Map.Entry<String, String>> otherVariables = new ArrayList<>();

  private final Map<Path, Source> sources = new LinkedHashMap<>();

  /**
   * Warnings are queued under this object's lock and emitted outside it, since a listener may mask
   * text.
   */
  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();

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
  public SecretStore(
      List<Path> roots, FileIndex index, Path home, Set<String> keys, Consumer<String> notices) {
    this.roots = roots;
    this.scanner = new SecretFileScanner(roots, index, List.of());
    this.home = home;
    keys.forEach(masker::addOwnKey);
    this.notices = new Notices(notices);
  }

  /** Hides those of some variables or headers that are plainly credentials, or that contain one. */
  synchronized void learnCredentials(Map<String, String> variables) {
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String name = variable.getKey();
      String value = variable.getValue().replace("Bearer ", "");
      boolean sensitive =
          SensitiveNames.of(name) != SensitiveNames.Kind.NONE && !isPathOrReference(value);
      if (sensitive) {
        learn(Secret.in(name, value));
      } else {
        otherVariables.add(Map.entry(name, value));
      }
    }
  }

  private void learn(List<Secret> secrets) {
    for (Secret secret : secrets) {
      if (secret.isHiddenAnywhere()) {
        masker.add(secret);
      }
    }
  }

  /** A random key may begin with a slash, too. */
  private static boolean isPathOrReference(String value) {
    return value.contains("${") || (value.startsWith("/") && new File(value).exists());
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
    if (quickScan && SecretLookalikes.inOtherText(text)) {
      catchUp();
    } else if (System.nanoTime() - refreshed >= FRESH_NANOS) {
      refreshIfDue();
    }
    emitWarnings();
    return masker.mask(text, Strength.WEAK);
  }

  /** What is hidden in the text of this file when {@code read_file} shows it. */
  List<Mask> masks(Path file, String text) {
    if (SecretFiles.holdsSettings(file.toFile())) {
      learnFrom(file.toFile());
    }
    if (!holdsVariables(file) || masker.isRevealed("*")) {
      return masker.masks(text, Strength.WEAK);
    }
    List<Mask> masks = new ArrayList<>();
    int start = 0;
    for (String piece : text.split("\n", -1)) {
      String line = piece.endsWith("\r") ? piece.substring(0, piece.length() - 1) : piece;
      String shown = nameOnly(line);
      if (!shown.equals(line)) {
        int value = shown.lastIndexOf("[secret");
        masks.add(new Mask(start + value, start + line.length(), shown.substring(value)));
      }
      start += piece.length() + 1;
    }
    return masks;
  }

  /** A line of a file of variables as the model sees it. */
  String nameOnly(String line) {
    String name = line.split("=", 2)[0].replaceFirst("^\\s*export\\s", "").strip();
    String shown = masker.isRevealed(name) ? line : SecretFiles.nameOnly(line);
    masker.placeholders().remember(shown);
    return shown;
  }

  /** Learns the secrets in any small text file. Does nothing if there is no such file. */
  public synchronized void learnFrom(File file) {
    if (searched.getOrDefault(file, -1L) == file.lastModified()
        || !file.isFile()
        || file.length() > MAX_BYTES) {
      return;
    }
    searched.put(file, SecretFileScanner.stamp(file));
    try (InputStream in = Files.newInputStream(file.toPath())) {
      byte[] bytes = in.readNBytes((int) file.length());
      if (!TextEncodings.isBinary(bytes, bytes.length)) {
        String text = TextFile.decode(bytes);
        masker.learnFrom(text);
        if (SecretFiles.holdsSettings(file)) {
          masker.learnFromSettings(text);
        }
      }
    } catch (IOException | InvalidPathException unreadable) {
      // No tool can show it either.
    }
  }

  /** Learns the secrets in small data files, which a command may print without naming them. */
  synchronized void learnFromDataFiles() {
    for (File file : scanner.dataFiles()) {
      if (file.length() <= MAX_DATA_BYTES && SecretFiles.holdsSettings(file)) {
        learnFrom(file);
      }
    }
  }

  /** The file that a word of a command may name. */
  File resolve(Path directory, String word) {
    String path = HomeFolder.expand(word, home);
    return path.startsWith("/") ? new File(path) : new File(directory.toFile(), path);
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
    return masker.names();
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
    if (!quickScan) {
      otherVariables.forEach(other -> learn(Secret.foundIn(other.getKey(), other.getValue())));
      otherVariables.clear();
      scanner.settingsFiles().forEach(this::learnFrom);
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
    boolean wasQuick = quickScan;
    quickScan = false;
    if (scanner.isCostly() && !wasQuick) {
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
        neighbourScanner == null
            ? new SecretFileScanner(due.get(), FileIndex.unwatched(), roots)
            : neighbourScanner;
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

  SecretMasker masker() {
    return masker;
  }

  private synchronized List<File> folders() {
    return scanner.folders();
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
    if (source.size > MAX_BYTES && source.kind == SecretFiles.Kind.VARIABLES) {
      warnings.add(path + " is larger than 1 MB; secrets past that point are not masked.");
    }
    try (InputStream in = Files.newInputStream(path)) {
      String text = TextFile.decode(in.readNBytes(MAX_BYTES));
      for (Secret secret : SecretFileParser.read(file.getName(), source.kind, text)) {
        source.holdsAny |= secret.strength() != Strength.TRIVIAL;
        masker.add(secret);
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
}
