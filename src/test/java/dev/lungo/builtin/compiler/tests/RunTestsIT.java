package dev.lungo.builtin.compiler.tests;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import dev.lungo.testing.Machine;
import dev.lungo.testing.OwnPom;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code run_tests} in the sandbox, on builds of two modules that real Maven and Gradle describe.
 */
@Tag("peers")
@EnabledOnOs(OS.LINUX)
class RunTestsIT {
  private static final String SHOP = "core/src/main/java/shop/Shop.java";

  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    Shells.requireSandbox();
    project = new Project(folder);
    project.environment.put("LUNGO_HOME", folder.resolve("lungo").toString());
    project.write(SHOP, "package shop; public class Shop { public static final int TOTAL = 41; }");
    project.write("core/src/main/resources/name.txt", "shop");
    project.write(
        "app/src/test/java/till/ShopTest.java",
        """
        package till;
        import shop.Shop;
        import static org.junit.jupiter.api.Assertions.*;
        import org.junit.jupiter.api.*;
        class ShopTest {
          @Test void total() { assertEquals(42, Shop.TOTAL); }
          @Test @Tag("slow") void slow() { fail(); }
          @Test void settings() {
            assertEquals("a-b", System.getProperty("property") + System.getenv("VARIABLE") + System.getProperty("argument"));
            assertNotNull(Shop.class.getResource("/name.txt"));
            assertEquals("app", new java.io.File("").getAbsoluteFile().getName());
          }
        }
        """);
  }

  /** The plugins and JUnit are those that lungo's own build has put in the real repository. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void maven(boolean asJavaModules) throws Exception {
    Machine.require("mvn");
    if (asJavaModules) {
      project.write("core/src/main/java/module-info.java", "open module core { exports shop; }");
      project.write("app/src/main/java/module-info.java", "module app { requires core; }");
      project.write("app/src/main/java/till/Till.java", "package till; class Till {}");
    }
    String coordinates = "<groupId>shop</groupId><artifactId>%s</artifactId><version>1</version>";
    String start = "<project><modelVersion>4.0.0</modelVersion>";
    String module = start + "<parent>" + coordinates.formatted("all") + "</parent>";
    project.write(
        "pom.xml",
        """
        %s%s<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          <dependencies><dependency><groupId>org.junit.jupiter</groupId>%s<scope>test</scope></dependency></dependencies>
          <build><plugins><plugin>%s</plugin><plugin>%s</plugin><plugin>%s<configuration>
            <argLine>-Dargument=b</argLine><excludedGroups>slow</excludedGroups>
            <systemPropertyVariables><property>a</property></systemPropertyVariables>
            <environmentVariables><VARIABLE>-</VARIABLE></environmentVariables>
          </configuration></plugin></plugins></build>
        </project>
        """
            .formatted(
                start,
                coordinates.formatted("all"),
                OwnPom.versionOf("junit-bom").replace("bom", "jupiter"),
                OwnPom.versionOf("maven-resources-plugin"),
                OwnPom.versionOf("maven-compiler-plugin"),
                OwnPom.versionOf("maven-surefire-plugin")));
    project.write("core/pom.xml", module + "<artifactId>core</artifactId></project>");
    project.write(
        "app/pom.xml",
        "%s<artifactId>app</artifactId><dependencies><dependency>%s</dependency></dependencies></project>"
            .formatted(module, coordinates.formatted("core")));
    project.write(".mvn/maven.config", "-o\n");
    project.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    reproduceAndFix("target");
  }

  /** The last call sets a variable, so the real build runs the same assertions. */
  @Test
  void aJavaModuleWithFilteredResourcesRunsAsInMaven() throws Exception {
    Machine.require("mvn");
    project.write(
        "pom.xml",
        """
        <project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>tax</artifactId><version>1.5</version>
          <properties><maven.compiler.release>17</maven.compiler.release><rate>19</rate></properties>
          <dependencies><dependency><groupId>org.junit.jupiter</groupId>%s<scope>test</scope></dependency></dependencies>
          <build>
            <resources><resource><directory>src/main/resources</directory><filtering>true</filtering></resource></resources>
            <plugins><plugin>%s</plugin><plugin>%s</plugin><plugin>%s<configuration>
              <systemPropertyVariables><about>target/classes/about.txt</about></systemPropertyVariables>
            </configuration></plugin></plugins>
          </build>
        </project>
        """
            .formatted(
                OwnPom.versionOf("junit-bom").replace("bom", "jupiter"),
                OwnPom.versionOf("maven-resources-plugin"),
                OwnPom.versionOf("maven-compiler-plugin"),
                OwnPom.versionOf("maven-surefire-plugin")));
    project.write(".mvn/maven.config", "-o\n");
    project.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
    project.write("src/main/java/module-info.java", "module tax {}");
    project.write("src/main/java/rate/Rate.java", "package rate; public class Rate {}");
    project.write("src/main/resources/about.txt", "${project.version} @rate@");
    project.write(
        "src/test/java/tax/TaxTest.java",
        """
        package tax;
        import static org.junit.jupiter.api.Assertions.*;
        import java.nio.file.*;
        import org.junit.jupiter.api.Test;
        class TaxTest {
          @Test void isInTheModule() { assertEquals("tax", getClass().getModule().getName()); }
          @Test void isFiltered() throws Exception {
            assertEquals("1.5 19", Files.readString(Path.of(System.getProperty("about")))); }
          @Test void isOpen() { assertTrue(getClass().getModule().isOpen("rate", Test.class.getModule())); }
        }
        """);
    ScriptedModel model =
        new ScriptedModel(
            tests("TaxTest"), call("run_command", "command", "export A=1"), tests("TaxTest"));
    try (Agent agent = project.agent(model).mode(Mode.AUTO).build()) {
      agent.run("Test it.");
    }

    String failure =
        "FAILED TaxTest#isOpen: expected: <true> but was: <false>\n  at TaxTest.isOpen(";
    assertThat(model.toolResults().get(0))
        .startsWith(failure)
        .contains("Tests run: 3, Failures: 1,");
    assertThat(model.lastToolResult())
        .contains("The real build runs", failure, "[2 passed, 1 failed")
        .containsOnlyOnce("expected: <true>")
        .doesNotContain("[ERROR]");
  }

  /** {@code .ci/peers/surefire} has downloaded these versions. */
  @Test
  void anOldSurefireRunsJUnitWithItsOwnLauncher() throws Exception {
    Machine.require("mvn");
    project.write(
        "pom.xml",
        """
        <project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>old</artifactId><version>1</version>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.9.3</version></dependency></dependencies>
          <build><plugins><plugin>%s</plugin><plugin>%s</plugin>
            <plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.2</version></plugin></plugins></build>
        </project>
        """
            .formatted(
                OwnPom.versionOf("maven-resources-plugin"),
                OwnPom.versionOf("maven-compiler-plugin")));
    project.write(
        "src/test/java/OldTest.java",
        """
        class OldTest { @org.junit.jupiter.api.Test void launcher() throws Exception {
          org.junit.jupiter.api.Assertions.fail(
              Class.forName("org.junit.platform.launcher.Launcher").getPackage().getImplementationVersion()); } }
        """);

    assertThat(project.play(tests("OldTest")).lastToolResult())
        .startsWith("FAILED OldTest#launcher: 1.3.1\n");
  }

  @Test
  void gradle() throws Exception {
    project.environment.merge(
        "PATH", Machine.peer("gradle") + "/bin:", (old, first) -> first + old);
    project.environment.put("GRADLE_USER_HOME", project.home + "/.gradle");
    project.write("settings.gradle", "include 'core', 'app'");
    project.write("gradle.properties", "org.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1\n");
    project.write("core/build.gradle", "plugins { id 'java-library' }");
    project.write(
        "app/build.gradle",
        """
        plugins { id 'java' }
        dependencies { implementation project(':core'); testImplementation fileTree('../libs') }
        test {
          useJUnitPlatform { excludeTags 'slow' }
          jvmArgs '-Dargument=b'; systemProperty 'property', 'a'; environment 'VARIABLE', '-'
        }
        """);
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      String name = new File(entry).getName();
      if (name.matches("(junit-(jupiter|platform-(launcher|engine|commons))|opentest4j).*")) {
        project.write("libs/" + name, Files.readAllBytes(Path.of(entry)));
      }
    }
    reproduceAndFix("build");
  }

  private void reproduceAndFix(String buildFolder) throws Exception {
    String failure = "FAILED ShopTest#total: expected: <42> but was: <41>\n  at ShopTest.total(";
    project.write(
        "app/src/test/java/till/FolderTest.java",
        """
        package till;
        class FolderTest { @org.junit.jupiter.api.Test void isBuilt() {
          org.junit.jupiter.api.Assertions.assertTrue(new java.io.File("../core/%s/classes").exists()); } }
        """
            .formatted(buildFolder));
    String before = project.sh("find . | sort");
    ScriptedModel model =
        new ScriptedModel(
            tests("ShopTest"),
            request -> {
              assertThat(project.sh("find . | sort")).isEqualTo(before);
              return tests("").reply(request);
            },
            call("run_command", "command", "sed -i s/41/oops/ " + SHOP),
            tests("ShopTest#total"),
            call("run_command", "command", "sed -i s/oops/42/ " + SHOP),
            tests("ShopTest"));
    try (Agent agent = project.agent(model).mode(Mode.AUTO).build()) {
      agent.run("Fix it.");
    }

    List<String> results = model.toolResults();
    assertThat(results.get(0))
        .startsWith(failure)
        .contains("Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[exit 1]");
    assertThat(results.get(1))
        .contains("The real build runs, because FolderTest", failure, "[2 passed, 1 failed");
    assertThat(results.get(3)).startsWith(SHOP + ":1: cannot find symbol").contains("[exit 1]");
    assertThat(results.get(5)).startsWith("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n");
    Receipt receipt = project.events(AgentEvent.TurnEnded.class).get(0).receipt();
    assertThat(receipt.lastCheck())
        .extracting(Receipt.Check::command, Receipt.Check::passed, Receipt.Check::tests)
        .containsExactly("run_tests ShopTest", true, new TestCounts(2, 0, 0));
  }

  private static ScriptedModel.Step tests(String names) {
    return call("run_tests", "tests", names, "timeout", 1000);
  }
}
