package dev.lungo.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.config.LungoVersion;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.process.BackgroundThreads;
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

/** The {@code lungo} command. */
public final class Main {
  static {
    // With no configuration to read, java.util.logging, which OkHttp starts, stays silent and does
    // not search every jar for a logger.
    System.setProperty("java.util.logging.config.file", "/dev/null/none");
  }

  private Main() {}

  public static void main(String[] args) {
    BackgroundThreads.run(
        "preload", EndpointSetup::preload); // On the other core, while picocli parses.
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
   * The JVM passes over an archive made by another build of Java. The launcher then makes a new
   * one.
   */
  private static void discardUselessArchive() {
    String archive = System.getProperty("lungo.archive");
    if (archive != null && !System.getProperty("java.vm.info").contains("sharing")) {
      File tried = new File(new File(archive).getParentFile(), "tried");
      // At most once a day, lest a JVM that never shares be made to rehearse at every start.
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

  /** The launcher gives the JVM a UTF-8 locale, for file names, and says what the user had. */
  public static Map<String, String> usersEnvironment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    String own = System.getProperty("lungo.LC_ALL");
    if (own != null) {
      environment.compute("LC_ALL", (name, forced) -> own.isEmpty() ? null : own);
    }
    return Collections.unmodifiableMap(environment);
  }
}
