package dev.lungo.builtin.compiler.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.builtin.compiler.build.BuildModule;
import dev.lungo.builtin.compiler.build.CompilerOptions;
import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.build.PathFilter;
import dev.lungo.builtin.compiler.build.ResourceSet;
import dev.lungo.builtin.compiler.build.SourceSet;
import dev.lungo.builtin.compiler.build.TestRunner;
import dev.lungo.builtin.compiler.build.TestRunner.Framework;
import dev.lungo.builtin.compiler.build.TestRunner.Limit;
import dev.lungo.builtin.compiler.tests.runner.TestSelection;
import dev.lungo.builtin.shell.HelperFolder;
import dev.lungo.testing.Project;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs real test JVMs for a build that is described by hand, and whose command only says "real".
 */
class DirectRunTest {
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  private static final String JUPITER_TESTS =
      """
      package shop;
      import static org.junit.jupiter.api.Assertions.*;
      import java.nio.file.*;
      import org.junit.jupiter.api.*;
      class Cart { static int total(int count) { return 6 / count; } }
      class CartTest {
        @Test void passes() { System.out.print("no line end"); System.out.close(); }
        @Test void differs() { assertEquals(2, Cart.total(2)); }
        @Test void throwsUp() { Cart.total(0); }
        @Test @Disabled void disabled() {}
        @Test @Tag("slow") void slow() { fail(); }
        @Nested class Empty { @Test void passes() {} }
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.ValueSource(ints = {1, 7})
        void each(int n) { assertTrue(n < 5); }
      }
      class SettingsTest {
        @Test void areTheBuilds() throws Exception {
          assertEquals("a \\"b\\" \\\\", System.getProperty("argument"));
          assertEquals("x y", System.getProperty("property"));
          assertEquals("it's", System.getenv("VARIABLE"));
          assertTrue(Files.exists(Path.of("pom.xml")));
          assertNull(getClass().getResource("/left-out.txt"));
          Path resource = Path.of(getClass().getResource("/data.txt").toURI());
          assertEquals("clean", Files.readString(resource));
          assertTrue(Files.exists(resource.resolveSibling("shop/SettingsTest.class")));
          Files.writeString(resource, "dirty");
          new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start();
        }
      }
      class LongTest { @Test void text() {
        assertEquals("x".repeat(9000) + "one" + "y".repeat(9000), "x".repeat(9000) + "two" + "y".repeat(9000)); } }
      class SetUpTest { @BeforeAll static void up() { throw new IllegalStateException("no db"); }
        @Test void a() {} @Test void b() {} }
      @Disabled class OffTest { @Test void a() {} @Test void b() {} }
      class ExitTest { @Test void exits() { System.exit(0); } }
      class HaltTest { @Test void halts() { Runtime.getRuntime().halt(0); } }
      class Places { static Path classes() { return Path.of("target/classes"); } }
      class FolderTest { @Test void reads() { Places.classes(); } }
      class HiddenFolderTest { @Test void reads() throws Exception {
        Files.readString(Path.of("TARGET".toLowerCase(), "x")); } }
      class AssumeTest { @BeforeAll static void up() { Assumptions.abort("no db"); } @Test void a() {} }
      class ClosedTest { @Test void a() throws Exception { String.class.getDeclaredField("value").setAccessible(true); } }
      class MissingTest { @Test void a() throws Exception { Class.forName("shop.Generated"); } }
      class CauseTest { @Test void a() { throw new RuntimeException("outer", new Error("inner")); } }
      class LogTest { @Test void a() { fail(";"); } @AfterAll static void log() { System.out.println("log"); } }
      class ScratchTest { @Test void a() { Path.of("target/out.txt"); } }
      class UnprintableTest { @Test void passes() {} @Test void a() {
        throw new RuntimeException() { public String getMessage() { return toString(); } }; } }
      class StoppedOnceTest { @Test void a() throws Exception { if (Files.deleteIfExists(Path.of("stop"))) {
        new ProcessBuilder("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
        new java.util.concurrent.CountDownLatch(1).await(); } } }
      class ByNameCheck { @Test void a() {} }
      class HiddenTest { @org.junit.Test public void a() {} }
      """;

  private static final String JUNIT_4_TESTS =
      """
      package shop;
      import org.junit.*;
      import org.junit.runners.Parameterized;
      @org.junit.runner.RunWith(Parameterized.class)
      public class OldTest {
        @Parameterized.Parameters public static Object[] data() { return new Object[] {1, 2}; }
        @Parameterized.Parameter public int n;
        @Test public void one() { Assert.assertEquals(1, n); }
        @Test @Ignore public void later() {}
      }
      """;

  private static Project project;
  private static HelperFolder home;
  private static Path classes;

  private record Result(int status, String text) {}

