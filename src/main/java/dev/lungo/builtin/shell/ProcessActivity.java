package dev.lungo.builtin.shell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.platform.process.SocketTable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What a command's processes are doing at one moment. Linux provides all of it; macOS provides only
 * the ports and the CPU time.
 *
 * @param ports the TCP ports that they listen on
 * @param watching whether one waits for files to change
 * @param pausing whether one that does neither sleeps for a set time, as a script does between
 *     steps
 * @param cpu the processor time that they have used
 * @param written the bytes that they have written, as a download does with little CPU time
 */
record ProcessActivity(
    Set<Long> pids,
    SortedSet<Integer> ports,
    boolean watching,
    boolean pausing,
    Duration cpu,
    long written) {
  /** More than an idle runtime writes to wake its own threads. */
  private static final int SOME_BYTES = 4096;

  static ProcessActivity of(List<ProcessHandle> processes) {
    Set<Long> pids = new HashSet<>();
    SortedSet<Integer> ports = new TreeSet<>();
    boolean watching = false;
    boolean pausing = false;
    Duration cpu = Duration.ZERO;
    long written = 0;
    for (ProcessHandle process : processes) {
      pids.add(process.pid());
      cpu = cpu.plus(process.info().totalCpuDuration().orElse(Duration.ZERO));
      String folder = "/proc/" + process.pid();
      written += written(folder);
      Map<String, String> descriptors = SocketTable.descriptors(process);
      Set<Integer> own =
          SocketTable.among(Set.copyOf(descriptors.values()), List.of(process))
              .filter(SocketTable.Entry::listens)
              .map(SocketTable.Entry::port)
              .collect(Collectors.toSet());
      boolean watches = watches(folder, descriptors);
      ports.addAll(own);
      watching |= watches;
      pausing |= own.isEmpty() && !watches && read(folder + "/wchan").contains("nanosleep");
    }
    if (!pids.isEmpty() && !new File("/proc/self").exists()) {
      ports.addAll(askLsof(pids));
    }
    return new ProcessActivity(pids, ports, watching, pausing, cpu, written);
  }

  /** Whether the same processes have done next to nothing since {@code earlier}. */
  boolean idleSince(ProcessActivity earlier, Duration passed) {
    return pids.equals(earlier.pids) && cpu.minus(earlier.cpu).compareTo(passed.dividedBy(20)) <= 0;
  }

  boolean wroteSince(ProcessActivity earlier) {
    return written - earlier.written >= SOME_BYTES;
  }

  private static long written(String folder) {
    for (String row : read(folder + "/io").split("\n", -1)) {
      if (row.startsWith("wchar: ")) {
        return Long.parseLong(row.substring("wchar: ".length()));
      }
    }
    return 0;
  }

  private static boolean watches(String folder, Map<String, String> descriptors) {
    return descriptors.entrySet().stream()
        .filter(open -> open.getValue().equals("anon_inode:inotify"))
        .anyMatch(open -> read(folder + "/fdinfo/" + open.getKey()).contains("inotify wd"));
  }

  private static List<Integer> askLsof(Set<Long> pids) {
    String list = pids.stream().map(String::valueOf).collect(Collectors.joining(","));
    try {
      Process lsof =
          new ProcessBuilder("/usr/sbin/lsof", "-nPa", "-p", list, "-iTCP", "-sTCP:LISTEN", "-Fn")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return new String(lsof.getInputStream().readAllBytes(), ISO_8859_1)
          .lines()
          .filter(line -> line.matches("n.*:\\d+"))
          .map(line -> Integer.valueOf(line.substring(line.lastIndexOf(':') + 1)))
          .toList();
    } catch (IOException noLsof) {
      return List.of();
    }
  }

  private static String read(String file) {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException ended) {
      return "";
    }
  }
}
