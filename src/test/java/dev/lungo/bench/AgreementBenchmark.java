package dev.lungo.bench;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import dev.lungo.platform.testreport.ReportFiles;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compares {@code run_tests} and the errors of edits with a project's real build, as in {@code
 * ./bench Agreement ~/jsoup mvn}. lungo and the build each get a copy of the project, and the
 * build's verdict is read from its report files. Each difference is printed.
 */
public final class AgreementBenchmark {
  private static final int TEST_CLASSES = 4;
  private static final int HARMLESS_EDITS = 12;
  private static final int NAMED_FAILURES = 40;
  private static final Pattern METHOD =
      Pattern.compile("(?m)^[ \t]+(?:(?:public|static|final) )*+[\\w<>\\[\\]]+ (\\w+)\\(.*\\{$");

  private final Project project;
  private final Path twin;
  private final String build;
  private final ScriptedModel model = new ScriptedModel();
  private final Random random = new Random(0);
  private final Score runs = new Score();
  private final Score harmless = new Score();
  private final Score renames = new Score();
  private final List<Double> ownSeconds = new ArrayList<>();
  private final List<Double> realSeconds = new ArrayList<>();
  private int tests;
  private int failing;
  private int fallbacks;

  private static final class Score {
    private int agreed;
    private int all;

    void add(boolean agrees, String difference) {
      all++;
      if (agrees) {
        agreed++;
      } else {
        System.out.println("DIFFERS: " + difference);
      }
    }

    @Override
    public String toString() {
      return agreed + " of " + all;
    }
  }

  private record Verdict(boolean succeeded, TestCounts counts) {}

  private record RealRun(Verdict verdict, List<ReportFiles.Failure> failures) {}

