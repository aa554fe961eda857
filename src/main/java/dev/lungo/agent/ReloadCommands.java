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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** {@code /reload} and {@code /add-dir}. */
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
                "add-dir", "[--remove] DIR", "Work in one more folder", false, this::changeFolders)
            .replaceable());
  }

  /**
   * Trust lasts only until the project's files change, so a reload may have to ask for it again.
   */
  private Reply confirmReload(String none, Turn turn) throws IOException {
    Settings fresh = current.readSettings();
    if (fresh.withheld().isEmpty()) {
      return reload(fresh);
    }
    return new Choice(
        "This project comes with settings that can run code or widen permissions:\n  "
            + String.join("\n  ", fresh.withheld()),
        List.of(
            new Option("Go on without them", (words, later) -> reload(fresh)),
            new Option(
                "Trust them, until they change",
                (words, later) -> {
                  fresh.rememberTrust();
                  return reload(current.readSettings());
                })));
  }

  private Reply reload(Settings fresh) throws IOException {
    current.replace(fresh, current.addedFolders());
    return done(
        fresh.withheld().isEmpty()
            ? "Reloaded."
            : "Reloaded. This project's own settings are not trusted, and not in use.");
  }

  /** It uses the settings in force, since the user has asked for a folder and nothing else. */
  private Reply changeFolders(String arguments, Turn turn) throws IOException {
    Workspace workspace = current.get().workspace;
    String name = arguments.replaceFirst("(?i)^--remove(\\s+|$)", "");
    if (name.isEmpty()) {
      return new Text(
          "Working in "
              + workspace.roots().stream().map(Path::toString).collect(Collectors.joining(", "))
              + ". Use /add-dir DIR or /add-dir --remove DIR.");
    }
    Path folder = folder(name);
    List<Path> folders = new ArrayList<>(current.addedFolders());
    if (!name.equals(arguments)) {
      if (!folders.remove(folder)) {
        throw new UsageException(
            "/add-dir did not add " + folder + ". /status shows the settings files that may have.");
      }
      current.replace(current.settings(), folders);
      return done("Removed " + folder + " from the workspace.");
    } else if (!Files.isDirectory(folder)) {
      throw new UsageException(
          Files.exists(folder)
              ? folder + " is a file. Name its folder."
              : "There is no folder " + folder + ". Create it, or name another.");
    } else if (workspace.contains(folder)) {
      return new Text(folder + " is in the workspace already.");
    }
    folders.add(folder);
    current.replace(current.settings(), folders);
    return done("Added " + folder + " for this run. Tools and commands can change it.");
  }

  /** A path may come quoted or escaped, as a terminal writes one that is dragged into it. */
  private Path folder(String name) throws IOException {
    String written =
        name.replaceFirst("^@", "").replaceFirst("^([\"'])(.*)\\1$", "$2").replace("\\ ", " ");
    Path folder = current.settings().directories().resolve(current.get().workspace.root(), written);
    return Files.exists(folder) ? folder.toRealPath() : folder;
  }

  private Reply done(String what) {
    List<String> jobs = current.get().shell.runningJobs();
    return new Text(
        jobs.isEmpty()
            ? what
            : what + " Still running, with the earlier permissions: " + String.join(", ", jobs));
  }
}
