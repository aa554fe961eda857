package dev.lungo.cli;

import static dev.lungo.testing.ScriptedModel.call;
import static dev.lungo.testing.ScriptedModel.says;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lungo.config.LungoVersion;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import dev.lungo.testing.ScriptedServer;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways in which people get lungo, each ending in a real fix of the sample project. */
class PackageIT {
  private static final Path CHECKOUT = Path.of("").toAbsolutePath();
  private static final Path ARCHIVE =
      CHECKOUT.resolve("target/lungo-" + LungoVersion.CURRENT + ".tar.gz");

  private Project project;

  @BeforeEach
  void open(@TempDir Path temporary) throws Exception {
    project = new Project(temporary);
    project.environment.put("CHECKOUT", CHECKOUT.toString());
    project.environment.put("ARCHIVE", ARCHIVE.toString());
    project.sh("cp \"$CHECKOUT\"/workspace/* .");
  }

  private ProcessBuilder through(Path launcher, ProcessBuilder command) {
    command.command().set(0, launcher.toString());
    return command;
  }

  private void fixesTheSample(Path launcher) throws Exception {
    try (var server =
        new ScriptedServer(
            call("run_command", "command", "sh test.sh"),
            call("read_file", "path", "Cart.java"),
            call(
                "edit_file",
                "path",
                "Cart.java",
                "old_text",
                "withTax(sum) - discount",
                "new_text",
                "withTax(sum - discount)"),
            call("run_command", "command", "sh test.sh"),
            says("Fixed."))) {
      // The rule is for machines with no sandbox, where commands ask.
      Lungo.Run run =
          Lungo.run(through(launcher, Lungo.task(project, server, "--allow", "Bash(sh test.sh)")));
      assertThat(run.status()).as(run.err()).isZero();
      assertThat(server.contents("tool").get(0)).contains("FAIL a discount is not taxed");
      assertThat(run.err())
          .containsSubsequence("Cart.java  +1 -1", "sh test.sh  exit 0", "after the last change");
    }
    assertThat(project.sh("sh test.sh")).contains("All tests pass.");
  }

  private Path unpack() throws Exception {
    project.sh(
        "mkdir \"$HOME/my tools\" && tar -xzf \"$ARCHIVE\" -C \"$HOME/my tools\" --strip-components 1");
    return project.home.resolve("my tools");
  }

  @Test
  void thePackagedLauncherFixesTheSample() throws Exception {
    fixesTheSample(Lungo.LAUNCHER);
  }

  @Test
  void theJvmAcceptsEveryClassThatStandsForALambda() throws Exception {
    Path jar = Lungo.LAUNCHER.resolveSibling("../lib/lungo.jar").normalize();
    try (var zip = new ZipFile(jar.toFile());
        var loader =
            new URLClassLoader(
                new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader())) {
      List<String> lambdas =
          zip.stream()
              .map(entry -> entry.getName().replace(".class", "").replace('/', '.'))
              .filter(name -> name.contains("$Lambda$"))
              .toList();
      assertThat(lambdas).hasSizeGreaterThan(1000);
      for (String name : lambdas) {
        Class<?> lambda = Class.forName(name, true, loader);
        assertThat(lambda.getNestHost()).as(name).isNotEqualTo(lambda);
      }
    }
  }

  @Test
  void theArchiveWorksInAPathWithASpaceThroughALinkAndSurvivesABadStartUpArchive()
      throws Exception {
    Path tools = unpack();
    Path link =
        Files.createSymbolicLink(project.home.resolve("link"), Path.of("my tools/bin/lungo"));
    fixesTheSample(link);

    project.environment.put("LUNGO_JAVA_OPTS", "-Xshare:on");
    Lungo.Run quiet = new Lungo.Run(0, "lungo " + LungoVersion.CURRENT + "\n", "");
    assertThat(Lungo.run(through(link, Lungo.command(project, "--version"))))
        .as("shares")
        .isEqualTo(quiet);
    project.environment.remove("LUNGO_JAVA_OPTS");
    try (Stream<Path> files = Files.walk(tools)) {
      Path archive = files.filter(file -> file.endsWith("classes.jsa")).findFirst().orElseThrow();
      Files.delete(archive);
      assertThat(Lungo.run(through(link, Lungo.command(project, "--version"))))
          .as("missing")
          .isEqualTo(quiet);
      Files.writeString(archive, "damaged");
      assertThat(Lungo.run(through(link, Lungo.command(project, "--version"))))
          .as("damaged")
          .isEqualTo(quiet);
    }
    assertThat(tools.resolve("share/man/man1/lungo.1"))
        .content()
        .contains("\\-\\-max\\-steps", "lungo sessions");
  }

  @Test
  void theArchiveCarriesTheLicenceOfEveryLibrary() throws Exception {
    Path tools = unpack();
    hasEveryLicence(tools);
    assertThat(licences(tools, "pdfbox-io")).contains("The Apache Software Foundation");
    assertThat(licences(tools, "tree-sitter-kotlin"))
        .containsSubsequence("Copyright (c) 2019 fwcd", "Permission is hereby granted");
  }

  private static void hasEveryLicence(Path home) throws IOException {
    List<String> libraries =
        files(home.resolve("lib")).stream()
            .map(file -> file.getFileName().toString())
            .filter(name -> !name.equals("lungo.jar"))
            .map(name -> name.equals("jline") ? "jline-native" : name.replace(".jar", ""))
            .toList();
    assertThat(libraries).contains("picocli", "openai-java-http");
    // Each whole licence disclaims warranties. A file that only points to a licence does not.
    assertThat(libraries)
        .allSatisfy(
            library ->
                assertThat(licences(home, library))
                    .withFailMessage("Add %s to src/dist/licenses/libraries.json.", library)
                    .contains("MERCHANTAB"));
  }

