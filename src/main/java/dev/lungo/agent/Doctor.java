package dev.lungo.agent;

import dev.lungo.config.Key;
import dev.lungo.config.LungoVersion;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.UsageException;
import dev.lungo.model.Model;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.ProviderDoctor;
import dev.lungo.safety.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The checks of {@code lungo doctor} and {@code /doctor}. It prints a line for each finding. */
public final class Doctor {
  private final Settings settings;
  private final Consumer<String> out;
  private final Set<StatusEntry> printed = new HashSet<>();
  private boolean begun;
  private boolean failed;

  public Doctor(Settings settings, Consumer<String> out) {
    this.settings = settings;
    this.out = out;
  }

  /** Runs every check with no agent at hand, also where the settings are too wrong to make one. */
  public void checkAll() throws InterruptedException {
    ProviderDoctor endpoint = new ProviderDoctor(settings, this::print);
    section("Settings");
    endpoint.showSettings();
    showSettings();
    section("Endpoint");
    endpoint.check();
    section("This machine");
    checkMachine();
    Model neverAsked = (request, turn) -> new Message.Assistant("", List.of());
    try (Agent agent = Agent.builder(settings).model(neverAsked).build()) {
      agent.diagnose().forEach(this::print);
    } catch (UsageException wrong) {
      print(StatusEntry.failed("set-up", ErrorMessages.describe(wrong)));
    }
  }

  /** Whether lungo cannot work with something that was found. */
  public boolean failed() {
    return failed;
  }

  void section(String title) {
    out.accept((begun ? "\n" : "") + title);
    begun = true;
  }

  void checkMachine() {
    print(
        StatusEntry.ok(
            "version", "lungo " + LungoVersion.CURRENT + " on Java " + Runtime.version()));
    print(sandbox(settings));
    print(archive());
  }

  /**
   * Shows each setting in force with its source. A section may hold secrets, so it is only named.
   */
  void showSettings() {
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

  void print(StatusEntry finding) {
    if (!printed.add(
        new StatusEntry(
            finding.verdict(),
            finding.verdict() == StatusEntry.Verdict.OK ? finding.subject() : "",
            finding.detail()))) {
      return; // A feature may repeat a warning about the settings.
    }
    failed |= finding.verdict() == StatusEntry.Verdict.FAILED;
    String mark =
        switch (finding.verdict()) {
          case OK -> "ok";
          case WARNING -> "warn";
          case FAILED -> "FAIL";
        };
    out.accept(
        "  %-4s  %-13s  %s".formatted(mark, finding.subject(), PlainText.strip(finding.detail())));
  }
}
