package dev.lungo.builtin.compiler.build;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Machine;
import dev.lungo.testing.OwnPom;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real Maven and Gradle describe a build that has never run, and a model then edits and tests its
 * modules {@code core} and {@code app}. Each further module has one thing that cannot be mirrored.
 * Nothing is downloaded: the plugins and JUnit are those of lungo's own build.
 */
@Tag("peers")
@EnabledOnOs(OS.LINUX)
class LearnedBuildsIT {
  private static final String SHOP = "core/src/main/java/shop/Shop.java";
  private static final String TEST = "app/src/test/java/shop/ShopTest.java";
  private static final String COORDINATES =
      "<groupId>shop</groupId><artifactId>%s</artifactId><version>1</version>";

  /** For the name of each module, a part of its obstacle. It is empty if there must be none. */
  private final Map<String, String> expected = new TreeMap<>();

  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    Shells.requireSandbox();
    project = new Project(folder);
    project.settings("{\"compiler\": {\"wait\": \"10m\"}}");
    project.write(
        SHOP,
        """
        package shop;
        public class Shop {
          public static int total() { return 41; }
        }
        """);
    project.write(
        TEST,
        """
        package shop;
        import org.junit.jupiter.api.*;
        class ShopTest {
          @Test void total() { Assertions.assertEquals(Integer.getInteger("total"), Shop.total()); }
        }
        """);
  }

  @Test
  void maven() throws Exception {
    Machine.require("mvn");
    project.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    String onCore = "<dependency>" + COORDINATES.formatted("core") + "</dependency>";
    pom("core", "", "");
    pom("app", "", "<dependencies>" + onCore + "</dependencies>");
    pom("unforked", "forkCount", property("forkCount", "0"));
    pom("skipped", "skipTests", property("skipTests", "true"));
    pom("late", "@{agent}", property("argLine", "@{agent}"));
    pom("lenient", "ignores compile errors", property("maven.compiler.failOnError", "false"));
    pom(
        "missing",
        "is not downloaded",
        "<dependencies>" + onCore.replace("core", "absent") + "</dependencies>");
    pom(
        "unplanned",
        "absent is not downloaded",
        "<build><plugins><plugin>%s<executions><execution><goals><goal>run</goal></goals></execution></executions></plugin></plugins></build>"
            .formatted(COORDINATES.formatted("absent")));
    pom(
        "generating",
        "maven-antrun-plugin:run",
        """
        <build><plugins><plugin>%s<executions><execution>
          <phase>generate-sources</phase><goals><goal>run</goal></goals>
          <configuration><target><touch file="Made.java"/></target></configuration>
        </execution></executions></plugin></plugins></build>
        """
            .formatted(OwnPom.versionOf("maven-antrun-plugin")));
    pom(
        "twice",
        "more than once",
        """
        <build><plugins><plugin>%s<executions><execution>
          <phase>process-sources</phase><id>first</id><goals><goal>compile</goal></goals>
          <configuration><includes><include>**/package-info.java</include></includes></configuration>
        </execution></executions></plugin></plugins></build>
        """
            .formatted(OwnPom.versionOf("maven-compiler-plugin")));
    pom(
        "undeclared",
        "",
        "<build><plugins><plugin>%s<configuration><excludes><exclude>module-info.java</exclude></excludes></configuration></plugin></plugins></build>"
            .formatted(OwnPom.versionOf("maven-compiler-plugin")));
    project.write("undeclared/src/main/java/module-info.java", "module a { requires absent; }");
    project.write(
        "pom.xml",
        """
        <project><modelVersion>4.0.0</modelVersion>%s<packaging>pom</packaging>
          <modules><module>%s</module></modules>%s
          <dependencies><dependency><groupId>org.junit.jupiter</groupId>%s<scope>test</scope></dependency></dependencies>
          <build><plugins><plugin>%s</plugin><plugin>%s</plugin><plugin>%s<configuration>
            <systemPropertyVariables><total>42</total></systemPropertyVariables>
          </configuration></plugin></plugins></build>
        </project>
        """
            .formatted(
                COORDINATES.formatted("all"),
                String.join("</module><module>", expected.keySet()),
                property("maven.compiler.release", "11"),
                OwnPom.versionOf("junit-bom").replace("bom", "jupiter"),
                OwnPom.versionOf("maven-resources-plugin"),
                OwnPom.versionOf("maven-compiler-plugin"),
                OwnPom.versionOf("maven-surefire-plugin")));

    learnThenEditAndTest();
  }

  @Test
  void gradle() throws Exception {
    project.environment.merge(
        "PATH", Machine.peer("gradle") + "/bin:", (old, first) -> first + old);
    project.environment.put("GRADLE_USER_HOME", project.home + "/.gradle");
    script("core", "", "apply plugin: 'java-test-fixtures'; jar.from 'LICENSE'");
    project.write("core/LICENSE", "");
    script(
        "app",
        "",
        """
        dependencies { testImplementation testFixtures(project(':core')) }
        compileJava.options.generatedSourceOutputDirectory = file('build/made')
        sourceSets.main.java.srcDir 'build/made'
        test { systemProperties System.properties; systemProperty 'total', 42; finalizedBy ':work' }
        """);
    script("packed", "", "jar.from 'build.gradle'");
    script("unpacking", ":packed:jar packs", "dependencies { runtimeOnly project(':packed') }");
    script("generating", "runs :work", "compileJava.dependsOn ':work'");
    script("weaving", "runs :work", "compileJava.finalizedBy rootProject.work");
    script("finishing", "runs another task", "compileJava.finalizedBy ':work'");
    script("bundling", "runs :work", "processResources.dependsOn ':work'");
    script("expanding", "filters or moves", "processResources { expand a: 1 }");
    script("choosing", "filters or moves", "sourceSets.main.resources.exclude { it.directory }");
    script("sifting", "chooses the sources", "compileJava.exclude { it.name == 'A.java' }");
    script("preparing", "adds an action", "test.doFirst { systemProperty 'a', 'b' }");
    script("naming", "adds an action", "test.doFirst('named') { systemProperty 'a', 'b' }");
    script("filtering", "has a filter", "test.filter.excludeTestsMatching '*Slow'");
    script(
        "patching",
        "paths of its own",
        "compileTestJava.options.compilerArgs << \"--patch-module=a=${compileJava.destinationDirectory.get()}\"");
    script("missing", "not downloaded", "dependencies { implementation 'shop:absent:1' }");
    script("mixed", "another JVM language", "apply plugin: 'groovy'");
    project.write("mixed/src/main/groovy/A.groovy", "class A {}");
    project.write("settings.gradle", "include '" + String.join("', '", expected.keySet()) + "'");
    project.write(
        "build.gradle",
        """
        tasks.register('work') { doLast {} }
        subprojects {
          apply plugin: 'java-library'
          dependencies { testImplementation fileTree("$rootDir/libs") }
          compileJava.options.release = 11
          test.useJUnitPlatform()
        }
        """);
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String name = new File(entry).getName();
      if (name.matches("(junit-(jupiter|platform-(launcher|engine|commons))|opentest4j).*")) {
        project.write("libs/" + name, Files.readAllBytes(Path.of(entry)));
      }
    }

    learnThenEditAndTest();
  }

  private void learnThenEditAndTest() throws Exception {
    String files = project.sh("find . | sort");
    try (BuildSession session = new BuildSession(project)) {
      JvmBuild build = session.of(SHOP);
      assertThat(build.problem()).isEmpty();
      assertThat(expected).allSatisfy((name, obstacle) -> check(build, name, obstacle));
    }

    ScriptedModel model =
        new ScriptedModel(
            call("read_file", "path", SHOP),
            edit("total()", "sum()"),
            edit("sum()", "total()"),
            edit("41", "java.util.stream.Stream.of(1).toList().size()"),
            edit("java.util.stream.Stream.of(1).toList().size()", "40"),
            call("run_tests", "tests", "ShopTest", "timeout", 1000),
            edit("40", "42"),
            call("run_tests", "tests", "ShopTest", "timeout", 1000),
            ScriptedModel.says("Done."),
            call("run_tests", "tests", "ShopTest", "timeout", 1000));
    try (Agent agent = project.agent(model).mode(Mode.AUTO).build()) {
      agent.run("Fix it.");
      Project.slash(agent, "undo", "");
      agent.run("Test it again.");
    }

    List<String> results = model.toolResults();
    assertThat(results.get(1))
        .as("a caller: %s", project.notices())
        .contains(TEST + ":4", "cannot find symbol");
    assertThat(results.get(3)).as("the release").contains(SHOP + ":3", "cannot find symbol");
    assertThat(List.of(results.get(2), results.get(4), results.get(6)))
        .noneMatch(result -> result.contains("cannot find symbol"));
    assertThat(results.get(5)).startsWith("FAILED ShopTest#total: expected: <42> but was: <40>");
    assertThat(results.get(7)).startsWith("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    assertThat(results.get(8)).as("after an undo").contains("expected: <42> but was: <41>");
    assertThat(project.sh("find . | sort")).isEqualTo(files);
  }

  private void check(JvmBuild build, String name, String obstacle) {
    List<BuildModule> modules =
        build.modules().stream().filter(one -> one.folder().endsWith(name)).toList();
    List<String> found = new ArrayList<>();
    for (BuildModule module : modules) {
      Stream.of(module.main().obstacles(), module.test().obstacles()).forEach(found::addAll);
      found.addAll(module.test().roots().isEmpty() ? List.of() : module.runner().obstacles());
    }
    assertThat(modules).as(name).isNotEmpty();
    if (obstacle.isEmpty()) {
      assertThat(found).as(name).isEmpty();
    } else {
      assertThat(found).as(name).anyMatch(one -> one.contains(obstacle));
    }
    if (name.equals("twice")) {
      Path source = modules.get(0).folder().resolve("src/main/java/A.java");
      assertThat(build.sourceSetOf(source))
          .as("edits are checked")
          .get()
          .matches(SourceSet::complete);
    }
  }

  private void pom(String name, String obstacle, String body) throws IOException {
    expected.put(name, obstacle);
    project.write(
        name + "/pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><parent>%s</parent><artifactId>%s</artifactId>%s</project>"
            .formatted(COORDINATES.formatted("all"), name, body));
  }

  private void script(String name, String obstacle, String body) throws IOException {
    expected.put(name, obstacle);
    project.write(name + "/build.gradle", body);
  }

  private static String property(String name, String value) {
    return "<properties><%s>%s</%s></properties>".formatted(name, value, name);
  }

  private static ScriptedModel.Step edit(String old, String text) {
    return call("edit_file", "path", SHOP, "old_text", old, "new_text", text);
  }
}
