package dev.lungo.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Failures;
import dev.lungo.conversation.UsageException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The {@code lungo} command. */
public final class Main {
  private static final List<String> SUBCOMMANDS =
      List.of("undo", "redo", "sessions", "doctor", "mcp", "acp");

  private Main() {}

  public static void main(String[] args) {
    Launch launch =
        new Launch(
            System.in,
            new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8),
            new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8),
            System.getenv(),
            Path.of("").toAbsolutePath());
    System.exit(run(launch, args));
  }

  static int run(Launch launch, String... args) {
    boolean sub = args.length > 0 && SUBCOMMANDS.contains(args[0]);
    CommandSpec spec =
        sub
            ? CommandSpec.forAnnotatedObject(subcommand(args[0], launch)).name("lungo " + args[0])
            : new RootCommand(launch).spec();
    launch.flags.addTo(spec);
    return new CommandLine(spec)
        .setExpandAtFiles(false)
        .setOut(new PrintWriter(launch.out, true, UTF_8))
        .setErr(new PrintWriter(launch.err, true, UTF_8))
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              launch.err.println("lungo: " + Failures.describe(failure));
              return failure instanceof UsageException ? Exit.USAGE : Exit.FAILED;
            })
        .execute(sub ? Arrays.copyOfRange(args, 1, args.length) : args);
  }

  private static Object subcommand(String name, Launch launch) {
    return switch (name) {
      case "undo" -> new UndoCommand(launch);
      case "redo" -> new RedoCommand(launch);
      case "sessions" -> new SessionsCommand(launch);
      case "doctor" -> new DoctorCommand(launch);
      case "mcp" -> new McpCommand(launch);
      default -> new AcpCommand(launch);
    };
  }
}