  @BeforeAll
  static void compile(@TempDir Path temporary) throws Exception {
    project = new Project(temporary.resolve("a b"));
    project.write("pom.xml", "");
    project.write("src/test/resources/data.txt", "clean");
    project.write("src/test/resources/left-out.txt", "");
    classes = Files.createDirectory(project.home.resolve("classes"));
    home =
        new HelperFolder(
            Files.createDirectory(project.home.resolve("in")),
            Files.createDirectory(project.home.resolve("out")));
    RunnerFiles.copyRunner(home.input().resolve("runner"));
    String[] arguments = {
      "-proc:none",
      "-d",
      classes.toString(),
      "-cp",
      System.getProperty("java.class.path"),
      project.write("src/test/java/shop/All.java", JUPITER_TESTS).toString(),
      project.write("src/test/java/shop/OldTest.java", JUNIT_4_TESTS).toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }

  @Test
  void theFailuresAndCountsOfAllModulesComeLast() throws Exception {
    Result result = runInModules(2, "LogTest,ByNameCheck", Framework.JUNIT_PLATFORM, List.of());

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.text())
        .startsWith("log\nlog\nFAILED LogTest#a: ")
        .endsWith("in the same way\nTests run: 4, Failures: 2, Errors: 0, Skipped: 0\n");
  }

