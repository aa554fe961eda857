package dev.lungo.builtin.compiler.javac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.builtin.compiler.errors.SourceChange;
import dev.lungo.testing.Machine;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncrementalClassesTest {
  private static HelperJvm helper;
  private SampleBuild build;

  @BeforeAll
  static void startHelper(@TempDir Path folder) throws Exception {
    helper = SampleBuild.startHelper(folder);
  }

  @AfterAll
  static void endHelper() {
    helper.close();
  }

  @BeforeEach
  void start(@TempDir Path root) {
    build = new SampleBuild(helper, root);
  }

  @Test
  void anInlinedConstantFollowsThroughOtherConstantsAndSourceSets() throws Exception {
    build.write("main/A.java", "class A { static final String X = \"Aa\"; }");
    build.write("main/B.java", "class B { static final String Y = A.X + 1; }");
    build.write("test/T.java", "class T { static Object run() { return B.Y; } }");
    assertThat(build.run("T")).isEqualTo("Aa1");

    Path file = build.root.resolve("main/A.java");
    FileTime time = Files.getLastModifiedTime(file);
    build.edit("main/A.java", "Aa", "BB");
    Files.setLastModifiedTime(file, time);

    assertThat(build.run("T")).isEqualTo("BB1");
  }

  @Test
  void aChangeInAMethodBodyCompilesOnlyItsFileAndDropsItsOldNestedClasses() throws Exception {
    build.write("main/A.java", "class A { static Object a() { return new Object() {}; } }");
    build.write("test/T.java", "class T { static Object run() { return A.a(); } }");
    build.compile();
    assertThat(build.classFiles("main")).contains("A$1.class");
    Path caller = build.classes("test").resolve("T.class");
    Files.setLastModifiedTime(caller, FileTime.fromMillis(0));

    build.edit("main/A.java", "new Object() {}", "2");

    assertThat(build.run("T")).isEqualTo(2);
    assertThat(build.classFiles("main")).containsExactly("A.class");
    assertThat(Files.getLastModifiedTime(caller).toMillis()).isZero();
  }

  @Test
  void aChangedSupertypeReachesAFileThatDoesNotNameIt() throws Exception {
    build.write("main/A.java", "class A {}");
    build.write("main/B.java", "class B extends A {}");
    build.write("main/C.java", "class C { static B b() { return new B(); } }");
    build.write(
        "test/T.java",
        "class T { static int f(Object o) { return 1; } static int f(Cloneable o) { return 2; } static Object run() { return f(C.b()); } }");
    assertThat(build.run("T")).isEqualTo(1);

    build.edit("main/A.java", "A {", "A implements Cloneable {");

    assertThat(build.run("T")).isEqualTo(2);
  }

  @Test
  void aDeletedSourceBreaksItsCallersUntilItIsBackUnderAnotherName() throws Exception {
    build.write(
        "main/A.java", "class A { static class Inner { static int x = 1; } } class Extra {}");
    build.write("test/T.java", "class T { static Object run() { return A.Inner.x; } }");
    build.compile();

    build.delete("main/A.java");
    assertThat(build.compile()).singleElement().asString().startsWith("T.java");
    assertThat(build.compile()).hasSize(1);
    assertThat(build.classFiles("main")).isEmpty();

    build.write("main/Other.java", "class A { static class Inner { static int x = 2; } }");
    assertThat(build.run("T")).isEqualTo(2);
  }

  @Test
  void aNewClassHidesAnImportedOne() throws Exception {
    build.write("main/p/Keep.java", "package p; class Keep {}");
    build.write(
        "test/p/T.java",
        "package p; import java.util.*; class T { static Object run() { return List.class.getName(); } }");
    assertThat(build.run("p.T")).isEqualTo("java.util.List");

    build.write("main/p/List.java", "package p; class List {}");

    assertThat(build.run("p.T")).isEqualTo("p.List");
  }

  @Test
  void callersAreCompiledAfterAChangeThatFirstFailed() throws Exception {
    build.write("main/A.java", "record A(int a) { static final int X = 1; int b() { return 0; } }");
    build.write("test/T.java", "class T { static Object run() { return A.X; } }");
    build.compile();

    build.edit("main/A.java", "1; int b() { return 0;", "2; int b() { return y;");
    assertThat(build.compile()).containsExactly("A.java: cannot find symbol");
    build.edit("main/A.java", "return y", "return 0");

    assertThat(build.run("T")).isEqualTo(2);
  }

  @Test
  void aSourceThatTheBuildWouldReadDifferentlyIsLeftToTheBuild() throws Exception {
    Path file = build.write("main/A.java", "");
    Files.write(file, "class A {} // Grüße".getBytes(StandardCharsets.ISO_8859_1));
    assertThat(build.compile()).isEmpty();

    build.write("main/A.java", "\uFEFFclass A {}");
    assertThatThrownBy(build::compile).hasMessage("A.java is not plain UTF-8");
  }

  @Test
  void aModuleIsCompiledAsOne() throws Exception {
    build.write("main/module-info.java", "module m { exports p; }");
    build.write(
        "main/p/A.java",
        "package p; public class A { public static Object a() { return new B(); } }");
    build.write("main/p/B.java", "package p; class B {}");
    assertThat(build.compile()).isEmpty();

    build.edit("main/p/A.java", "new B()", "new B() + java.sql.Types.class.getName()");
    assertThat(build.compile()).containsExactly("A.java: package java.sql is not visible");
    build.edit("main/module-info.java", "exports", "requires java.sql; exports");

    assertThat(build.compile()).isEmpty();
    assertThat(build.classFiles("main")).contains("module-info.class");
  }

  @Test
  void whatAProcessorGeneratesFollowsAllTheSources(@TempDir Path other) throws Exception {
    useProcessor(other);
    build.write("main/A.java", "@Deprecated class A { int a() { return 1; } }");
    build.write("main/B.java", "@Deprecated class B {}");
    build.write(
        "test/T.java", "class T { static Object run() { return All.NAMES + new A().a(); } }");
    assertThat(build.run("T")).isEqualTo("[A, B]1");

    build.edit("main/A.java", "1", "2");
    assertThat(build.run("T")).isEqualTo("[A, B]2");
    build.delete("main/B.java");
    assertThat(build.run("T")).isEqualTo("[A]2");

    SourceChange change = build.edit("main/A.java", "@Deprecated", "");
    assertThat(build.errorsAfter(change)).containsExactly("T.java: cannot find symbol");
    assertThat(build.errorsBefore(change, "test/T.java")).isEmpty();
    assertThat(build.compile()).hasSize(1);
  }

  @Test
  void aProcessorThatBeginsToGenerateSeesAllTheSources(@TempDir Path other) throws Exception {
    useProcessor(other);
    build.write("main/A.java", "class A {}");
    build.write("main/B.java", "class B {}");
    build.compile();

    build.edit("main/A.java", "class", "@Deprecated class");
    build.write("test/T.java", "class T { static Object run() { return All.NAMES; } }");

    assertThat(build.run("T")).isEqualTo("[A]");
  }

  @Test
  @Tag("peers")
  void theMembersThatLombokAddsFollowEachEdit() throws Exception {
    Path lombok = Machine.peer("lombok").resolve("lombok.jar");
    build.processorPath.add(lombok);
    build.libraries.add(lombok);
    build.write("main/A.java", "@lombok.Value class A { int size; }");
    build.write("test/T.java", "class T { static Object run() { return new A(1).getSize(); } }");
    assertThat(build.errorsAfter(build.edit("test/T.java", "1", "2"))).isEmpty();

    SourceChange change = build.edit("main/A.java", "size", "count");
    assertThat(build.errorsAfter(change)).containsExactly("T.java: cannot find symbol");
    assertThat(build.errorsBefore(change, "test/T.java")).isEmpty();

    build.edit("test/T.java", "getSize", "getCount");
    assertThat(build.run("T")).isEqualTo(2);
  }

  /** It generates the class {@code All}, with the names of the deprecated classes. */
  private void useProcessor(Path folder) throws Exception {
    SampleBuild processor = new SampleBuild(helper, folder);
    processor.write(
        "main/Lister.java",
        """
        import java.util.*;
        import javax.annotation.processing.*;
        import javax.lang.model.element.*;
        @SupportedAnnotationTypes("java.lang.Deprecated")
        public class Lister extends AbstractProcessor {
          static boolean done; // Real processors keep such state too.
          public boolean process(Set<? extends TypeElement> found, RoundEnvironment round) {
            var names = round.getElementsAnnotatedWith(Deprecated.class).stream().map(Object::toString).sorted().toList();
            if (!names.isEmpty() && !done) {
              done = true;
              try (var out = processingEnv.getFiler().createSourceFile("All").openWriter()) {
                out.write("class All { static final String NAMES = \\"" + names + "\\"; }");
              } catch (java.io.IOException e) { throw new RuntimeException(e); }
            }
            return false;
          }
        }
        """);
    assertThat(processor.compile()).isEmpty();
    processor.write("services/META-INF/services/javax.annotation.processing.Processor", "Lister");
    build.processorPath.addAll(List.of(processor.classes("main"), folder.resolve("services")));
  }
}
