package dev.lungo.builtin.compiler.tests.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Prints the failures last, where a long log cannot crowd them out, and then the counts in
 * Surefire's words, from which the receipt reads them. It counts as Surefire does: a class whose
 * set-up fails is one error. It also ends the JVM, with one of {@link TestJvm}'s statuses.
 */
final class ResultPrinter implements TestExecutionListener {
  private static final int MAX_EXPLAINED = 10;
  private static final int MAX_NAMED = 40;
  private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** As in Surefire, the tests' shutdown hooks get this long. */
  private static final long EXIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final Pattern MISSING_CLASS =
      Pattern.compile("ClassNotFoundException: |NoClassDefFoundError: (?!Could not initialize)");

  /** An agent that only the build starts may open packages, as JaCoCo does before 0.8.9. */
  private static final Pattern CLOSED_PACKAGE =
      Pattern.compile("InaccessibleObjectException|module \\S+ does not \"?(open|export)");

  private final RunPlan plan;
  private final Tally tally;
  private final Console console = new Console();
  private final Pattern buildFiles;
  private final List<TestIdentifier> running = new ArrayList<>();
  private @Nullable TestPlan tests;
  private long lastProgress = System.nanoTime();
  private volatile int status;

  ResultPrinter(RunPlan plan, Tally tally) {
    this.plan = plan;
    this.tally = tally;
    buildFiles =
        Pattern.compile(
            Pattern.quote(plan.stage()) + "|(?<![\\w-])" + Pattern.quote(plan.buildFolder()) + "/");
    System.setOut(new PrintStream(console, true, UTF_8));
    System.setErr(new PrintStream(console, true, UTF_8));
    Runtime.getRuntime().addShutdownHook(new Thread(this::atExit));
  }

  @Override
  public synchronized void testPlanExecutionStarted(TestPlan started) {
    tests = started;
  }