  @Test
  void aLaterModuleCannotTurnAStoppedRunIntoAPass() throws Exception {
    project.write("stop", "");
    Result result = runInModules(2, "StoppedOnceTest", Framework.JUNIT_PLATFORM, List.of());

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.text())
        .endsWith("the JVM was stopped\nTests run: 1, Failures: 0, Errors: 1, Skipped: 0\n");
  }

  @Test
  void givesEachFailuresValuesAndOwnFrames() throws Exception {
    Result result = run("CartTest");
    assertThat(result.status).isEqualTo(1);
    assertThat(result.text)
        .contains(
            "FAILED CartTest#differs: expected: <2> but was: <3>\n  at CartTest.differs(All.java:8)\n",
            "FAILED CartTest#throwsUp: ArithmeticException: / by zero\n  at Cart.total(All.java:5)\n",
            "FAILED CartTest#each [2] 7: expected: <true>",
            "no line end\n")
        .doesNotContain("org.junit", "java.base")
        .endsWith("\nTests run: 7, Failures: 2, Errors: 1, Skipped: 1\n");
  }

  @Test
  void usesTheBuildsSettingsAndLeavesNothingForTheNextRun() throws Exception {
    for (int twice = 0; twice < 2; twice++) {
      assertThat(run("SettingsTest"))
          .isEqualTo(new Result(0, "Tests run: 1, Failures: 0, Errors: 0, Skipped: 0\n"));
    }
    assertThat(project.read("src/test/resources/data.txt")).isEqualTo("clean");
    assertThat(home.output()).isEmptyDirectory();
    assertThat(project.root.resolve("target")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          CartTest#passes,*$Empty ; 0 ; Tests run: 2, Failures: 0
          '' ; 0 ; Tests run: 2, Failures: 0, Errors: 0, Skipped: 2
          ByNameCheck ; 0 ; Tests run: 1, Failures: 0
          CartTest#slow ; 1 ; No test matches CartTest#slow among those whose tags
          SetUpTest ; 1 ; FAILED SetUpTest: IllegalStateException: no db
          AssumeTest ; 0 ; Skipped AssumeTest: no db
          MissingTest ; 7 ; misses a class
          ClosedTest ; 7 ; needs a package that the build may open
          CauseTest ; 1 ; Caused by: Error: inner
          UnprintableTest ; 1 ; FAILED UnprintableTest#a: shop.UnprintableTest$1
          LongTest ; 1 ; xxxtwoyyy
          ExitTest ; 1 ; FAILED ExitTest#exits, and no later test ran: System.exit was called
          HaltTest ; 7 ; JVM ended with status 0.]
          FolderTest ; 7 ; Places seems to use the build's own files
          HiddenFolderTest ; 7 ; The real build runs
          """)
  void endsWithTheRightVerdictOrAsksTheRealBuild(String tests, int status, String text)
      throws Exception {
    Result result = run(tests);
    assertThat(result.text).contains(text).hasSizeLessThan(1500);
    assertThat(result.status).isEqualTo(status);
    assertThat(result.text.endsWith("\nreal\n")).isEqualTo(status == 7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          OldTest ; 1 ; FAILED OldTest#one [1]: expected:<1> but was:<2>
          OldTest#one[0] ; 0 ; Tests run: 1, Failures: 0
          HiddenTest ; 7 ; HiddenTest is not public
          CartTest ; 1 ; No test matches
          """)
  void runsJUnit4WithTheEngineThatLungoShips(String tests, int status, String text)
      throws Exception {
    Result result = run(tests, Framework.JUNIT_4, List.of());
    assertThat(result.text).contains(text);
    assertThat(result.status).isEqualTo(status);
  }

  @Test
  void givesFailuresAfterAllThatTheTestsPrint() throws Exception {
    assertThat(run("LogTest").text).startsWith("log\nFAILED LogTest#a: ;\n");
  }

  @Test
  void letsATestKeepItsOwnFilesInABuildFolderThatExists() throws Exception {
    assertThat(run("ScratchTest").status).isEqualTo(7);
    Path folder = Files.createDirectory(project.root.resolve("target"));
    try {
      assertThat(run("ScratchTest").status).isZero();
      assertThat(run("FolderTest").status).isEqualTo(7);
    } finally {
      Files.delete(folder);
    }
  }

  /** Only the value of "known" is known. */
  @ParameterizedTest
  @CsvSource({
    "a@b.example ${other}, @, 0",
    "${other}, ${, 7",
    "${known} ${known}, ${, 0",
    "@known@ ${other}, @, 0",
    "a@b.example @known@, @, 7"
  })
  void leavesUncertainPlaceholdersToTheRealBuild(String text, String start, int status)
      throws Exception {
    Path file = project.write("src/test/resources/app.properties", text);
    Result result = run("OffTest", Framework.JUNIT_PLATFORM, List.of(start));
    Files.delete(file);
    assertThat(result.status).isEqualTo(status);
    assertThat(result.text.contains("placeholders in app.properties")).isEqualTo(status == 7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "ONE_CLASS; SetUpTest; 1",
        "ONE_CLASS; OffTest,ByNameCheck; 7",
        "NO_FAILURE; OffTest,ByNameCheck; 0",
        "NO_FAILURE; SetUpTest; 7"
      })
  void runsDirectlyOnlyWithinTheBuildsLimits(Limit limit, String tests, int status)
      throws Exception {
    assertThat(run(tests, Framework.JUNIT_PLATFORM, List.of(), limit).status).isEqualTo(status);
  }

  private static Result run(String tests) throws Exception {
    return run(tests, Framework.JUNIT_PLATFORM, List.of());
  }

  private static Result run(
      String tests, Framework framework, List<String> placeholders, Limit... limits)
      throws Exception {
    return runInModules(1, tests, framework, placeholders, limits);
  }

  /** Each module has the same tests. */
  private static Result runInModules(
      int count, String tests, Framework framework, List<String> placeholders, Limit... limits)
      throws Exception {
    Path root = project.root;
    PathFilter copied = new PathFilter(List.of("*.txt", "**/*.properties"), List.of("left-*"));
    SourceSet main = sources("main", "classes", List.of());
    SourceSet test =
        sources(
            "test",
            "test-classes",
            List.of(
                new ResourceSet(
                    root.resolve("src/test/resources"),
                    copied,
                    "",
                    placeholders,
                    Map.of("known", "1"))));
    List<Path> classPath = new ArrayList<>(List.of(test.output(), main.output()));
    String jars =
        framework == Framework.JUNIT_4
            ? "(junit-4|hamcrest|junit-jupiter-(api|params)).*"
            : "(junit-(4|jupiter|platform-(launcher|engine|commons))|opentest4j).*";
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(jar -> jar.getFileName().toString().matches(jars))
        .forEach(classPath::add);
    TestRunner runner =
        new TestRunner(
            framework,
            JDK,
            classPath,
            List.of(),
            List.of(),
            List.of("-XX:TieredStopAtLevel=1", "-Dargument=a \"b\" \\"),
            Map.of("property", "x y"),
            Map.of("VARIABLE", "it's"),
            root,
            new PathFilter(List.of("**/O*Test.class"), List.of("**/Old*")),
            List.of(),
            List.of("slow"),
            List.of(),
            Set.of(limits));
    List<BuildModule> modules =
        Stream.of(root, root.resolve("second"))
            .limit(count)
            .map(folder -> new BuildModule(folder, main, test, runner))
            .toList();
    JvmBuild build = new JvmBuild(JvmBuild.Kind.MAVEN, root, "mvn", modules, "");
    RealBuild real = new RealBuild(root, true, Map.of(), "echo real; (exit 7)");
    TestedModules tested = TestedModules.of(build, root, new TestSelection(tests));
    assertThat(tested.obstacle(real)).isEmpty();
    Path empty = Files.createDirectories(project.home.resolve("empty"));
    String script =
        new DirectRun(tested, real, tests, home, home.input().resolve("runner"))
            .script(Map.of(main.output(), empty, test.output(), classes));
    Process shell =
        new ProcessBuilder("sh", "-c", script)
            .directory(root.toFile())
            .redirectErrorStream(true)
            .start();
    String text = new String(shell.getInputStream().readAllBytes(), UTF_8);
    return new Result(shell.waitFor(), text);
  }

  private static SourceSet sources(String name, String output, List<ResourceSet> resources) {
    return new SourceSet(
        List.of(project.root.resolve("src/" + name + "/java")),
        PathFilter.ALL,
        List.of(),
        project.root.resolve("target/" + output),
        List.of(),
        List.of(),
        "",
        new CompilerOptions(JDK, 17, 17, "UTF-8", List.of(), List.of()),
        resources,
        true,
        List.of());
  }
}
