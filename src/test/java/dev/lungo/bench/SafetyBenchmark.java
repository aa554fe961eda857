package dev.lungo.bench;

import dev.lungo.platform.index.FileIndex;
import dev.lungo.platform.syntax.Grammar;
import dev.lungo.platform.syntax.Parsers;
import dev.lungo.safety.permission.JudgeFixture;
import dev.lungo.safety.secret.SecretStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** What the permission check and the masking of secrets add to a step. */
public final class SafetyBenchmark {
  private SafetyBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("lungo-bench");
    try {
      judge(folder);
      mask(Files.createDirectory(folder.resolve("tree")));
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static void judge(Path folder) throws Exception {
    Parsers parsers = new Parsers(folder);
    JudgeFixture judge = new JudgeFixture(folder, parsers);
    row("judge a plain command, the first time", 1, () -> judge.concerns("mvn -q test"));
    row("judge a plain command", 40, () -> judge.concerns("mvn -q test"));
    row("unpack and load the shell parser", 1, () -> parsers.unavailable(Grammar.BASH));
    row(
        "judge a command of four parts",
        40,
        () -> judge.concerns("cd src && A=1 pytest -k \"$T\" 2>&1 | tail -5; cat *.py"));
    for (int file = 0; file < 5000; file++) {
      Files.createFile(folder.resolve("project/src/" + file + ".orig"));
    }
    row("judge the removal of 5,000 files", 1, () -> judge.concerns("rm src/*.orig"));
  }

  private static void mask(Path root) throws Exception {
    for (int file = 0; file < 30_000; file++) {
      Path folder = Files.createDirectories(root.resolve("m" + file / 400 + "/p" + file / 20 % 20));
      Files.createFile(folder.resolve("C" + file + ".java"));
    }
    Random random = new Random(1);
    StringBuilder variables = new StringBuilder();
    for (int at = 0; at < 100; at++) {
      variables.append("KEY_" + at + "=" + Long.toHexString(random.nextLong()) + "\n");
    }
    Files.writeString(root.resolve("m7/.env"), variables);
    SecretStore store =
        new SecretStore(List.of(root), FileIndex.unwatched(), root, Set.of(), notice -> {});
    row("find the secrets in 30,000 files", 1, store::names);
    row("look for new ones", 40, store::names);
    for (int megabytes : new int[] {1, 10}) {
      String text =
          "[INFO] Running demo.Suite: time=17 ms ... ok 0123\n".repeat(20_000 * megabytes);
      row("mask " + megabytes + " MB with 100 secrets", 3, () -> store.mask(text));
    }
  }

  private static void row(String figure, int times, Callable<?> work) throws Exception {
    long begun = System.nanoTime();
    for (int time = 0; time < times; time++) {
      work.call();
    }
    System.out.printf("| %s | %.1f ms |%n", figure, (System.nanoTime() - begun) / 1e6 / times);
  }
}
