package dev.lungo.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.config.LungoVersion;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.EndpointSetup;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point of the {@code lungo} command. It collects the process's streams, environment and
 * directory in a {@link LaunchContext}, and parses the arguments with picocli. {@link CommandTree}
 * builds only the command that was named, which keeps the start fast. With no subcommand, {@link
 * RootCommand} starts the REPL, or runs one task if there is a {@code --task} or stdin is not a
 * terminal. Flags are read as settings, through {@link SettingFlags}. Any failure ends up here,
 * where it becomes a message on stderr and an {@link ExitStatus}.
 */
public final class Main {
  static {
    // OkHttp starts java.util.logging. With no configuration to read, that stays silent and does
    // not search every jar for a logger.
    System.setProperty("java.util.logging.config.file", "/dev/null/none");
  }

  private Main() {}

  public static void main(String[] args) {
    EndpointSetup.preload();
    LaunchContext launch =
        new LaunchContext(
            System.in,
            new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8),
            new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8),
            PipedInput.kind(),
            usersEnvironment(),
            Path.of("").toAbsolutePath());
    int status = run(launch, args);
    discardUselessArchive();
    System.exit(status);
  }

  /**
   * The JVM ignores a start-up archive that another build of Java made. Deleting the marker file
   * makes the launcher create a new archive.
   */
  private static void discardUselessArchive() {
    String archive = System.getProperty("lungo.archive");
    if (archive != null && !System.getProperty("java.vm.info").contains("sharing")) {
      File tried = new File(new File(archive).getParentFile(), "tried");
      // At most once a day, or a JVM that never uses archives would rehearse at every start.
      if (System.currentTimeMillis() - tried.lastModified() > Duration.ofDays(1).toMillis()) {
        tried.delete();
      }
    }
  }

  public static int run(LaunchContext launch, String... args) {
    boolean sub = args.length > 0 && CommandTree.NAMES.contains(args[0]);
    try {
      CommandLine command =
          sub ? CommandTree.subcommand(args[0], launch) : CommandTree.root(launch);
      command.setCommandName(sub ? "lungo " + args[0] : "lungo");
      command
          .setExpandAtFiles(false)
          .setInterpolateVariables(false)
          .setOverwrittenOptionsAllowed(true);
      ParseResult parsed = command.parseArgs(sub ? Arrays.copyOfRange(args, 1, args.length) : args);
      if (parsed.isVersionHelpRequested()) {
        launch.out.println("lungo " + LungoVersion.CURRENT);
        return ExitStatus.DONE;
      } else if (!sub && parsed.isUsageHelpRequested()) {
        CommandTree.whole(launch).usage(launch.out);
        return ExitStatus.DONE;
      }
      command
          .setOut(new PrintWriter(launch.out, true, UTF_8))
          .setErr(new PrintWriter(launch.err, true, UTF_8));
      return new CommandLine.RunLast().execute(parsed);
    } catch (ParameterException wrong) {
      launch.err.println("lungo: " + PlainText.strip(ErrorMessages.describe(wrong)));
      UnmatchedArgumentException.printSuggestions(wrong, launch.err);
      launch.err.println(
          "See `" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
      return ExitStatus.USAGE;
    } catch (RuntimeException | OutOfMemoryError | LinkageError wrapped) {
      Throwable failure =
          wrapped instanceof CommandLine.ExecutionException && wrapped.getCause() != null
              ? wrapped.getCause()
              : wrapped;
      launch.err.println("lungo: " + PlainText.strip(ErrorMessages.describe(failure)));
      if (launch.environment.containsKey("LUNGO_DEBUG")) {
        failure.printStackTrace(launch.err);
      }
      return failure instanceof UsageException ? ExitStatus.USAGE : ExitStatus.FAILED;
    }
  }

  /**
   * Returns the environment as the user had it. The launcher forces a UTF-8 locale on the JVM, for
   * file names, and passes the user's own value in a property.
   */
  public static Map<String, String> usersEnvironment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    String own = System.getProperty("lungo.LC_ALL");
    if (own != null) {
      environment.put("LC_ALL", own);
      environment.remove("LC_ALL", "");
    }
    return Collections.unmodifiableMap(environment);
  }
}
