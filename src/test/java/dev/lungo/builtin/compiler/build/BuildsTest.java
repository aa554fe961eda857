package dev.lungo.builtin.compiler.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Which build is asked, and when. The wrapper is a script whose report is the file {@code answer}.
 * That is no input of the build, so a new answer shows only if the build is asked again.
 */
@DisabledOnOs(OS.WINDOWS)
class BuildsTest {
  private Project project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Project(folder);
    write("settings.gradle", "include 'app'");
    write("app/build.gradle", "version = System.getenv('SHOP_VERSION')");
    write(
        "gradlew",
        """
        #!/bin/sh
        for word; do case $word in -Dlungo.report=*) cp answer "${word#*=}" ;; esac; done
        """);
    assertThat(project.root.resolve("gradlew").toFile().setExecutable(true)).isTrue();
    answer("first", false);
  }

  @Test
  void aReportIsKeptBetweenSessionsUntilAnInputChanges() throws IOException {
    assertThat(inNewSession()).isEqualTo("first");
    answer("second", false);
    write("app/src/main/java/A.java", "class A {}");
    project.environment.put("UNRELATED", "1");
    assertThat(inNewSession()).isEqualTo("first");

    project.environment.put("SHOP_VERSION", "2");
    assertThat(inNewSession()).isEqualTo("second");

    answer("third", false);
    write("buildSrc/src/main/java/build/Plugin.java", "");
    assertThat(inNewSession()).isEqualTo("third");
  }

  @Test
  void anEditToAModulesFileIsNoticedAtOnce() throws IOException {
    try (BuildSession session = new BuildSession(project)) {
      JvmBuild first = session.of("app");
      write("app/build.gradle", "// Only a comment.");
      assertThat(session.of("app")).isSameAs(first);

      answer("second", false);
      write("app/build.gradle", "// Another one.");
      assertThat(name(session.of("app"))).isEqualTo("second");
    }
  }

  @Test
  void aBuildThatLackedDownloadsIsAskedAgainAfterItHasRun() throws IOException {
    answer("partial", true);
    try (BuildSession session = new BuildSession(project)) {
      assertThat(name(session.of("app"))).isEqualTo("partial");
      answer("whole", false);
      assertThat(name(session.of("app"))).isEqualTo("partial");

      assertThat(session.run("./gradlew test").exitCode()).isZero();
      assertThat(name(session.of("app"))).isEqualTo("whole");
    }
  }

  @Test
  void aPartialReportServesTheNextSessionWhileABetterOneIsLearned() throws Exception {
    answer("partial", true);
    assertThat(inNewSession()).isEqualTo("partial");
    answer("whole", false);
    try (BuildSession session = new BuildSession(project)) {
      assertThat(name(session.of("app"))).isEqualTo("partial");
      Project.await("the better report", () -> name(session.of("app")).equals("whole"));
    }
  }

  @Test
  void aBrokenBuildGivesItsReasonAndIsAskedAgainOnceAModuleIsMended() throws IOException {
    write("answer", "{\"problem\": \"no such plugin\"}");
    try (BuildSession session = new BuildSession(project)) {
      assertThat(session.of("app").problem())
          .isEqualTo("./gradlew could not describe the build offline: no such plugin");

      answer("mended", false);
      write("app/build.gradle", "");
      assertThat(name(session.of("app"))).isEqualTo("mended");
    }
  }

  @Test
  void aWorkspaceInsideAModuleGetsTheWholeBuild() throws Exception {
    project.commitAll();
    try (var session = new BuildSession(project.root.resolve("app"), project.environment)) {
      assertThat(session.of("src/main/java/A.java").root()).isEqualTo(project.root);
    }
  }

  @Test
  void withoutABuildFileTheRootFollowsFromThePackage(@TempDir Path other) throws IOException {
    Project loose = new Project(other);
    loose.write("code/shop/tax/A.java", "\uFEFFpackage shop.tax;\r\nclass A {}");
    try (BuildSession session = new BuildSession(loose)) {
      SourceSet sources = session.of("code/shop/tax/A.java").modules().get(0).main();
      assertThat(sources.roots()).containsExactly(loose.root.resolve("code"));
      assertThat(sources.complete()).isFalse();
    }
  }

  private String inNewSession() throws IOException {
    try (BuildSession session = new BuildSession(project)) {
      return name(session.of("app"));
    }
  }

  private static String name(JvmBuild build) {
    assertThat(build.problem()).isEmpty();
    return build.modules().get(0).folder().getFileName().toString();
  }

  private void answer(String name, boolean lacksDownloads) throws IOException {
    write(
        "answer",
        """
        {"projects": [{"folder": "ROOT/app"}], "inputs": ["ROOT/app/build.gradle"],
         "modules": [{"folder": "ROOT/%s"}], "lacksDownloads": %s}
        """
            .formatted(name, lacksDownloads)
            .replace("ROOT", project.root.toString()));
  }

  /** The file is old, so that it never counts as edited while the build was asked. */
  private void write(String name, String text) throws IOException {
    Files.setLastModifiedTime(project.write(name, text), FileTime.fromMillis(0));
  }
}
