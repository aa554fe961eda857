package dev.lungo.builtin.compiler.build;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** What is known of the plugins that run beside the compiler. Any other may change a verdict. */
final class MavenPlugins {
  /** These check, format, report or set properties. No class or resource comes of them. */
  private static final Set<String> HARMLESS =
      BuildReports.words(
          """
          maven-enforcer-plugin maven-checkstyle-plugin maven-pmd-plugin spotbugs-maven-plugin
          apache-rat-plugin animal-sniffer-maven-plugin forbiddenapis modernizer-maven-plugin
          spotless-maven-plugin spring-javaformat-maven-plugin fmt-maven-plugin
          formatter-maven-plugin impsort-maven-plugin sortpom-maven-plugin tidy-maven-plugin
          editorconfig-maven-plugin flatten-maven-plugin maven-artifact-plugin
          buildnumber-maven-plugin maven-source-plugin maven-javadoc-plugin japicmp-maven-plugin
          revapi-maven-plugin directory-maven-plugin versions-maven-plugin git-build-hook-maven-plugin
          duplicate-finder-maven-plugin license-maven-plugin:check license-maven-plugin:format
          license-maven-plugin:check-file-header license-maven-plugin:update-file-header
          jacoco-maven-plugin:prepare-agent jacoco-maven-plugin:prepare-agent-integration
          jacoco-maven-plugin:report jacoco-maven-plugin:report-aggregate jacoco-maven-plugin:check
          maven-dependency-plugin:properties maven-dependency-plugin:analyze-only
          maven-dependency-plugin:analyze-duplicate maven-dependency-plugin:analyze-dep-mgt
          maven-dependency-plugin:tree maven-site-plugin:attach-descriptor
          build-helper-maven-plugin:parse-version build-helper-maven-plugin:timestamp-property
          build-helper-maven-plugin:maven-version build-helper-maven-plugin:regex-property
          prettier-maven-plugin git-code-format-maven-plugin xml-format-maven-plugin
          xml-maven-plugin:validate xml-maven-plugin:check-format dependency-check-maven
          ossindex-maven-plugin echo-maven-plugin maven-help-plugin jacoco-maven-plugin:merge
          """);

  private static final Set<String> LANGUAGES =
      BuildReports.words(
          "kotlin-maven-plugin scala-maven-plugin maven-scala-plugin gmavenplus-plugin"
              + " clojure-maven-plugin aspectj-maven-plugin");

  private MavenPlugins() {}

  /** Whether the tests give the same verdict without this step. */
  static boolean isHarmless(MavenMojo mojo, Path buildFolder) {
    return mojo.isOn("skip")
        || mojo.report().has("applied")
        || HARMLESS.contains(mojo.name())
        || HARMLESS.contains(plugin(mojo))
        || (mojo.name().equals("maven-antrun-plugin:run") && onlyDocuments(mojo, buildFolder));
  }

  /**
   * The file or folder that a step writes, if that is only a description of the build, such as its
   * commit or its licences. What an earlier build wrote there is as good as new.
   */
  static Optional<Path> metadata(MavenMojo mojo, Path folder, Path classes) {
    String written =
        switch (mojo.name()) {
          case "spring-boot-maven-plugin:build-info" -> mojo.text("outputFile");
          case "git-commit-id-maven-plugin:revision", "git-commit-id-plugin:revision" ->
              mojo.text("generateGitPropertiesFilename");
          case "cyclonedx-maven-plugin:makeAggregateBom", "cyclonedx-maven-plugin:makeBom" ->
              mojo.text("outputDirectory");
          case "maven-bundle-plugin:manifest" -> mojo.text("manifestLocation") + "/MANIFEST.MF";
          case "bnd-maven-plugin:bnd-process" -> mojo.text("manifestPath");
          case "maven-remote-resources-plugin:process" ->
              mojo.list("resourceBundles").stream().allMatch(one -> one.startsWith("org.apache"))
                  ? classes + "/META-INF/NOTICE"
                  : "";
          default -> "";
        };
    if (plugin(mojo).startsWith("git-commit-id") && !mojo.isOn("generateGitPropertiesFile")) {
      return Optional.of(folder); // It only sets properties.
    }
    return written.isEmpty() ? Optional.empty() : Optional.of(folder.resolve(written).normalize());
  }

  static String obstacle(MavenMojo mojo) {
    return LANGUAGES.contains(plugin(mojo))
        ? plugin(mojo) + " compiles another JVM language"
        : "the build runs " + mojo.name();
  }

  static boolean compilesAnotherLanguage(MavenMojo mojo) {
    return LANGUAGES.contains(plugin(mojo));
  }

  private static String plugin(MavenMojo mojo) {
    return mojo.name().split(":")[0];
  }

  /** Whether an Ant script only prints, or copies files into the generated documentation. */
  private static boolean onlyDocuments(MavenMojo mojo, Path buildFolder) {
    for (JsonNode task : mojo.value("target")) {
      Path to = Path.of(MavenMojo.member(task.path(1), "@todir").asText()).normalize();
      boolean harmless =
          switch (task.path(0).asText()) {
            case "echo" ->
                task.path(1).size() == 1 && MavenMojo.member(task.path(1), "@message").isTextual();
            case "copy" ->
                to.startsWith(buildFolder.resolve("apidocs"))
                    || to.startsWith(buildFolder.resolve("site"));
            default -> false;
          };
      if (!harmless) {
        return false;
      }
    }
    return !mojo.changed().contains("tasks");
  }
}
