package dev.lungo.builtin.compiler.javac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.builtin.compiler.build.JvmBuild;
import dev.lungo.builtin.compiler.errors.SourceChange;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceCheckTest {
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

  /** Each row has a class, the text to replace in it, the new text, and a caller that breaks. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class A { int x() { return 1; } }   | x()      | y()                 | int t(A a) { return a.x(); }
          class A { int x() { return 1; } }   | x()      | x(int i)            | int t() { return Hub.a().x(); }
          class A { int x() { return 1; } }   | x()      | x() throws Exception | int t(A a) { return a.x(); }
          class A { int x = 1; }              | int      | private int         | int t(A a) { return a.x; }
          class A { }                         | {        | { A(int i) {}       | Object t = new A();
          class A { }                         | class    | final class         | class B extends A {}
          interface A { }                     | {        | { void x();         | class B implements A {}
          interface A { void x(); }           | x()      | x(int i)            | void t() { Hub.take(() -> {}); }
          enum A { ONE }                      | ONE      | ONE, TWO            | int t(A a) { return switch (a) { case ONE -> 1; }; }
          record A(int x) {}                  | x        | y                   | int t(A a) { return a.x(); }
          record A(int x) {}                  | x        | y                   | int t() { return Hub.a().x(); }
          class A { static class In {} }      | In       | Out                 | A.In t;
          import java.util.Date; class A { void x(Date d) {} } | util | sql    | void t(A a) { a.x(new java.util.Date()); }
          """)
  void findsACallerThatAChangeBreaks(String text, String from, String to, String caller)
      throws Exception {
    build.write("main/A.java", text);
    build.write(
        "main/Hub.java", "class Hub { static A a() { return null; } static void take(A a) {} }");
    build.write("test/T.java", "class T { " + caller + " }");

    SourceChange change = build.edit("main/A.java", from, to);

    assertThat(build.errorsAfter(change)).singleElement().asString().startsWith("T.java");
    assertThat(build.errorsBefore(change, "test/T.java")).isEmpty();
  }

  @Test
  void findsTheCallersOfADeletedFile() throws Exception {
    build.write("main/p/A.java", "package p; class A {}");
    build.write("main/p/B.java", "package p; class B { A a; }");
    SourceChange change = build.delete("main/p/A.java");

    assertThat(build.errorsAfter(change)).containsExactly("B.java: cannot find symbol");
    assertThat(build.errorsBefore(change, "main/p/B.java")).isEmpty();
  }

  @Test
  void seesClassesWhereverTheirFilesAreAndIgnoresErrorsInThem() throws Exception {
    build.write(
        "main/elsewhere/B.java",
        "package p; class B { int b() { return wrong; } } class Second {}");
    build.write("main/p/A.java", "package p; class A { int a() { return 1; } }");

    assertThat(
            build.errorsAfter(
                build.edit("main/p/A.java", "1", "new Second().hashCode() + new B().b()")))
        .isEmpty();
  }

  @Test
  void saysNothingWhileAFileThatItNeedsCannotBeParsed() throws Exception {
    build.write("main/B.java", "class B { void x() { } } int b() { return 1; } }");
    build.write("main/A.java", "class A { int a() { return 1; } }");

    assertThat(build.errorsAfter(build.edit("main/A.java", "1", "new B().b()"))).isEmpty();
  }

  @Test
  void keepsTheErrorsThatJavacFoundBeforeItCrashed() throws Exception {
    build.write(
        "main/N.java",
        "import java.lang.annotation.*; @Target(ElementType.TYPE_USE) @interface N {}");
    build.write("main/A.java", "class A { Object a() { return 1; } }");

    assertThat(build.errorsAfter(build.edit("main/A.java", "1", "lib.<@N String>of()")))
        .containsExactly("A.java: cannot find symbol");
  }

  @Test
  void usesTheBuildsReleaseAndFlags() throws Exception {
    build.flags.set(1, "11");
    build.flags.addAll(List.of("-Xlint:rawtypes", "-Werror"));
    build.write("main/A.java", "class A { Object a() { return 1; } }");

    assertThat(build.errorsAfter(build.edit("main/A.java", "1", "\"\".formatted()")))
        .containsExactly("A.java: cannot find symbol");
    assertThat(
            build.errorsAfter(
                build.edit(
                    "main/A.java", "return \"\".formatted()", "java.util.List a = null; return a")))
        .containsExactly("A.java: warning, with -Werror: found raw type: List");
  }

  @Test
  void saysWhichJdkABuildForANewerReleaseNeeds() throws Exception {
    build.release = 999;
    build.write("main/A.java", "class A { int a = 1; }");

    assertThatThrownBy(() -> build.errorsAfter(build.edit("main/A.java", "1", "2")))
        .hasMessage("the build needs Java 999; set JAVA_HOME to such a JDK");
  }

  @Test
  void keepsToWhatAModuleReads() throws Exception {
    build.write("main/module-info.java", "module m { exports p; }");
    build.write("main/p/B.java", "package p; class B {}");
    build.write("main/p/A.java", "package p; class A { Object a = 1; }");

    assertThat(build.errorsAfter(build.edit("main/p/A.java", "1", "new B()"))).isEmpty();
    assertThat(build.errorsAfter(build.edit("main/p/A.java", "new B()", "java.sql.Types.BIT")))
        .containsExactly("A.java: package java.sql is not visible");
    assertThat(
            build.errorsAfter(
                build.edit("main/module-info.java", "exports", "requires java.sql; exports")))
        .isEmpty();
    assertThat(
            build.errorsAfter(
                build.edit("main/module-info.java", "requires java.sql; exports p", "exports q")))
        .containsExactlyInAnyOrder(
            "A.java: package java.sql is not visible",
            "module-info.java: package is empty or does not exist: q");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | class A { void a() { unknown(); } }
          true  | class A { int a() { return count; } }
          true  | class A { void a(Plain p) { p.unknown(); } }
          true  | class A { void a(Plain p) { p.plain(1); } }
          true  | class A { void a() { int i = ""; } }
          true  | class A { void a() { int i; int i; } }
          false | import lib.Thing; class A { Thing t = new Thing(); }
          false | import static lib.Things.*; class A { void a() { unknown(); } }
          false | class A extends Child { @Override void a() { unknown(); } }
          false | class A { void a(Child c) { c.unknown(); Runnable r = c; } }
          false | class A { void a(Bean b) { b.getName(); new Bean("x"); } }
          false | class A { int a(lib.Colour c) { switch (c) { case red: return 1; default: return 2; } } }
          false | class A { int a(lib.Colour c) { return switch (c) { case red -> 1; case blue -> 2; }; } }
          false | @lib.Mark(size = 1, inner = @lib.Mark(name = "")) class A {}
          false | class A { Object a = new lib.Task() { void run() { inherited(); } }; }
          false | class A { <T extends lib.Thing> void a(T t) { t.x(); } }
          false | class A { void a(Object o) { if (!(o instanceof lib.Thing t)) { return; } t.y(); } }
          false | class A { void a(lib.Thing t) { int i = t.x() + 1; String s = t.x() + 1; long l = t.y() ? 1 : t.z(); } }
          false | class A { void a() { java.util.stream.Stream.of(1).map(i -> lib.Things.of(i)).forEach(u -> u.y()); } }
          false | class A { void a(Child c) { java.util.Optional.of(c).map(d -> d.x()).get().y(); } }
          false | class A { void a(Bean b) { java.util.Optional.of(b).map(Bean::getName).get().length(); } }
          false | class A { void a(Bean b) { java.util.Optional.of(b).map(c -> c.getName()).get().length(); } }
          false | class A { int a(Bean b) { return java.util.Optional.of(b).map(c -> c.getName()).orElse("").length(); } }
          false | class A { void a(Bean b) { java.util.stream.Stream.of(b).flatMap(c -> c.all()).forEach(d -> d.x()); } }
          false | class A { void a(Bean b) { java.util.stream.Stream.of(b).sorted(java.util.Comparator.comparing(c -> c.getName())).forEach(d -> d.getName()); } }
          false | class A { Object a = FromKotlin.INSTANCE, b = lib.Thing.X; }
          false | import lombok.extern.slf4j.Slf4j; @Slf4j class A { Object a = log; }
          """)
  void withAnUnknownClassPathReportsOnlyWhatIsCertain(boolean certain, String text)
      throws Exception {
    build.complete = false;
    build.write("main/Plain.java", "import lib.Thing; class Plain { void plain() {} }");
    build.write("main/Child.java", "class Child extends lib.Parent {}");
    build.write("main/Bean.java", "@lombok.Value class Bean { String name; }");

    var change = new SourceChange(build.write("main/A.java", text), null, text);

    assertThat(build.errorsAfter(change)).hasSize(certain ? 1 : 0);
  }

  @Test
  void withNoBuildFileAndNoLibraryEveryErrorIsCertain() throws Exception {
    build.complete = false;
    build.kind = JvmBuild.Kind.NONE;
    build.write("main/A.java", "import java.util.Map; class A { Map<A, A> a; }");

    assertThat(build.errorsAfter(build.edit("main/A.java", "Map<A, A>", "List<A>"))).hasSize(1);
    assertThat(build.errorsAfter(build.edit("main/A.java", "java.util.Map", "lib.*"))).isEmpty();
  }
}
