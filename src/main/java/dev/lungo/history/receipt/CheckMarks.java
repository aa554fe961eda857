package dev.lungo.history.receipt;

import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the marks that the shell reports while it runs a {@link CheckScript}. */
final class CheckMarks {
  /** By the check's number, and then by folder, since a loop can run one check in several. */
  private final Map<String, Map<String, Tally>> tallies = new HashMap<>();

  private int running;

  /**
   * All runs of one check in one folder.
   *
   * @param status that of the first run that failed; otherwise null if a run did not end, or 0
   */
  record Run(Path folder, @Nullable Integer status) {}

  private static final class Tally {
    int unfinished;
    int status;
  }

  synchronized void add(String mark) {
    String[] fields = mark.split(" ", 4);
    if (fields.length < 4 || !fields[2].matches("\\d{1,3}")) {
      return;
    }
    Tally tally =
        tallies
            .computeIfAbsent(fields[1], number -> new LinkedHashMap<>())
            .computeIfAbsent(fields[3], folder -> new Tally());
    if (fields[0].equals("begin")) {
      running++;
      tally.unfinished++;
    } else {
      running--;
      tally.unfinished--;
      tally.status = tally.status == 0 ? Integer.parseInt(fields[2]) : tally.status;
    }
  }

  /** Whether a check has begun and not ended. */
  synchronized boolean isRunning() {
    return running > 0;
  }

  /** Empty if the check never began. */
  synchronized List<Run> runsOf(int number) {
    List<Run> runs = new ArrayList<>();
    tallies
        .getOrDefault(Integer.toString(number), Map.of())
        .forEach(
            (folder, tally) -> {
              boolean known = tally.status != 0 || tally.unfinished <= 0;
              runs.add(new Run(realPath(folder), known ? tally.status : null));
            });
    return runs;
  }

  private static Path realPath(String folder) {
    try {
      return new File(folder).getCanonicalFile().toPath();
    } catch (IOException | InvalidPathException unusable) {
      return Path.of(Integer.toHexString(folder.hashCode())); // It still tells folders apart.
    }
  }
}
