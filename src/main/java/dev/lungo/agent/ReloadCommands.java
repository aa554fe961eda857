package dev.lungo.agent;

import dev.lungo.config.Settings;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.SlashCommand.Choice;
import dev.lungo.conversation.SlashCommand.Option;
import dev.lungo.conversation.SlashCommand.Reply;
import dev.lungo.conversation.SlashCommand.Text;
import dev.lungo.conversation.Turn;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/**
 * {@code /reload} and {@code /add-dir}. Both stop the running jobs, so both ask first if any run.
 */
record ReloadCommands(CurrentAssembly current) {
  List<SlashCommand> all() {
    return List.of(
        new SlashCommand(
                "reload",
                "",
                "Read the settings, instructions, skills, hooks and servers again",
                false,
                (none, turn) -> reload(current.readSettings()),
                this::confirmReload)
            .replaceable(),
        new SlashCommand(
                "add-dir",
                "DIR",
                "Work in one more folder",
                false,
                this::addFolder,
                this::confirmFolder)
            .replaceable());
  }

  /**
   * Trust lasts only until the project's files change, so a reload may have to ask for it again.
   */
  private Reply confirmReload(String none, Turn turn) throws IOException, InterruptedException {
    Settings fresh = current.readSettings();
    if (fresh.withheld().isEmpty()) {
      return unlessJobsRun((words, later) -> reload(fresh), turn);
    }
    return new Choice(
        "This project comes with settings that can run code or widen permissions:\n  "
            + String.join("\n  ", fresh.withheld()),
        List.of(
            new Option(
                "Go on without them",
                (words, later) -> unlessJobsRun((no, last) -> reload(fresh), later)),
            new Option(
                "Trust them, until they change",
                (words, later) -> {
                  fresh.rememberTrust();
                  return unlessJobsRun((no, last) -> reload(current.readSettings()), later);
                })));
  }

  private Reply reload(Settings fresh) throws IOException {
    String stopped = stoppedJobs();
    current.replace(fresh, List.of());
    return new Text(
        "Reloaded. The conversation is kept."
            + stopped
            + (fresh.withheld().isEmpty()
                ? ""
                : " This project's own settings are not trusted, and not in use."));
  }

  private Reply confirmFolder(String name, Turn turn) throws IOException, InterruptedException {
    return name.isEmpty() || current.get().workspace.contains(folder(name))
        ? addFolder(name, turn)
        : unlessJobsRun((none, later) -> addFolder(name, later), turn);
  }

  /** It uses the settings in force, since the user has asked for a folder and nothing else. */
  private Reply addFolder(String name, Turn turn) throws IOException {
    Workspace workspace = current.get().workspace;
    if (name.isEmpty()) {
      return new Text(
          "Working in "
              + workspace.roots().stream().map(Path::toString).collect(Collectors.joining(", "))
              + ". To add a folder: /add-dir DIR");
    }
    Path folder = folder(name);
    if (workspace.contains(folder)) {
      return new Text(folder + " is in the workspace already.");
    }
    String stopped = stoppedJobs();
    current.replace(current.settings(), List.of(folder));
    return new Text(
        "Added "
            + folder
            + " for this run. Tools and commands can change it, and /undo covers it."
            + stopped);
  }

  /** A path may come quoted or escaped, as a terminal writes one that is dragged into it. */
  private Path folder(String name) throws IOException {
    String written =
        name.replaceFirst("^@", "").replaceFirst("^([\"'])(.*)\\1$", "$2").replace("\\ ", " ");
    Path folder = current.settings().directories().resolve(current.get().workspace.root(), written);
    if (!Files.isDirectory(folder)) {
      throw new UsageException(
          Files.exists(folder)
              ? folder + " is a file. Name its folder."
              : "There is no folder " + folder + ". Create it, or name another.");
    }
    return folder.toRealPath();
  }

  private Reply unlessJobsRun(SlashCommand.Handler action, Turn turn)
      throws IOException, InterruptedException {
    List<String> jobs = current.get().shell.runningJobs();
    if (jobs.isEmpty()) {
      return action.run("", turn);
    }
    return new Choice(
        "This starts the sandbox again, which stops:\n  " + String.join("\n  ", jobs),
        List.of(
            new Option("Cancel", (none, later) -> new Text("Nothing was changed.")),
            new Option("Stop the jobs and go on", action)));
  }

  private String stoppedJobs() {
    List<String> jobs = current.get().shell.runningJobs();
    return jobs.isEmpty() ? "" : " Stopped " + String.join(", ", jobs) + ".";
  }
}
