package dev.lungo.safety.sandbox.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lungo.conversation.Effect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Guesses which ports of the user's machine a command will connect to. Clients go to {@code
 * localhost} without a proxy, so lungo can ask about a connection only if it already listens there.
 * It cannot listen everywhere, since the command's own servers need ports too. A wrong guess allows
 * nothing.
 */
final class NamedPorts {
  private static final String LOCAL = "(?:localhost|127\\.0\\.0\\.1|\\[::1])";
  private static final String PORT = "(?<port>\\d{2,5})";

  /** An address that does not follow an option with which a server is told where to listen. */
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<!(?: -[blS]|bind|listen|addr|address|runserver)[ =])"
              + (LOCAL + "(?::|['\"], ?| )" + PORT));

  /** The URL of a database or a queue, which the project uses and does not serve. */
  private static final Pattern SERVICE_URL =
      Pattern.compile(
          "\\b(?!http|ws|tcp)(?<name>[a-z][\\w+]{1,30})://(?:[^\\s/@]{0,200}@)?"
              + (LOCAL + "(?::" + PORT + ")?"));

  private static final Pattern SERVICE_CLIENT =
      Pattern.compile(
          "\\b(?<name>psql|pg_dump|pg_isready|mysql|redis-cli|mongosh) "
              + ("(?:[^;|&\\n]{0,200}?(?:-[pP]|--port)[ =]?" + PORT + ")?"));

  /** By a pattern for the start of the scheme or the client's name. */
  private static final Map<String, Integer> DEFAULT_PORTS =
      Map.of("psql|pg_|postgres", 5432, "mysql|mariadb", 3306, "redis", 6379, "mongo", 27017);

  private static final List<String> SETTINGS_FILES =
      List.of(
          ".env",
          ".env.local",
          ".env.test",
          "src/main/resources/application.properties",
          "src/main/resources/application.yml",
          "src/test/resources/application.properties",
          "src/test/resources/application.yml");

  private final Map<String, String> environment;
  private final Set<Path> foldersRead = new HashSet<>();

  /** These last, since a URL may be exported for later commands. */
  private final Set<Integer> services = new HashSet<>();

  NamedPorts(Map<String, String> environment) {
    this.environment = environment;
  }

  /** {@code serverStarts} says that a job is starting, which may need a port that is named. */
  synchronized Set<Integer> of(Effect.Run run, BooleanSupplier serverStarts) {
    if (foldersRead.add(run.directory())) {
      environment.values().forEach(value -> find(SERVICE_URL, value, services));
      SETTINGS_FILES.forEach(
          name -> find(SERVICE_URL, read(run.directory().resolve(name)), services));
    }
    find(SERVICE_URL, run.command(), services);
    Set<Integer> ports = new HashSet<>();
    find(SERVICE_CLIENT, run.command(), ports);
    ADDRESS.matcher(run.command()).results().forEach(at -> ports.add(Integer.valueOf(at.group(1))));
    if (!ports.isEmpty()
        && (run.background() || startsInBackground(run) || serverStarts.getAsBoolean())) {
      ports.clear();
    }
    ports.addAll(services);
    ports.removeIf(port -> port == 0 || port > 65_535);
    return ports;
  }

  private static boolean startsInBackground(Effect.Run run) {
    return Pattern.compile("(?<![&<>|])&(?![&>\\w])").matcher(run.command()).find();
  }

  private static void find(Pattern pattern, String text, Set<Integer> ports) {
    for (Matcher found = pattern.matcher(text); found.find(); ) {
      if (found.group("port") != null) {
        ports.add(Integer.valueOf(found.group("port")));
        continue;
      }
      for (Map.Entry<String, Integer> usual : DEFAULT_PORTS.entrySet()) {
        if (found.group("name").matches("(" + usual.getKey() + ").*")) {
          ports.add(usual.getValue());
        }
      }
    }
  }

  private static String read(Path file) {
    try {
      return file.toFile().isFile() && file.toFile().length() < 1 << 20
          ? Files.readString(file, ISO_8859_1)
          : "";
    } catch (IOException unreadable) {
      return "";
    }
  }
}
