package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.builtin.shell.HelperProcesses;
import dev.lungo.config.Directories;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.PrivateFiles;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the build in one folder. Its report is kept in lungo's cache, which commands
 * cannot see, and is used for as long as its {@link BuildInputs} stay the same.
 *
 * <p>A report is partial if something was not downloaded. That makes callers slower but never
 * wrong, and it may last for ever, as in a module that nobody builds. So a caller waits for a
 * better report only after a run of the real build, and only for as long as such waits bring one.
 */
final class KnownBuild {
  /** Raise it when the reports of the probe or of the init script change. */
  private static final int FORMAT = 3;

  /** The user may have run the real build in another terminal. */
  private static final Duration RETRY = Duration.ofMinutes(5);

  private final BuildSystem system;
  private final Path root;
  private final Workspace workspace;
  private final HelperProcesses helpers;
  private final BuildLearner learner;
  private final Path home;
  private final Path file;
  private final AtomicBoolean buildRan = new AtomicBoolean();
  private final AtomicBoolean wrapperRan = new AtomicBoolean();
  private volatile @Nullable State state;
  private Instant lastAsked = Instant.MIN;
  private boolean lastAskChangedNothing;

  /** {@code folders} are those of all the build's projects, with or without Java. */
  record State(
      JvmBuild build,
      List<Path> folders,
      JsonNode report,
      BuildInputs inputs,
      String fingerprint) {}

  KnownBuild(
      BuildSystem system,
      Path root,
      Workspace workspace,
      HelperProcesses helpers,
      Directories directories) {
    this.system = system;
    this.root = root;
    this.workspace = workspace;
    this.helpers = helpers;
    learner = new BuildLearner(helpers, system, root);
    home = directories.home();
    file =
        directories
            .cache()
            .resolve("builds/" + Directories.nameFor(root) + "-" + system.program() + ".json");
  }

  /** Notes a command that has ended. If it ran a build, more may be downloaded now. */
  void noteCommand(String command) {
    buildRan.compareAndSet(false, command.contains(system.program()));
    wrapperRan.compareAndSet(false, command.contains(system.program() + "w"));
  }

  /** The build as its files are now. This blocks while it is learned. */
  synchronized State current(boolean approved, Turn turn) throws InterruptedException {
    State known = state == null ? load().orElse(null) : state;
    boolean ran = buildRan.getAndSet(false);
    if (known == null || isOutdated(known) || (ran && isPartial(known) && !lastAskChangedNothing)) {
      try {
        return keep(known, learn(approved, turn));
      } catch (IOException refused) {
        // This is not kept, as the next caller may be allowed more.
        buildRan.compareAndSet(false, ran);
        return keepingIdentity(known, read(failure(ErrorMessages.describe(refused))));
      }
    }
    state = known;
    if (isPartial(known) && (ran || lastAsked.isBefore(Instant.now().minus(RETRY)))) {
      lastAsked = Instant.now();
      var unused = BackgroundThreads.call("build", () -> replace(known, learn(approved, turn)));
    }
    return known;
  }

  /** Takes what was learned in the background, unless a caller has learned the build since. */
  private synchronized State replace(State before, State learned) {
    boolean worse = before.build().problem().isEmpty() && !learned.build().problem().isEmpty();
    return before.equals(state) && !worse ? keep(before, learned) : before;
  }

  private State keep(@Nullable State before, State learned) {
    lastAsked = Instant.now();
    lastAskChangedNothing =
        before != null
            && before.fingerprint().equals(learned.fingerprint())
            && before.build().equals(learned.build());
    state = keepingIdentity(before, learned);
    return state;
  }

  private boolean isOutdated(State known) {
    boolean wrapperMayWork =
        wrapperRan.getAndSet(false) && !known.build().program().equals(learner.preferredProgram());
    return wrapperMayWork || !known.inputs().fingerprint().equals(known.fingerprint());
  }

  private boolean isPartial(State known) {
    return !known.build().problem().isEmpty() || system.lacksDownloads(known.report());
  }