  @Override
  public synchronized void executionStarted(TestIdentifier test) {
    running.add(test);
    if (System.nanoTime() - lastProgress > PROGRESS_NANOS) {
      lastProgress = System.nanoTime();
      console.line("[" + tally.total() + " tests done, " + tally.failed() + " failed]");
    }
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier test, String reason) {
    skip(test, size(test), reason);
  }

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
    running.remove(test);
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      fail(test, result.getThrowable().orElseGet(AssertionError::new));
    } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      // Surefire counts nothing for a class whose set-up has an assumption that does not hold.
      int count = test.isTest() || !plan.buildFolder().equals("target") ? size(test) : 0;
      skip(test, count, result.getThrowable().map(Throwable::getMessage).orElse(""));
    } else if (test.isTest()) {
      tally.passed++;
    }
  }

  /** Ends the JVM without a verdict. */
  void giveUp(String reason) {
    console.line(TestJvm.REAL_BUILD + reason + ".]");
    Runtime.getRuntime().halt(TestJvm.UNSURE);
  }

  /** Prints the counts and ends the JVM, even if a test has left a thread running. */
  void finish() {
    status = summarise();
    Thread watchdog =
        new Thread(
            () -> {
              for (long end = System.nanoTime() + EXIT_NANOS; System.nanoTime() < end; ) {
                LockSupport.parkNanos(EXIT_NANOS);
              }
              Runtime.getRuntime().halt(status);
            });
    watchdog.setDaemon(true);
    watchdog.start();
    Runtime.getRuntime().exit(status);
  }

  private void skip(TestIdentifier test, int count, String reason) {
    tally.skipped += count;
    if (tally.firstSkip.isEmpty()) {
      tally.firstSkip = "Skipped " + name(test) + ": " + reason.lines().findFirst().orElse("");
    }
  }

  private void fail(TestIdentifier test, Throwable thrown) {
    // Counting comes first, because JUnit goes on after whatever a listener throws.
    if (thrown instanceof AssertionError) {
      tally.failures++;
    } else {
      tally.errors++;
    }
    StringWriter trace = new StringWriter();
    try {
      thrown.printStackTrace(new PrintWriter(trace));
    } catch (RuntimeException | Error unprintable) {
      trace.append(thrown.getClass().getName());
    }
    String text = FailureText.of(trace.toString(), this::isOwn);
    if (plan.onlyPassing()) {
      giveUp(name(test) + " failed, and the build may run it again");
    } else if (buildFiles.matcher(text).find()) {
      giveUp("the failure of " + name(test) + " names the build's own files");
    } else if (MISSING_CLASS.matcher(text).find()) {
      giveUp(name(test) + " misses a class that the build may have");
    } else if (CLOSED_PACKAGE.matcher(trace.getBuffer()).find()) {
      giveUp(name(test) + " needs a package that the build may open");
    } else if (tally.explained.size() < MAX_EXPLAINED && tally.explained.add(text)) {
      tally.reports.add("FAILED " + name(test) + ": " + text);
    } else if (tally.failed() <= MAX_NAMED) {
      tally.reports.add(
          "FAILED " + name(test) + (tally.explained.contains(text) ? ", in the same way" : ""));
    }
  }

  /** Leaves the results to the next module's JVM, or else prints them. */
  private synchronized int summarise() {
    if (tally.total() == 0 && tally.firstSkip.isEmpty()) {
      return TestJvm.NO_MATCH;
    } else if (plan.isLast()) {
      print();
    } else {
      try {
        tally.write(plan);
      } catch (IOException unwritable) {
        giveUp("the results of a module could not be kept");
      }
    }
    return tally.failed() == 0 ? TestJvm.PASSED : TestJvm.FAILED;
  }

  private void print() {
    if (tally.total() == tally.skipped) {
      console.line(tally.firstSkip);
    }
    tally.reports.forEach(console::line);
    console.line(
        "Tests run: "
            + tally.total()
            + ", Failures: "
            + tally.failures
            + ", Errors: "
            + tally.errors
            + ", Skipped: "
            + tally.skipped);
  }

  /** Reports an end that {@link #finish} did not ask for: a call of System.exit, or a signal. */
  private synchronized void atExit() {
    if (status != 0) {
      return;
    }
    Optional<String> call = callOfExit();
    tally.errors++;
    String where = running.isEmpty() ? "the run" : name(running.get(running.size() - 1));
    tally.reports.add(
        "FAILED " + where + ", and no later test ran: " + call.orElse("the JVM was stopped"));
    if (call.isPresent()) {
      Runtime.getRuntime().halt(summarise());
    } else {
      print();
      Runtime.getRuntime().halt(TestJvm.STOPPED);
    }
  }

  /** Says where System.exit was called. Empty if a signal ends the JVM. */
  private Optional<String> callOfExit() {
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      StringBuilder trace = new StringBuilder("System.exit was called");
      List.of(stack).forEach(frame -> trace.append("\n\tat ").append(frame));
      if (trace.indexOf("java.lang.Runtime.exit(") >= 0) {
        return Optional.of(FailureText.of(trace.toString(), this::isOwn));
      }
    }
    return Optional.empty();
  }

  /** How many tests a class or a method has. A parameterised test that never ran counts once. */
  private int size(TestIdentifier test) {
    Set<TestIdentifier> children = tests == null ? Set.of() : tests.getChildren(test);
    return Math.max(1, children.stream().mapToInt(this::size).sum());
  }

  /** A name that {@code run_tests} accepts, and the arguments if the test is parameterised. */
  private String name(TestIdentifier test) {
    String shown = test.getDisplayName().lines().findFirst().orElse("");
    shown = shown.length() > 120 ? shown.substring(0, 120) + "…" : shown;
    TestSource source = test.getSource().orElse(null);
    if (source instanceof MethodSource method) {
      String name = simple(method.getClassName()) + "#" + method.getMethodName();
      String rest =
          shown.replaceFirst("^" + Pattern.quote(method.getMethodName()) + "(\\(.*\\)$)?", "");
      return rest.isEmpty() ? name : name + " " + rest;
    } else if (source instanceof ClassSource type) {
      return simple(type.getClassName());
    }
    Optional<TestIdentifier> parent = tests == null ? Optional.empty() : tests.getParent(test);
    return parent.map(outer -> name(outer) + " ").orElse("") + shown;
  }

  private static String simple(String className) {
    return className.substring(className.lastIndexOf('.') + 1);
  }

  private boolean isOwn(String className) {
    String file = className.replace('.', '/') + ".class";
    return plan.classFolders().stream().anyMatch(folder -> new File(folder, file).isFile());
  }

  /** The JVM's output. A test cannot close it, and a report always begins a line of its own. */
  private static final class Console extends OutputStream {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private boolean inLine;

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      inLine = length == 0 ? inLine : bytes[offset + length - 1] != '\n';
    }

    synchronized void line(String text) {
      try {
        write(((inLine ? "\n" : "") + text + "\n").getBytes(UTF_8));
      } catch (IOException closed) {
        // The command has been stopped, so nobody reads on.
      }
    }
  }
}
