package dev.lungo.builtin.compiler.tests.runner;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs one module's tests, after {@link Staging} has filled the folders on its class path.
 *
 * <p>A test can end the JVM with any status, 0 included, so the verdicts have statuses of their
 * own. Every other status means that there is no verdict, and the real build must give one.
 */
public final class TestJvm {
  public static final int PASSED = 80;
  public static final int FAILED = 81;
  public static final int NO_MATCH = 82;

  /** There is no verdict, and the reason has been printed. */
  public static final int UNSURE = 83;

  /** A signal ended the JVM. The run has failed, and no later module runs. */
  public static final int STOPPED = 84;

  /** The start of the note that says why there is no verdict. */
  public static final String REAL_BUILD = "[The real build runs, because ";

  private TestJvm() {}

  /** Takes the file that holds the {@link RunPlan}. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    RunPlan plan = RunPlan.read(Path.of(arguments[0]));
    ResultPrinter printer = new ResultPrinter(plan, Tally.read(plan));
    try {
      Staging.copyAll(plan);
      plan.properties().forEach(System::setProperty);
      TestSelection selection = new TestSelection(plan.tests());
      List<String> classes = classes(plan, selection);
      if (plan.onlyOneClass() && classes.size() > 1) {
        printer.giveUp("the build has its own way to run several classes");
      }
      new BuildFolderUse(plan).firstAmong(classes).ifPresent(printer::giveUp);
      if (plan.onlyJUnit4()) {
        checkPublic(classes, printer);
      }
      if (!classes.isEmpty()) {
        LauncherFactory.create().execute(request(plan, selection, classes), printer);
      }
    } catch (IOException failure) {
      printer.giveUp(String.valueOf(failure.getMessage()));
    } catch (ClassNotFoundException | RuntimeException | Error failure) {
      printer.giveUp("JUnit stopped with " + failure.toString().lines().findFirst().orElse(""));
    }
    printer.finish();
  }

  /**
   * The paths of the chosen classes. Builds run them in the order in which the file system lists
   * them, so the real build's folder gives the order for those that it has.
   */
  private static List<String> classes(RunPlan plan, TestSelection selection) {
    Set<String> compiled = new LinkedHashSet<>();
    list(new File(plan.classFolders().get(0)), "", compiled);
    TestSelection filter = new TestSelection(plan.filter());
    compiled.removeIf(path -> !selection.mayChoose(path) || !filter.mayChoose(path));
    Set<String> ordered = new LinkedHashSet<>();
    if (compiled.size() > 1) {
      list(new File(plan.builtTests()), "", ordered);
      ordered.retainAll(compiled);
    }
    ordered.addAll(compiled);
    return new ArrayList<>(ordered);
  }

  private static void list(File folder, String prefix, Set<String> paths) {
    String[] names = folder.list();
    for (String name : names == null ? new String[0] : names) {
      if (name.contains("-")) {
        continue; // Such as META-INF and module-info.class, which hold no test.
      }
      if (name.endsWith(".class")) {
        paths.add(prefix + name.substring(0, name.length() - ".class".length()));
      } else {
        list(new File(folder, name), prefix + name + "/", paths);
      }
    }
  }

  /** JUnit 4 fails a test class that is not public, but the Platform's engine passes it over. */
  private static void checkPublic(List<String> classes, ResultPrinter printer)
      throws ClassNotFoundException {
    for (String path : classes) {
      Class<?> type = Class.forName(path.replace('/', '.'), false, TestJvm.class.getClassLoader());
      if ((type.getModifiers() & (Modifier.PUBLIC | Modifier.ABSTRACT)) == 0
          && List.of(type.getMethods()).stream()
              .flatMap(method -> List.of(method.getAnnotations()).stream())
              .anyMatch(mark -> mark.annotationType().getName().equals("org.junit.Test"))) {
        printer.giveUp(type.getSimpleName() + " is not public");
      }
    }
  }

  private static LauncherDiscoveryRequest request(
      RunPlan plan, TestSelection selection, List<String> classes) {
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
    classes.forEach(
        path -> request.selectors(DiscoverySelectors.selectClass(path.replace('/', '.'))));
    request.filters(
        (PostDiscoveryFilter) test -> FilterResult.includedIf(chooses(selection, test)));
    if (!plan.includedTags().isEmpty()) {
      request.filters(TagFilter.includeTags(plan.includedTags()));
    }
    if (!plan.excludedTags().isEmpty()) {
      request.filters(TagFilter.excludeTags(plan.excludedTags()));
    }
    if (plan.onlyJUnit4()) {
      request.filters(EngineFilter.includeEngines("junit-vintage"));
    }
    return request.build();
  }

  /** The members of a suite are chosen with it, whatever their names. */
  private static boolean chooses(TestSelection selection, TestDescriptor test) {
    if (!selection.looksInside() || !(test.getSource().orElse(null) instanceof MethodSource at)) {
      return true;
    }
    return selection.chooses(
        at.getClassName().replace('.', '/'),
        List.of(at.getMethodName(), test.getLegacyReportingName()));
  }
}
