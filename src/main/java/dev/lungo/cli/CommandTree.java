package dev.lungo.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Builds picocli's commands. A run builds only the one that it needs, so that it starts sooner. */
final class CommandTree {
  static final List<String> NAMES =
      List.of("undo", "redo", "sessions", "doctor", "mcp", "acp", "completion");

  static {
    // By default picocli looks for Groovy in every jar and loads JDBC, which adds 30 ms to each
    // start.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
  }

  private CommandTree() {}

  /** {@code lungo} without its subcommands. */
  static CommandLine root(LaunchContext launch) {
    CommandSpec spec = new RootCommand(launch).spec();
    launch.flags.addTo(spec, true);
    spec.addOption(
        OptionSpec.builder("-V", "--version")
            .versionHelp(true)
            .description("Print the version.")
            .build());
    return new CommandLine(withHelp(spec));
  }

  /** One of the {@link #NAMES}. */
  static CommandLine subcommand(String name, LaunchContext launch) {
    CommandSpec spec =
        CommandSpec.forAnnotatedObject(
            switch (name) {
              case "undo" -> new UndoCommand(launch);
              case "redo" -> new RedoCommand(launch);
              case "sessions" -> new SessionsCommand(launch);
              case "doctor" -> new DoctorCommand(launch);
              case "mcp" -> new McpCommand(launch);
              case "acp" -> new AcpCommand(launch);
              default -> new CompletionCommand(launch);
            });
    launch.flags.addTo(spec, name.equals("doctor") || name.equals("acp"));
    return new CommandLine(withHelp(spec));
  }

  /** Every command, for help, completion and the man page. */
  static CommandLine whole(LaunchContext launch) {
    CommandLine root = root(launch.withNewFlags());
    for (String name : NAMES) {
      root.addSubcommand(name, subcommand(name, launch.withNewFlags()));
    }
    return root;
  }

  private static CommandSpec withHelp(CommandSpec spec) {
    if (!spec.optionsMap().containsKey("--help")) {
      spec.addOption(
          OptionSpec.builder("-h", "--help")
              .usageHelp(true)
              .description("Print this help.")
              .build());
    }
    spec.usageMessage()
        .sortOptions(false)
        .abbreviateSynopsis(true)
        .width(100)
        .longOptionsMaxWidth(28);
    spec.subcommands().values().forEach(sub -> withHelp(sub.getCommandSpec()));
    return spec;
  }
}
