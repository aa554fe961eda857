package dev.lungo.platform.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads from Linux's {@code /proc} which TCP sockets are open, and which processes hold them. */
public final class SocketTable {
  /** {@code name} is what a descriptor's link points to. */
  public record Entry(int port, int peerPort, boolean listens, String name) {}

  private SocketTable() {}

  /** The ports on which something listens, in the network namespace of this process. */
  public static Set<Integer> listeningPorts(ProcessHandle process) {
    return of(process).stream().filter(Entry::listens).map(Entry::port).collect(Collectors.toSet());
  }

  /** The sockets of these processes, which share a network namespace. */
  public static Stream<Entry> heldBy(List<ProcessHandle> processes) {
    Set<String> open = new HashSet<>();
    processes.forEach(process -> open.addAll(descriptors(process).values()));
    return among(open, processes);
  }

  /** Maps the number of each of a process's open file descriptors to its target. */
  public static Map<String, String> descriptors(ProcessHandle process) {
    Map<String, String> targets = new HashMap<>();
    File[] links = new File("/proc/" + process.pid() + "/fd").listFiles();
    for (File link : Objects.requireNonNullElse(links, new File[0])) {
      try {
        targets.put(link.getName(), Files.readSymbolicLink(link.toPath()).toString());
      } catch (IOException closed) {
        // It was closed after the listing.
      }
    }
    return targets;
  }

  /** The sockets among the targets of these processes' {@link #descriptors}. */
  public static Stream<Entry> among(Set<String> open, List<ProcessHandle> processes) {
    if (open.stream().noneMatch(name -> name.startsWith("socket:"))) {
      return Stream.empty(); // Reading the table takes milliseconds.
    }
    return processes.stream()
        .map(SocketTable::of)
        .filter(table -> !table.isEmpty())
        .findFirst()
        .orElse(List.of())
        .stream()
        .filter(entry -> open.contains(entry.name()));
  }

  private static List<Entry> of(ProcessHandle process) {
    List<Entry> entries = new ArrayList<>();
    try {
      for (String table : List.of("/net/tcp", "/net/tcp6")) {
        for (String row : Files.readAllLines(Path.of("/proc/" + process.pid() + table))) {
          String[] cells = row.strip().split(" +", -1); // Number, address, peer, state, …, inode.
          if (cells.length > 9 && cells[1].contains(":")) {
            String name = "socket:[" + cells[9] + "]";
            entries.add(new Entry(port(cells[1]), port(cells[2]), cells[3].equals("0A"), name));
          }
        }
      }
    } catch (IOException endedOrNoIpv6) {
      // What has been read is all there is.
    }
    return entries;
  }

  private static int port(String address) {
    return Integer.parseInt(address.substring(address.indexOf(':') + 1), 16);
  }
}
