package dev.lungo.safety.sandbox.network;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Finds out from Linux's {@code /proc} which processes hold the client's end of a connection. */
final class SocketOwners {
  private SocketOwners() {}

  /** Whether one of the processes, which share a network namespace, made this connection. */
  static boolean include(List<ProcessHandle> processes, int clientPort, int serverPort) {
    Set<String> open = new HashSet<>();
    for (ProcessHandle process : processes) {
      File[] descriptors = new File("/proc/" + process.pid() + "/fd").listFiles();
      for (File descriptor : Objects.requireNonNullElse(descriptors, new File[0])) {
        try {
          open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
        } catch (IOException closed) {
          // It was closed after the listing.
        }
      }
    }
    for (ProcessHandle process : processes) {
      try {
        Path tables = Path.of("/proc/" + process.pid() + "/net");
        return lists(tables.resolve("tcp"), clientPort, serverPort, open)
            || lists(tables.resolve("tcp6"), clientPort, serverPort, open);
      } catch (IOException ended) {
        // The next process has the same tables.
      }
    }
    return false;
  }

  private static boolean lists(Path table, int clientPort, int serverPort, Set<String> open)
      throws IOException {
    String client = ":%04X".formatted(clientPort);
    String server = ":%04X".formatted(serverPort);
    for (String row : Files.readAllLines(table)) {
      String[] cells = row.strip().split(" +", -1); // Number, address, peer, …, inode.
      if (cells.length > 9
          && cells[1].endsWith(client)
          && cells[2].endsWith(server)
          && open.contains("socket:[" + cells[9] + "]")) {
        return true;
      }
    }
    return false;
  }
}
