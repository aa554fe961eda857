package dev.lungo.builtin.compiler.javac.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The annotation processors and javac plugins of one source set. */
final class AnnotationProcessors {
  private static final String SERVICE = "META-INF/services/javax.annotation.processing.Processor";
  private static final String LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

  private final List<Path> path;
  private final List<String> flags;
  private final boolean fromSibling;
  private @Nullable List<String> names;
  private @Nullable URLClassLoader kept;

  /** {@code fromSibling} means that another source set is on the processor path. */
  AnnotationProcessors(List<Path> path, List<String> flags, boolean fromSibling) {
    this.path = path;
    this.flags = flags;
    this.fromSibling = fromSibling;
  }

  /** Whether something may add to what the sources declare. Error Prone only checks them. */
  boolean exist() throws IOException {
    return !names().isEmpty()
        || flags.stream().anyMatch(it -> it.startsWith("-Xplugin:") && !it.contains("ErrorProne"));
  }

  /** Whether a processor is among the build's own sources, so that an edit can change it. */
  boolean areBuiltHere() {
    return fromSibling || path.stream().anyMatch(entry -> Files.exists(entry.resolve(SERVICE)));
  }

  /**
   * The loader for one run. A processor may keep static state that is right for only one run, so
   * its classes are loaded anew. Lombok by itself has none, is slow to load, and so is kept.
   */
  synchronized URLClassLoader loader(boolean onlyLombok) throws IOException {
    if (!onlyLombok && !names().stream().allMatch(name -> name.startsWith("lombok."))) {
      return newLoader();
    }
    if (kept == null) {
      kept = newLoader();
    }
    return new URLClassLoader(new URL[0], kept);
  }

  /** Forgets what was loaded, since the path's content has changed. */
  synchronized void unload() throws IOException {
    if (kept != null) {
      kept.close();
    }
    kept = null;
    names = null;
  }

  /** The options for a run that keeps what the other processors generated earlier. */
  List<String> withOnlyLombok(List<String> all) throws IOException {
    List<String> options = new ArrayList<>(all);
    int named = options.indexOf("-processor");
    if (named >= 0) {
      options.subList(named, named + 2).clear();
    }
    options.removeIf(flag -> flag.startsWith("-A") || flag.startsWith("-proc:"));
    options.addAll(
        names().contains(LOMBOK) ? List.of("-processor", LOMBOK) : List.of("-proc:none"));
    return options;
  }

  private synchronized List<String> names() throws IOException {
    if (names == null) {
      int named = flags.indexOf("-processor");
      names =
          flags.contains("-proc:none")
              ? List.of()
              : named >= 0 ? List.of(flags.get(named + 1).split(",")) : discover();
    }
    return names;
  }

  private List<String> discover() throws IOException {
    List<String> found = new ArrayList<>();
    try (URLClassLoader loader = newLoader()) {
      for (URL service : Collections.list(loader.findResources(SERVICE))) {
        URLConnection connection = service.openConnection();
        connection.setUseCaches(false);
        try (InputStream in = connection.getInputStream()) {
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .map(line -> line.replaceFirst("#.*", "").strip())
              .filter(name -> !name.isEmpty())
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  private URLClassLoader newLoader() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : path) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
