package dev.lungo.safety.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.lungo.conversation.Cancellation;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ChildProcess;
import dev.lungo.platform.process.HostShell;
import dev.lungo.safety.sandbox.MountPlan.Access;
import dev.lungo.safety.sandbox.MountPlan.Rule;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A session's copy-on-write overlays on Linux. Through an overlay, commands read one of the user's
 * folders, and their writes go to a layer: a folder of lungo's that holds {@code upper}, {@code
 * work} and the mount point {@code merged}. The kernel allows one mount of a layer, so it is made
 * in the keeper's namespace, and every shell binds that. This needs Linux 5.11, but no support from
 * bubblewrap.
 */
final class Overlays {
  /**
   * Takes three words for each overlay: "new" or "again", a folder and a layer. It mounts them all
   * at once, and prints for each success how many words were left at its start. No path stands in
   * the options, where a comma would end it. The user's folder may change only if {@code index} and
   * {@code xino} are off. Without {@code volatile}, the session's end would flush the whole disk.
   * The kernel creates folders without permissions, which would stop the user's {@code rm}.
   */
  private static final String MOUNT =
      """
      folders=lowerdir=/proc/self/fd/3,upperdir=upper,workdir=work
      options=$folders,userxattr,index=off,xino=off,volatile
      while [ $# -gt 0 ]; do
        {
          cd "$3" && { [ "$1" = new ] || umount -nl merged; [ ! -e work/work ] || rm -rf work/work; } &&
            mount -nt overlay -o $options,nosuid,nodev overlay merged 3<"$2" && echo $#
          chmod -R u+rwx "$3/work"
        } &
        shift 3
      done
      wait
      """;

  private static final String REFRESH =
      "for layer; do mount -no remount,nosuid,nodev overlay \"$layer/merged\" & done; wait";

  private static final String DISCARD =
      "for layer in \"$1\"/*; do umount -nl \"$layer/merged\"; done; rm -rf \"$1\"";

  /** A command that follows another sooner than this has not waited for the model. */
  private static final long PAUSE_MILLIS = 100;

  private final HostShell host;
  private final List<String> enter;

  /** For each layer that was tried, the inode of the folder below it. */
  private final Map<Path, Integer> tried = new HashMap<>();

  private final Set<Path> mounted = new HashSet<>();
  private volatile CompletableFuture<Boolean> pause = new CompletableFuture<>();

  /** {@code enter} runs a program in the keeper's namespace, with the right to mount. */
  Overlays(HostShell host, List<String> enter) {
    this.host = host;
    this.enter = enter;
  }

  /** The part of a layer that holds what commands wrote. */
  static Path upper(Path layer) {
    return layer.resolve("upper");
  }

  /**
   * Sends a command's writes in some folders to their layers. A folder for which that is not
   * possible is left as it is in the plan.
   *
   * @param layers each folder, with its layer
   */
  synchronized void cover(MountPlan plan, Map<Path, Path> layers) throws IOException {
    pause.cancel(false);
    mountMissing(layers);
    layers.forEach(
        (folder, layer) -> {
          if (mounted.contains(layer) && !blocksMounts(plan, folder, upper(layer))) {
            plan.put(folder, Access.WRITE, layer.resolve("merged"));
          }
        });
  }

  /**
   * Makes overlays show what the user changes from now on. The kernel remembers which files an
   * overlay has and lacks, and forgets that when it is remounted.
   */
  synchronized void refresh(Collection<Path> layers) throws IOException {
    List<Path> used = layers.stream().filter(mounted::contains).toList();
    if (!used.isEmpty()) {
      run(REFRESH, used);
    }
  }

  /**
   * Refreshes every overlay in the pause after a command, while the model writes its reply. The
   * kernel then remembers nothing until the next command, which so sees the user's changes without
   * a wait.
   */
  void refreshAfter(CompletableFuture<?> command) {
    Callable<Overlays> refresh =
        () -> {
          refresh(mounted);
          return this;
        };
    command.thenRun(
        () -> {
          pause = new CompletableFuture<>();
          pause
              .completeOnTimeout(true, PAUSE_MILLIS, TimeUnit.MILLISECONDS)
              .thenRun(() -> BackgroundThreads.call("caches", refresh));
        });
  }

  /** Unmounts the layers in a folder, and deletes it. */
  void discard(Path layers) throws IOException {
    synchronized (this) {
      mounted.removeIf(layer -> layer.startsWith(layers));
    }
    run(DISCARD, List.of(layers));
  }

  private void mountMissing(Map<Path, Path> layers) throws IOException {
    Map<Path, Integer> wanted = new HashMap<>();
    List<String> words = new ArrayList<>();
    for (Map.Entry<Path, Path> entry : layers.entrySet()) {
      Path layer = entry.getValue();
      Integer inode = MountPlan.inode(entry.getKey());
      // The user may have deleted either of the two since they were mounted.
      if (!inode.equals(tried.get(layer)) || !layer.resolve("merged").toFile().exists()) {
        for (String part : List.of("upper", "work", "merged")) {
          Files.createDirectories(layer.resolve(part));
        }
        wanted.put(layer, inode);
        if (!holdsMount(entry.getKey())) {
          String state = tried.containsKey(layer) ? "again" : "new";
          words.addAll(List.of(state, entry.getKey().toString(), layer.toString()));
        }
      }
    }
    String results = words.isEmpty() ? "" : run(MOUNT, words);
    tried.putAll(wanted);
    mounted.removeAll(wanted.keySet());
    results
        .lines()
        .forEach(
            left -> mounted.add(Path.of(words.get(words.size() - Integer.parseInt(left) + 2))));
  }

  /** An overlay would show what lies beneath a mount. The kernel refuses that, except to root. */
  private static boolean holdsMount(Path folder) throws IOException {
    String table = new String(Files.readAllBytes(Path.of("/proc/self/mounts")), UTF_8);
    return table.contains(" " + folder.toString().replace(" ", "\\040") + "/");
  }

  /**
   * Whether a command has left a link, or a file in place of a folder, on the way to a deeper
   * rule's path. bubblewrap would follow the link, or fail.
   */
  private static boolean blocksMounts(MountPlan plan, Path folder, Path upper) {
    for (Rule rule : plan.below(folder)) {
      for (Path step = rule.path(); step != null && !step.equals(folder); step = step.getParent()) {
        Path written = upper.resolve(folder.relativize(step));
        if (Files.isSymbolicLink(written)
            || (Files.isDirectory(step)
                ? Files.isRegularFile(written, NOFOLLOW_LINKS)
                : Files.isDirectory(written, NOFOLLOW_LINKS))) {
          return true;
        }
      }
    }
    return false;
  }

  private String run(String script, List<?> arguments) throws IOException {
    List<String> words = new ArrayList<>(enter);
    words.addAll(List.of("/bin/sh", "-c", script, "sh"));
    arguments.forEach(argument -> words.add(argument.toString()));
    ChildProcess child =
        host.spawn(
            words, Path.of("/"), Map.of("PATH", SandboxLauncher.trustedPath(host), "LC_ALL", "C"));
    child.setIdle(true); // The script waits for all that it starts.
    try {
      return child.finish("", Duration.ofMinutes(1), new Cancellation()).out();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("cancelled before the command began");
    }
  }
}
