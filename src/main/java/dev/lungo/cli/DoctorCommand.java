package dev.lungo.cli;

import dev.lungo.config.Key;
import dev.lungo.config.LungoVersion;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.ProviderDoctor;
import dev.lungo.safety.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Runs {@code lungo doctor}, which checks the set-up and prints a line for each finding. */
@Command(name = "doctor", description = "Check the settings, the endpoint and the sandbox.")
final class DoctorCommand implements Callable<Integer> {
  private final LaunchContext launch;
  private boolean failed;

  DoctorCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws InterruptedException {
    Settings settings = launch.settings();
    ProviderDoctor endpoint = new ProviderDoctor(settings, this::print);
    launch.out.println("Settings");
    endpoint.showSettings();
    showSettings(settings);
    launch.out.println("\nEndpoint");
    endpoint.check();
    launch.out.println("\nThis machine");
    print(
        StatusEntry.ok(
            "version", "lungo " + LungoVersion.CURRENT + " on Java " + Runtime.version()));
    print(sandbox(settings));
    print(archive());
    return failed ? ExitStatus.FAILED : ExitStatus.DONE;
  }

  /**
   * Shows each setting in force with its source. A section may hold secrets, so it is only named.
   */
  private void showSettings(Settings settings) {
    Map<String, Set<String>> sections = new LinkedHashMap<>();
    for (Key<?> key : settings.catalog().keys()) {
      List<SettingValue> values = settings.values(key);
      if (values.isEmpty() || !key.isSaved() || ProviderDoctor.shows(key)) {
        continue;
      }
      if (key.name().contains(".") || values.get(0).json().isObject()) {
        Set<String> places =
            sections.computeIfAbsent(key.name().split("\\.")[0], name -> new LinkedHashSet<>());
        values.forEach(value -> places.add(value.origin()));
      } else {
        print(StatusEntry.ok(key.name(), values.get(0).withOrigin()));
      }
    }
    sections.forEach(
        (name, places) -> print(StatusEntry.ok(name, "set in " + String.join(", ", places))));
    settings.warnings().forEach(warning -> print(StatusEntry.warning("settings", warning)));
    if (!settings.withheld().isEmpty()) {
      print(
          StatusEntry.warning(
              "project",
              "Some of its settings or its .env are left out until you trust it, in the REPL or with --trust."));
    }
  }

  private static StatusEntry sandbox(Settings settings) {
    if (!Sandbox.isEnabled(settings)) {
      return StatusEntry.warning("sandbox", "The settings switch it off.");
    }
    return Sandbox.check(settings.environment(), settings.workspace())
        .map(problem -> StatusEntry.failed("sandbox", "No sandbox: " + problem))
        .orElse(StatusEntry.ok("sandbox", "works"));
  }

  private static StatusEntry archive() {
    String file = System.getProperty("lungo.archive");
    if (file == null) {
      return StatusEntry.warning(
          "start-up",
          "There is no archive of classes, so every start is slower. Start lungo by its launcher,"
              + " with its own folder or your cache folder writable.");
    }
    return System.getProperty("java.vm.info").contains("sharing")
        ? StatusEntry.ok("start-up", "from the archive " + file)
        : StatusEntry.warning(
            "start-up",
            "Java does not use the archive, so every start is slower. To have it rebuilt, delete "
                + Path.of(file).getParent()
                + ".");
  }

  private void print(StatusEntry finding) {
    failed |= finding.verdict() == StatusEntry.Verdict.FAILED;
    String mark =
        switch (finding.verdict()) {
          case OK -> "ok";
          case WARNING -> "warn";
          case FAILED -> "FAIL";
        };
    launch.out.printf(
        "  %-4s  %-13s  %s%n", mark, finding.subject(), PlainText.strip(finding.detail()));
  }
}