  private AgreementBenchmark(Project project, Path twin, String build) {
    this.project = project;
    this.twin = twin;
    this.build = build;
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 2) {
      System.err.println("Agreement needs a project's folder and its mvn or gradle command.");
      return;
    }
    Path source = Path.of(arguments[0]).toRealPath();
    Path temporary = Files.createTempDirectory("lungo-bench");
    Project project = new Project(temporary);
    project.environment.put("HOME", System.getenv("HOME")); // It has the builds' libraries.
    project.environment.put("LUNGO_HOME", project.home.toString());
    project.environment.put("SOURCE", source.toString());
    try {
      project.sh("cp -R \"$SOURCE/.\" . && cp -R . ../twin");
      String row = new AgreementBenchmark(project, temporary.resolve("twin"), arguments[1]).row();
      System.out.println("| " + source.getFileName() + " | " + row + " |");
    } finally {
      project.sh("rm -rf '" + temporary + "'");
    }
  }

  private String row() throws Exception {
    List<Path> sources = shuffled("src/main/java/", "");
    sources.removeIf(file -> methods(file).isEmpty());
    RealRun whole = realRun(""); // It also downloads what the build needs.
    tests = whole.verdict().counts().run();
    try (Agent agent =
        project
            .agent(model)
            .set("compiler.wait", "60s")
            .set("permissions.allow", "Network(registries)")
            .build()) {
      compare(agent, "", whole);
      for (Path test : shuffled("src/test/java/", "Tests?").stream().limit(TEST_CLASSES).toList()) {
        compare(agent, name(test), realRun(name(test)));
        breakAndCompare(agent, test, subject(test, sources));
      }
      for (Path file : sources.stream().limit(HARMLESS_EDITS).toList()) {
        String text = read(file);
        int end = text.lastIndexOf('}', text.lastIndexOf('}') - 1) + 1;
        String said = save(agent, file, insert(text, end, " static int one() { return 1; }"));
        harmless.add(!said.contains("compile errors"), said);
        save(agent, file, text);
      }
    }
    return String.format(
        Locale.ROOT,
        "%,d | %s | %d | %d | %s | %s | %.1f | %.1f",
        tests,
        runs,
        failing,
        fallbacks,
        harmless,
        renames,
        median(ownSeconds),
        median(realSeconds));
  }

  /** Makes a method throw, and then renames it. The method is one that the test calls, if any. */
  private void breakAndCompare(Agent agent, Path test, Path file) throws Exception {
    String text = read(file);
    String calls = read(test);
    List<MatchResult> methods = methods(file);
    Collections.shuffle(methods, random);
    MatchResult method =
        methods.stream()
            .filter(one -> calls.contains("." + one.group(1) + "("))
            .findFirst()
            .orElse(methods.get(0));
    save(
        agent,
        file,
        insert(text, method.end(), " if (true) { throw new IllegalStateException(); }"));
    compare(agent, name(test), realRun(name(test)));
    String said = save(agent, file, insert(text, method.end(1), "Renamed"));
    // Some Maven builds do not compile a class again when one that it calls has changed.
    project.sh("find ../twin -path '*/target/*.class' -delete");
    boolean compiles = realRun(name(test)).verdict().counts().run() > 0;
    renames.add(said.contains("compile errors") != compiles, method.group() + "\n" + said);
    save(agent, file, text);
  }

  /** The status, the counts and the failed methods must be the same. */
  private void compare(Agent agent, String chosen, RealRun real) {
    long start = System.nanoTime();
    String said = turn(agent, call("run_tests", "tests", chosen, "timeout", 600));
    ownSeconds.add((System.nanoTime() - start) / 1e9);
    List<AgentEvent.TurnEnded> ends = project.events(AgentEvent.TurnEnded.class);
    Receipt.Check check = Objects.requireNonNull(ends.get(ends.size() - 1).receipt().lastCheck());
    Verdict own =
        new Verdict(
            Objects.equals(check.exitCode(), 0),
            Objects.requireNonNullElse(check.tests(), TestCounts.ZERO));
    boolean named =
        real.failures().size() > NAMED_FAILURES
            || real.failures().stream()
                .map(ReportFiles.Failure::name)
                .filter(name -> name.matches("\\w+"))
                .allMatch(name -> said.contains("#" + name));
    runs.add(named && own.equals(real.verdict()), own + ", not " + real.verdict() + "\n" + said);
    failing += real.verdict().succeeded() ? 0 : 1;
    for (String line : said.lines().filter(one -> one.contains("The real build runs")).toList()) {
      System.out.println(chosen + " " + line);
      fallbacks++;
    }
  }

  private RealRun realRun(String chosen) throws Exception {
    String maven = " test -B -Dsurefire.failIfNoSpecifiedTests=false -Dtest=" + chosen;
    String gradle = " cleanTest test --no-build-cache --tests " + chosen;
    String command = build + (build.contains("mvn") ? maven : gradle);
    Instant began = Instant.now();
    long start = System.nanoTime();
    int status =
        new ProcessBuilder("sh", "-c", command.replaceFirst(" (-Dtest=|--tests )$", ""))
            .directory(twin.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start()
            .waitFor();
    realSeconds.add((System.nanoTime() - start) / 1e9);
    ReportFiles reports = ReportFiles.under(twin);
    TestCounts counts = reports.writtenSince(began).orElse(TestCounts.ZERO);
    return new RealRun(new Verdict(status == 0, counts), reports.failuresSince(began));
  }

  /** Has the model edit a file, gives the build the same, and returns what the model was told. */
  private String save(Agent agent, Path file, String text) throws IOException {
    String path = project.root.relativize(file).toString();
    turn(agent, call("read_file", "path", path));
    String said =
        turn(agent, call("edit_file", "path", path, "old_text", read(file), "new_text", text));
    if (!read(file).equals(text)) {
      throw new IllegalStateException(path + " was not saved: " + said);
    }
    Files.copy(file, twin.resolve(path), REPLACE_EXISTING);
    return said;
  }

  private String turn(Agent agent, ScriptedModel.Step step) {
    model.then(step, says("Done."));
    agent.run("Go on.");
    return model.lastToolResult();
  }

  /** The class that a test is named after, or else one that it uses, or else any. */
  private static Path subject(Path test, List<Path> sources) {
    String text = read(test);
    return sources.stream()
        .max(
            Comparator.comparing((Path file) -> name(test).startsWith(name(file)))
                .thenComparing(file -> text.contains(name(file)))
                .thenComparing(file -> name(file).length()))
        .orElseThrow();
  }

  private List<Path> shuffled(String root, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(project.root)) {
      String wanted = ".*/" + root + ".*" + ending + "\\.java";
      List<Path> found =
          new ArrayList<>(all.filter(file -> file.toString().matches(wanted)).sorted().toList());
      Collections.shuffle(found, random);
      return found;
    }
  }

  private static List<MatchResult> methods(Path file) {
    return new ArrayList<>(METHOD.matcher(read(file)).results().toList());
  }

  private static String insert(String text, int at, String added) {
    return text.substring(0, at) + added + text.substring(at);
  }

  private static String name(Path file) {
    return file.getFileName().toString().replace(".java", "");
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
