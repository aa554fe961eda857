package dev.lungo.platform.testreport;

import dev.lungo.conversation.TestCounts;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The JUnit XML files that Surefire, Failsafe and Gradle have left in all modules of a project. */
public final class ReportFiles {
  private static final int MAX_FOLDERS = 20_000;
  private static final Set<String> REPORT_FOLDERS =
      Set.of("surefire-reports", "failsafe-reports", "test-results");
  private static final Set<String> OUTPUT_FOLDERS = Set.of("target", "build");
  private static final Set<String> BUILD_FILES =
      Set.of(
          "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts");

  private final Path root;
  private final List<File> files = new ArrayList<>();
  private boolean complete = true;

  /** A test that failed, and its stack trace as the JVM printed it. */
  public record Failure(String className, String name, String trace) {}

  private ReportFiles(Path root) {
    this.root = root;
  }

  /** Whether Maven or Gradle can be run in this folder. */
  public static boolean hasBuildFile(Path folder) {
    return BUILD_FILES.stream().anyMatch(name -> folder.resolve(name).toFile().isFile());
  }

  /** The test classes that have a report below a folder which was written since a time. */
  public static List<String> classesRunSince(Path root, Instant start) {
    return under(root).files.stream()
        .filter(file -> file.lastModified() >= start.toEpochMilli())
        .map(file -> file.getName().replaceAll("^TEST-|\\.xml$", ""))
        .toList();
  }

  /** Searches the modules under a folder, but not their sources or compiled classes. */
  public static ReportFiles under(Path root) {
    ReportFiles found = new ReportFiles(root);
    Deque<File> folders = new ArrayDeque<>(List.of(root.toFile()));
    for (int seen = 0; seen < MAX_FOLDERS && !folders.isEmpty(); seen++) {
      File folder = folders.remove();
      boolean isModule = hasBuildFile(folder.toPath());
      boolean isOutput = seen > 0 && !isModule && OUTPUT_FOLDERS.contains(folder.getName());
      for (File child : children(folder)) {
        String name = child.getName();
        if (REPORT_FOLDERS.contains(name)) {
          found.addReports(child);
          children(child).forEach(found::addReports); // Gradle has a folder for each task.
        } else if (!isOutput && mayHoldModules(child, isModule)) {
          folders.add(child);
        }
      }
    }
    found.complete = folders.isEmpty();
    return found;
  }

  /** False if the project was too large to search, so that finding no report proves nothing. */
  public boolean isComplete() {
    return complete;
  }

  /** Whether there is no report, of any age. */
  public boolean isEmpty() {
    return files.isEmpty();
  }

  /** The counts of the reports that were written since a time; empty if there is none. */
  public Optional<TestCounts> writtenSince(Instant start) {
    return sum(since(start), failure -> {});
  }

  public List<Failure> failuresSince(Instant start) {
    List<Failure> failures = new ArrayList<>();
    Optional<TestCounts> unused = sum(since(start), failures::add);
    return failures;
  }

  private static Predicate<File> since(Instant start) {
    long now = System.currentTimeMillis();
    return file -> file.lastModified() >= start.toEpochMilli() && file.lastModified() <= now;
  }

  /** The reports of a task such as {@code :app:test}, if they are in Gradle's usual place. */
  Optional<TestCounts> ofGradleTask(String task) {
    int name = task.lastIndexOf(':') + 1;
    String folder =
        task.substring(0, name).replace(':', '/') + "build/test-results/" + task.substring(name);
    return sum(file -> new File(root.toFile(), folder).equals(file.getParentFile()), failure -> {});
  }

  private Optional<TestCounts> sum(Predicate<File> wanted, Consumer<Failure> failures) {
    List<File> chosen = files.stream().filter(wanted).toList();
    if (chosen.isEmpty()) {
      return Optional.empty();
    }
    XMLInputFactory xml = XMLInputFactory.newDefaultFactory();
    xml.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    return chosen.stream().map(file -> read(file, xml, failures)).reduce(TestCounts::plus);
  }

  private void addReports(File folder) {
    for (File file : children(folder)) {
      if (file.getName().startsWith("TEST-") && file.getName().endsWith(".xml") && file.isFile()) {
        files.add(file);
      }
    }
  }

  private static boolean mayHoldModules(File folder, boolean inModule) {
    String name = folder.getName();
    boolean isSources =
        inModule
            && name.equals("src")
            && (new File(folder, "main").exists() || new File(folder, "test").exists());
    return !name.startsWith(".")
        && !name.equals("node_modules")
        && !isSources
        && folder.isDirectory()
        && !Files.isSymbolicLink(folder.toPath());
  }

  private static List<File> children(File folder) {
    File[] children = folder.listFiles();
    return children == null ? List.of() : List.of(children);
  }

  /**
   * Counts the test cases of one file. The totals at its top are used only if it lists no case,
   * since Surefire's can be wrong for nested classes and repeated tests.
   */
  private static TestCounts read(File file, XMLInputFactory xml, Consumer<Failure> failures) {
    TestCounts declared = TestCounts.ZERO;
    int cases = 0;
    int failed = 0;
    int skipped = 0;
    try (InputStream in = Files.newInputStream(file.toPath())) {
      boolean counted = true;
      String className = "";
      String name = "";
      for (XMLStreamReader reader = xml.createXMLStreamReader(in); reader.hasNext(); ) {
        String element =
            reader.next() == XMLStreamConstants.START_ELEMENT ? reader.getLocalName() : "";
        if (element.equals("testsuite")) {
          declared = declared.plus(totals(reader));
        } else if (element.equals("testcase")) {
          cases++;
          className = String.valueOf(reader.getAttributeValue(null, "classname"));
          name = String.valueOf(reader.getAttributeValue(null, "name")).replaceFirst("\\(\\)$", "");
          counted = false;
        } else if (!counted && (element.equals("failure") || element.equals("error"))) {
          failed++;
          failures.accept(new Failure(className, name, reader.getElementText()));
          counted = true;
        } else if (!counted && element.equals("skipped")) {
          skipped++;
          counted = true;
        }
      }
    } catch (IOException | XMLStreamException cutShort) {
      return declared; // The runner died while it wrote the file.
    }
    return cases == 0 ? declared : TestCounts.ofTotal(cases, failed, skipped);
  }

  private static TestCounts totals(XMLStreamReader suite) {
    return TestCounts.ofTotal(
        number(suite, "tests"),
        number(suite, "failures") + number(suite, "errors"),
        number(suite, "skipped"));
  }

  private static int number(XMLStreamReader element, String attribute) {
    String value = element.getAttributeValue(null, attribute);
    return value != null && value.matches("\\d{1,8}") ? Integer.parseInt(value) : 0;
  }
}
