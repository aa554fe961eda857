package dev.lungo.bench;

import dev.lungo.platform.files.SecretFiles;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.index.FileIndex;
import dev.lungo.safety.secret.PlantedSecrets;
import dev.lungo.safety.secret.PlantedSecrets.Planted;
import dev.lungo.safety.secret.SecretStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Measures masking both ways: how many planted secrets it hides, and what it hides in the
 * repositories whose folders are the arguments. Each masked line goes to stderr, to be judged.
 */
public final class SecretsBenchmark {
  private static final int ROUNDS = 100;

  private SecretsBenchmark() {}

  public static void main(String[] folders) throws IOException {
    planted(new PlantedSecrets(Long.getLong("seed", 1)));
    for (String folder : folders) {
      repository(Path.of(folder).toRealPath());
    }
  }

  /** Each text goes to a new store, so that nothing is hidden because it was seen before. */
  private static void planted(PlantedSecrets secrets) {
    Map<String, Integer> misses = new TreeMap<>();
    int texts = 0;
    for (int round = 0; round < ROUNDS; round++) {
      for (Planted planted : secrets.next()) {
        for (String view : planted.views()) {
          SecretStore store =
              new SecretStore(
                  List.of(), FileIndex.unwatched(), Path.of(""), Set.of(), notice -> {});
          boolean hidden = planted.isHiddenIn(store.mask(view));
          misses.merge(planted.format(), hidden ? 0 : 1, Integer::sum);
          texts++;
          if (!hidden) {
            System.err.println("missed: " + view.strip().replace('\n', '¶'));
          }
        }
      }
    }
    int missed = misses.values().stream().mapToInt(Integer::intValue).sum();
    System.out.printf(
        "| planted secrets hidden, of %,d in %d formats | %.2f%% |%n",
        texts, misses.size(), 100.0 * (texts - missed) / texts);
  }

  /** Masks every text file twice, and counts the second time, when every value has been learned. */
  private static void repository(Path root) throws IOException {
    Map<Path, String> texts = textsIn(root);
    SecretStore store =
        new SecretStore(List.of(root), FileIndex.unwatched(), root, Set.of(), System.err::println);
    texts.keySet().forEach(file -> store.learnFrom(file.toFile()));
    texts.values().forEach(store::mask);
    long lines = 0;
    long characters = 0;
    long nanos = 0;
    List<String> masks = new ArrayList<>();
    for (Map.Entry<Path, String> file : texts.entrySet()) {
      long begun = System.nanoTime();
      String masked = store.mask(file.getValue());
      nanos += System.nanoTime() - begun;
      lines += file.getValue().lines().count();
      characters += file.getValue().length();
      if (!masked.equals(file.getValue())) {
        Set<String> kept = Set.copyOf(masked.lines().toList());
        for (String line : masked.lines().filter(one -> one.contains("[secret:")).toList()) {
          masks.add(root.relativize(file.getKey()) + ": " + around(line, file.getValue(), kept));
        }
      }
    }
    masks.forEach(mask -> System.err.println("masked: " + mask));
    System.out.printf(
        "| %s: %,d lines | %d with a mask | %.0f MB/s |%n",
        root.getFileName(), lines, masks.size(), characters * 1e3 / nanos);
  }

  /** The original text around the first mask of a line. */
  private static String around(String maskedLine, String original, Set<String> kept) {
    String before = maskedLine.substring(0, maskedLine.indexOf("[secret:"));
    String line =
        original
            .lines()
            .filter(one -> one.startsWith(before) && !kept.contains(one))
            .findFirst()
            .orElse(maskedLine);
    return line.substring(Math.max(0, before.length() - 50), before.length()).stripLeading()
        + "»"
        + line.substring(before.length(), Math.min(line.length(), before.length() + 70));
  }

  /** Leaves out files such as {@code .env}, which are hidden by design. */
  private static Map<Path, String> textsIn(Path root) throws IOException {
    Map<Path, String> texts = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.startsWith(root.resolve(".git")) && !SecretFiles.holdsSecrets(file)) {
          byte[] bytes = Files.readAllBytes(file);
          if (!TextEncodings.isBinary(bytes, bytes.length)) {
            texts.put(file, TextFile.decode(bytes));
          }
        }
      }
    }
    return texts;
  }
}
