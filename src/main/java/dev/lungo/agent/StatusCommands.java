package dev.lungo.agent;

import dev.lungo.config.LungoVersion;
import dev.lungo.config.SettingValue;
import dev.lungo.config.Settings;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.Turn;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** {@code /status} and {@code /doctor}. Most of their lines come from the features. */
record StatusCommands(Assembly assembly, Settings settings) {
  List<SlashCommand> all() {
    return List.of(
        new SlashCommand(
                "status",
                "",
                "Show what is in force, and where it comes from",
                true,
                (none, turn) -> status())
            .replaceable(),
        new SlashCommand(
                "doctor",
                "",
                "Check the settings, the endpoint and this machine",
                false,
                (none, turn) -> doctor(turn))
            .replaceable());
  }

  /** What the features find wrong, or have tested. */
  List<StatusEntry> diagnose(Turn turn) throws InterruptedException {
    List<StatusEntry> entries = new ArrayList<>(assembly.features.diagnose(turn));
    assembly.features.status().stream()
        .filter(entry -> entry.verdict() != StatusEntry.Verdict.OK)
        .forEach(entries::add);
    return entries.stream()
        .map(
            entry ->
                new StatusEntry(
                    entry.verdict(), entry.subject(), assembly.secrets.mask(entry.detail())))
        .toList();
  }

  private SlashCommand.Reply status() {
    List<StatusEntry> entries = new ArrayList<>();
    entries.add(StatusEntry.ok("lungo", LungoVersion.CURRENT));
    assembly
        .workspace
        .roots()
        .forEach(root -> entries.add(StatusEntry.ok("folder", root.toString())));
    entries.add(StatusEntry.ok("mode", assembly.permissions.mode().label()));
    entries.add(StatusEntry.ok("sandbox", assembly.shell.sandbox().describe()));
    entries.add(
        StatusEntry.ok("context", assembly.compaction.percentUsed(assembly.transcript) + "% used"));
    assembly.shell.runningJobs().forEach(job -> entries.add(StatusEntry.ok("running", job)));
    settings.catalog().keys().stream()
        .flatMap(key -> settings.values(key).stream())
        .filter(
            value ->
                value.source() == SettingValue.Source.PROJECT
                    || value.source() == SettingValue.Source.USER)
        .map(SettingValue::origin)
        .distinct()
        .forEach(file -> entries.add(StatusEntry.ok("settings", file)));
    settings.withheld().forEach(line -> entries.add(StatusEntry.warning("not trusted", line)));
    entries.addAll(assembly.features.status());
    return new SlashCommand.Text(assembly.secrets.mask(table(entries)));
  }

  /** Entries with one subject stand together, and the subject is written once. */
  private String table(List<StatusEntry> entries) {
    Map<String, List<StatusEntry>> bySubject = new LinkedHashMap<>();
    entries.forEach(
        entry ->
            bySubject.computeIfAbsent(entry.subject(), unused -> new ArrayList<>()).add(entry));
    int width = bySubject.keySet().stream().mapToInt(String::length).max().orElse(1);
    String home = "(?<![^\\s(])" + Pattern.quote(settings.directories().home() + File.separator);
    StringJoiner lines = new StringJoiner("\n");
    for (List<StatusEntry> group : bySubject.values()) {
      String subject = group.get(0).subject();
      for (StatusEntry entry : group) {
        String mark = entry.verdict() == StatusEntry.Verdict.OK ? "" : "! ";
        lines.add(
            subject
                + " ".repeat(width + 2 - subject.length())
                + mark
                + entry.detail().replaceAll(home, "~/"));
        subject = "";
      }
    }
    return lines.toString();
  }

  private SlashCommand.Reply doctor(Turn turn) throws InterruptedException {
    StringJoiner lines = new StringJoiner("\n");
    Doctor doctor = new Doctor(settings, lines::add);
    doctor.section("Settings");
    assembly.providers.status().forEach(doctor::print);
    doctor.showSettings();
    doctor.section("This machine");
    doctor.checkMachine();
    doctor.section("Endpoint and tools");
    diagnose(turn).forEach(doctor::print);
    return new SlashCommand.Text(assembly.secrets.mask(lines.toString()), doctor.failed());
  }
}