  /** Learns again if a build file is edited meanwhile, but not for ever. */
  private State learn(boolean approved, Turn turn) throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      long begun = System.currentTimeMillis();
      State learned = read(learner.learn(approved, turn));
      if (!learned.inputs().changedSince(begun)) {
        save(learned);
        return learned;
      } else if (attempt == 3) {
        return read(failure("its files keep changing"));
      }
    }
  }

  private State read(JsonNode report) {
    BuildInputs inputs = new BuildInputs(helpers.environment(), system.program());
    system.addInputs(root, home, helpers.environment(), inputs);
    inputs.exists(root.resolve(system.program() + "w"));
    List<BuildModule> modules = List.of();
    List<Path> folders = new ArrayList<>();
    String problem = report.path("problem").asText();
    try {
      BuildReports.paths(report.path("inputs")).forEach(inputs::addFile);
      BuildReports.paths(report.path("switches")).forEach(inputs::exists);
      report.path("projects").forEach(one -> folders.add(BuildReports.path(one.path("folder"))));
      modules = SiblingChecks.apply(system.modules(report, inputs), inputs);
    } catch (RuntimeException malformed) {
      problem = "its report is malformed";
    }
    if (!problem.isEmpty()) {
      addLikelyModules(inputs);
    }
    // The project's code wrote the report, so the program is never taken from it as text.
    String program =
        report.path("program").asText().equals(system.program())
            ? system.program()
            : learner.preferredProgram();
    String why =
        problem.isEmpty()
            ? ""
            : program + " could not describe the build offline: " + PlainText.line(problem, 200);
    JvmBuild build = new JvmBuild(system.kind(), root, program, modules, why);
    return new State(build, folders, report, inputs, inputs.fingerprint());
  }

  /** A build that fails does not name its modules, but the mistake may be in any of their files. */
  private void addLikelyModules(BuildInputs inputs) {
    State before = state;
    if (before != null) {
      inputs.addAll(before.inputs());
    }
    for (File folder : Objects.requireNonNullElse(root.toFile().listFiles(), new File[0])) {
      for (String name : List.of("pom.xml", "build.gradle", "build.gradle.kts")) {
        inputs.addFile(folder.toPath().resolve(name));
      }
    }
  }

  private static ObjectNode failure(String problem) {
    return Json.object().put("problem", problem);
  }

  /** Callers drop what they have compiled when they get another object. */
  private static State keepingIdentity(@Nullable State before, State now) {
    return before == null || !before.build().equals(now.build())
        ? now
        : new State(before.build(), now.folders(), now.report(), now.inputs(), now.fingerprint());
  }

  private Optional<State> load() {
    try {
      JsonNode saved = Json.parse(Files.readString(file));
      if (saved.path("version").asInt() != FORMAT) {
        return Optional.empty();
      }
      State loaded = read(saved.path("report"));
      return Optional.of(loaded)
          .filter(one -> one.fingerprint().equals(saved.path("fingerprint").asText()))
          .filter(one -> librariesExist(one.build()));
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  private void save(State learned) {
    try {
      if (learned.build().problem().isEmpty()) {
        ObjectNode saved =
            Json.object().put("version", FORMAT).put("fingerprint", learned.fingerprint());
        PrivateFiles.write(file, Json.write(saved.set("report", learned.report())));
      }
    } catch (IOException unwritable) {
      // The next session learns it again.
    }
  }

  /** The user may have cleaned out a repository, or the sandbox's copy of it. */
  private boolean librariesExist(JvmBuild build) {
    helpers.awaitSandbox();
    List<Path> entries = new ArrayList<>();
    for (SourceSet set : build.sourceSets()) {
      List.of(set.classPath(), set.modulePath(), set.compiler().processorPath())
          .forEach(entries::addAll);
    }
    for (BuildModule module : build.modules()) {
      entries.addAll(module.runner().paths());
    }
    return entries.stream()
        .distinct()
        .filter(entry -> entry.toString().endsWith(".jar"))
        .allMatch(jar -> Files.exists(workspace.cacheCopies().locate(jar)));
  }
}
