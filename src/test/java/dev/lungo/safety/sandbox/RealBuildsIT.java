package dev.lungo.safety.sandbox;

import static dev.lungo.testing.Shells.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Machine;
import dev.lungo.testing.OwnPom;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.Shells;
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

/**
 * Each real toolchain builds and tests a project in the sandbox, offline and under the default
 * settings. A test fails in plan mode, which leaves no trace, and passes once the bug is fixed. The
 * home folder stays as it was. RealClientsIT covers the downloads.
 */
@Tag("peers")
@EnabledOnOs(OS.LINUX)
class RealBuildsIT {
  private static final String REAL_HOME = System.getProperty("user.home");
  private static final String JAVA = "src/main/java/Shop.java";

  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    Shells.requireSandbox();
    project = new Project(folder);
    project.environment.put("LUNGO_HOME", folder.resolve("lungo").toString());
  }

  /** The plugins and JUnit are those that lungo's own build has put in the real repository. */
  @Test
  void maven() throws Exception {
    Machine.require("mvn");
    writeJava();
    StringBuilder plugins = new StringBuilder();
    for (String name : List.of("resources", "compiler", "surefire")) {
      plugins.append("<plugin>" + OwnPom.versionOf("maven-" + name + "-plugin") + "</plugin>");
    }
    project.write(
        "pom.xml",
        """
        <project>
          <modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          <dependencies><dependency><groupId>org.junit.jupiter</groupId>%s</dependency></dependencies>
          <build><plugins>%s</plugins></build>
        </project>
        """
            .formatted(OwnPom.versionOf("junit-bom").replace("bom", "jupiter"), plugins));
    project.environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");

    assertThat(reproduceAndFix(JAVA, "mvn -o -B test", "but was: <41>")).contains("BUILD SUCCESS");
    assertThat(project.root.resolve("target/surefire-reports/TEST-ShopTest.xml")).exists();
  }

  @Test
  void gradleBesideTheUsersDaemonAndWithAWarmOneOfItsOwn() throws Exception {
    onPath("gradle");
    writeJava();
    project.environment.put("GRADLE_USER_HOME", project.home + "/.gradle");
    project.write("settings.gradle", "");
    project.write("gradle.properties", "org.gradle.jvmargs=-Xmx512m -XX:TieredStopAtLevel=1\n");
    project.write(
        "build.gradle",
        """
        plugins { id 'java' }
        dependencies { testImplementation fileTree('libs') }
        test { useJUnitPlatform() }
        """);
    copyJunit();
    try {
      project.sh("gradle --offline classes");
      String caches = project.sh("find ~/.gradle/caches -type d | sort");

      ScriptedModel model =
          project.play(
              run("gradle --offline test 2>&1"),
              run("sed -i s/41/42/ " + JAVA + " && gradle --offline test 2>&1"));

      assertThat(model.toolResults().get(0)).contains("Starting a Gradle Daemon", "total() FAILED");
      assertThat(model.lastToolResult())
          .contains("BUILD SUCCESSFUL")
          .doesNotContain("Starting a Gradle Daemon");
      assertThat(model.toolResults()).noneMatch(result -> result.contains("[job"));
      assertThat(project.sh("find ~/.gradle/caches -type d | sort")).isEqualTo(caches);
      assertThat(project.sh("gradle --offline classes")).doesNotContain("Starting a Gradle Daemon");
    } finally {
      project.sh("gradle --stop");
    }
  }

  @Test
  void npm() throws Exception {
    Machine.require("npm");
    project.write("package/package.json", "{\"name\": \"lib\", \"version\": \"1.0.0\"}");
    project.write("package/index.js", "module.exports = 6 * 7");
    project.sh("tar czf lib.tgz package; rm -r package");
    project.write(
        "package.json",
        "{\"dependencies\": {\"lib\": \"file:lib.tgz\"}, \"scripts\": {\"test\": \"node --test\"}}");
    project.write("shop.js", "module.exports = 41");
    project.write(
        "shop.test.js",
        "require('node:test')('total', () => require('assert').equal(require('./shop'), require('lib')))");

    assertThat(reproduceAndFix("shop.js", "npm install --offline && npm test", "41 == 42"))
        .doesNotContain("41 == 42");
    assertThat(project.root.resolve("node_modules/lib/index.js")).exists();
  }

  @Test
  void python() throws Exception {
    onPath("python");
    project.write("pyproject.toml", "[project]\nname = 'shop'\nversion = '1'\n");
    project.write("shop.py", "total = 41");
    project.write("test_shop.py", "import shop\ndef test_total(): assert shop.total == 42\n");
    String test =
        "uv venv -q --system-site-packages -p /usr/bin/python3 && uv run --offline python -m pytest";

    assertThat(reproduceAndFix("shop.py", test, "41 == 42")).contains("1 passed");
  }

  @Test
  void go() throws Exception {
    Machine.require("go");
    project.environment.put("GOCACHE", REAL_HOME + "/.cache/go-build");
    project.write("go.mod", "module shop\n");
    project.write("shop.go", "package shop\nconst Total = 41\n");
    project.write(
        "shop_test.go",
        """
        package shop
        import "testing"
        func TestTotal(t *testing.T) { if Total != 42 { t.Fatal("got", Total) } }
        """);

    assertThat(reproduceAndFix("shop.go", "go test", "got 41")).containsPattern("ok\\s+shop");
  }

  @Test
  void rust() throws Exception {
    Machine.require("cargo");
    project.environment.put("RUSTUP_HOME", REAL_HOME + "/.rustup");
    project.write("Cargo.toml", "[package]\nname = 'shop'\nversion = '1.0.0'\nedition = '2021'\n");
    project.write("src/lib.rs", "#[test] fn total() { assert_eq!(41, 6 * 7) }");

    assertThat(reproduceAndFix("src/lib.rs", "cargo test --offline", "assertion"))
        .contains("1 passed");
  }

  /** Returns the output of the test run after the fix. */
  private String reproduceAndFix(String source, String test, String failure) throws Exception {
    String before = project.sh("find . ~ | sort");
    ScriptedModel planner = new ScriptedModel(run(test));
    try (Agent agent = project.agent(planner).mode(Mode.PLAN).build()) {
      agent.run("Plan.");
    }
    assertThat(planner.lastToolResult()).contains(failure);
    assertThat(project.sh("find . ~ | sort")).isEqualTo(before);

    String result = project.play(run("sed -i s/41/42/ " + source), run(test)).lastToolResult();

    assertThat(result).doesNotContainPattern("\\[exit [^0]");
    assertThat(project.home).isEmptyDirectory();
    return result;
  }

  private void writeJava() throws IOException {
    project.write(JAVA, "class Shop { static int total() { return 41; } }");
    project.write(
        "src/test/java/ShopTest.java",
        """
        import org.junit.jupiter.api.*;
        class ShopTest { @Test void total() { Assertions.assertEquals(42, Shop.total()); } }
        """);
  }

  private void copyJunit() throws Exception {
    for (String name :
        List.of(
            "org.junit.jupiter.api.Test",
            "org.junit.jupiter.engine.JupiterTestEngine",
            "org.junit.platform.commons.JUnitException",
            "org.junit.platform.engine.TestEngine",
            "org.junit.platform.launcher.Launcher",
            "org.opentest4j.AssertionFailedError")) {
      Path jar =
          Path.of(Class.forName(name).getProtectionDomain().getCodeSource().getLocation().toURI());
      project.write("libs/" + jar.getFileName(), Files.readAllBytes(jar));
    }
  }

  private void onPath(String peer) {
    project.environment.merge("PATH", Machine.peer(peer) + "/bin:", (old, first) -> first + old);
  }
}