  /** The text of all licence files of a jar, which is named with or without its version. */
  private static String licences(Path home, String jar) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path folder : files(home.resolve("share/licenses"))) {
      if (folder.getFileName().toString().matches(jar + "(-\\d.*)?")) {
        for (Path file : files(folder)) {
          text.append(Files.readString(file, ISO_8859_1));
        }
      }
    }
    return text.toString();
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  @Test
  void aReadOnlyInstallationKeepsItsStartUpArchiveInTheUsersCache() throws Exception {
    Machine.require("bwrap"); // File modes do not stop root; a read-only mount does.
    Path tools = unpack();
    project.environment.put("LUNGO_JAVA_OPTS", "-Xshare:on");
    ProcessBuilder command =
        through(tools.resolve("bin/lungo"), Lungo.command(project, "--version"));
    command
        .command()
        .addAll(
            0,
            List.of(
                "bwrap", "--dev-bind", "/", "/", "--ro-bind", tools.toString(), tools.toString()));
    assertThat(Lungo.run(command))
        .isEqualTo(new Lungo.Run(0, "lungo " + LungoVersion.CURRENT + "\n", ""));
    assertThat(project.home.resolve(".cache/lungo"))
        .isDirectoryRecursivelyContaining("glob:**/classes.jsa");
  }

  @Test
  void anInstallFromAGitUrlFixesTheSample() throws Exception {
    project.environment.put("PREFIX", project.home.resolve("my prefix").toString());
    project.environment.put(
        "REAL_HOME", System.getProperty("user.home")); // For Maven's repository.
    project.sh(
        "mkdir ../origin && cd \"$CHECKOUT\" && cp -R pom.xml lungo install mvnw .mvn src README.md docs \"$HOME/../origin\""
            + " && cd \"$HOME/../origin\" && git init -q && git add -A"
            + " && git -c user.name=test -c user.email=test@localhost commit -qm start"
            + " && HOME=\"$REAL_HOME\" ./install \"file://$PWD\"");
    fixesTheSample(project.home.resolve("my prefix/bin/lungo"));
    assertThat(project.home.resolve("my prefix/share/man/man1/lungo.1")).isRegularFile();
    hasEveryLicence(
        project.home.resolve("my prefix/bin/lungo").toRealPath().getParent().getParent());
  }

  @Test
  void anUpgradeLeavesARunningSessionItsOwnVersion() throws Exception {
    assumeTrue(project.sh("command -v ps || true").contains("ps"));
    project.environment.put("BUILT", Lungo.LAUNCHER.getParent().getParent().toString());
    project.sh(
        "mkdir -p ../built/target/launcher && cd ../built && cp \"$CHECKOUT/install\" ."
            + " && ln -s \"$BUILT\" target/launcher/lungo && echo true > lungo && chmod +x lungo");
    String install = "../built/install";
    project.sh(install);
    Path installed = project.home.resolve(".local/bin/lungo");
    Path first = installed.toRealPath();
    ScriptedModel.Step upgrade =
        request -> {
          project.sh(install);
          return call("write_file", "path", "a.yaml", "content", "a: [").reply(request);
        };
    try (var server = new ScriptedServer(upgrade)) {
      Lungo.run(through(installed, Lungo.task(project, server)));
      assertThat(server.contents("tool").get(0)).containsIgnoringCase("syntax");
    }
    assertThat(first).exists().isNotEqualTo(installed.toRealPath());

    project.sh(install + " && rm -r ../built");
    assertThat(first).doesNotExist();
  }

  @Test
  void namesBeyondAsciiWorkInTheCLocaleWhichCommandsStillSee() throws Exception {
    project.sh("printf 'needle\\n' > \"$(printf '\\346\\226\\207\\346\\241\\243').txt\"");
    project.environment.put("LC_ALL", "C");
    try (var server =
        new ScriptedServer(
            call("list_files"),
            call("read_file", "path", "文档.txt"),
            call("search_code", "pattern", "needle"),
            call("run_command", "command", "cat 文档.txt; echo \"[$LC_ALL]\""))) {
      assertThat(Lungo.run(Lungo.task(project, server, "--mode", "bypass")).status()).isZero();
      List<String> results = server.contents("tool");
      assertThat(results.get(0)).contains("文档.txt");
      assertThat(results.get(1)).contains("needle");
      assertThat(results.get(2)).contains("文档.txt");
      assertThat(results.get(3)).contains("needle\n[C]");
    }
  }

  /** From Java 24 on, the JVM warns of native code unless the jar declares it. */
  @ParameterizedTest
  @MethodSource("dev.lungo.testing.Machine#javas")
  void noJavaWarnsOfAnything(Path java) throws Exception {
    project.environment.put("LUNGO_JAVA", java.toString());
    for (boolean byJar : List.of(false, true)) {
      try (var server =
          new ScriptedServer(call("run_command", "command", "echo $(expr 1 + 1) | cat"))) {
        ProcessBuilder command = Lungo.task(project, server, "--allow", "Bash");
        if (byJar) {
          through(java, command)
              .command()
              .addAll(
                  1, List.of("-jar", Lungo.LAUNCHER.resolveSibling("../lib/lungo.jar").toString()));
        }
        Lungo.Run run = Lungo.run(command);
        assertThat(server.contents("tool").get(0)).startsWith("2");
        assertThat(run.err()).doesNotContainIgnoringCase("warning");
      }
    }
  }

  @Test
  void theVersionIsThePomsOwn() throws IOException {
    assertThat(CHECKOUT.resolve("pom.xml"))
        .content()
        .contains("<artifactId>lungo</artifactId>\n  <version>" + LungoVersion.CURRENT + "<");
  }
}
