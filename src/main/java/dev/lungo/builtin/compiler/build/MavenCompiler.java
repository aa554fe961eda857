package dev.lungo.builtin.compiler.build;

import static dev.lungo.builtin.compiler.build.BuildReports.number;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** Turns the parameters of Maven's compiler plugin into javac's options, as the plugin does. */
final class MavenCompiler {
  private MavenCompiler() {}

  static CompilerOptions options(MavenMojo mojo) {
    JsonNode report = mojo.report();
    List<String> flags = new ArrayList<>();
    if (mojo.isOn("debug")) {
      flags.add(mojo.text("debuglevel").isEmpty() ? "-g" : "-g:" + mojo.text("debuglevel"));
    }
    addIf(mojo.isOn("parameters"), "-parameters", flags);
    addIf(mojo.isOn("enablePreview"), "--enable-preview", flags);
    addIf(mojo.isOn("showDeprecation"), "-deprecation", flags);
    addIf(mojo.isOff("showWarnings") && !mojo.isOn("showDeprecation"), "-nowarn", flags);
    addIf(mojo.isOn("failOnWarning"), "-Werror", flags);
    addIf(!mojo.text("proc").isEmpty(), "-proc:" + mojo.text("proc"), flags);
    addOption("-processor", String.join(",", mojo.list("annotationProcessors")), flags);
    String release = mojo.text("testRelease", "release");
    String source = mojo.text("testSource", "source");
    if (release.isEmpty()) {
      addOption("-source", source, flags);
      addOption("-target", mojo.text("testTarget", "target"), flags);
    }
    addOption("--release", release, flags);
    String encoding =
        mojo.text("encoding").isEmpty()
            ? report.path("defaultEncoding").asText()
            : mojo.text("encoding");
    addOption("-encoding", encoding, flags);
    // The helper JVM already opens what -J options open.
    customArguments(mojo).stream().filter(one -> !one.startsWith("-J")).forEach(flags::add);
    int jdk = number(report.path("jdkVersion").asText(), 0);
    return new CompilerOptions(
        BuildReports.path(report.path("jdk")),
        jdk,
        number(release.isEmpty() ? source : release, jdk),
        encoding,
        flags,
        BuildReports.paths(report.path("processorPath")));
  }

  private static List<String> customArguments(MavenMojo mojo) {
    List<String> arguments = new ArrayList<>();
    String older =
        mojo.value("testCompilerArguments").isEmpty()
            ? "compilerArguments"
            : "testCompilerArguments";
    mojo.map(older)
        .forEach(
            (name, value) -> {
              String flag = name.startsWith("-") ? name : "-" + name;
              arguments.addAll(
                  flag.startsWith("-A") && !value.isEmpty()
                      ? List.of(flag + "=" + value)
                      : List.of(flag, value));
            });
    arguments.add(mojo.text("testCompilerArgument", "compilerArgument"));
    arguments.addAll(mojo.list("compilerArgs"));
    arguments.removeIf(String::isEmpty);
    return arguments;
  }

  private static void addIf(boolean wanted, String flag, List<String> flags) {
    if (wanted) {
      flags.add(flag);
    }
  }

  private static void addOption(String flag, String value, List<String> flags) {
    if (!value.isEmpty()) {
      flags.addAll(List.of(flag, value));
    }
  }
}
