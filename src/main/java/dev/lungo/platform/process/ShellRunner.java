package dev.lungo.platform.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.Ids;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A long-lived {@code sh} that runs one command at a time, each in a fresh bash. It is reused only
 * if the last command left no process behind but daemons, so every other process in its session
 * belongs to the current command. On Windows it is a PowerShell that runs a single command.
 */
final class ShellRunner {
  /**
   * No user is there to page, edit or type a password. Git's editor succeeds without a change, so
   * that git keeps its default message.
   */
  private static final Map<String, String> UNATTENDED =
      Map.of(
          "TERM", "dumb",
          "PAGER", "cat",
          "GIT_PAGER", "cat",
          "MANPAGER", "cat",
          "EDITOR", "false",
          "VISUAL", "false",
          "GIT_EDITOR", "true",
          "GIT_SEQUENCE_EDITOR", "true",
          "GIT_TERMINAL_PROMPT", "0",
          "PYTHONUNBUFFERED", "1");

  private static final String POWERSHELL =
      """
      [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
      $ProgressPreference = 'SilentlyContinue'
      $report = { param($text) [Console]::Out.Write("$([char]30)%s$text$([char]0)") }
      & $report =0
      Set-Location -LiteralPath ([Console]::In.ReadLine())
      $script = [Console]::In.ReadToEnd() + "`n" + '$global:succeeded = $?'
      try { & ([ScriptBlock]::Create($script)) *>&1 | Out-String -Stream | %% { [Console]::Out.WriteLine($_) } }
      catch { [Console]::Out.WriteLine($_) }
      & $report "@$PWD"
      exit $(if ($succeeded) { 0 } elseif ($LASTEXITCODE) { $LASTEXITCODE } else { 1 })
      """;

  private static final Shell.Exit LOST = new Shell.Exit(-1, "", false);

  private final String token = Ids.next();
  private final String bash;
  private final ChildProcess child;
  private final String unusualVariables;
  private final Set<String> shellPids = new HashSet<>();

  /** The daemons that commands have left. They run until lungo exits, and are no command's. */
  private final Set<ProcessHandle> daemons = ConcurrentHashMap.newKeySet();

  private final CompletableFuture<Integer> shellExit = new CompletableFuture<>();
  private volatile Task task;

  /** Returns once the shell is ready. */
  ShellRunner(HostShell host, List<String> wrapper) throws IOException {
    bash = host.script("").get(0);
    unusualVariables = unusualVariables(host.environment());
    List<String> words = new ArrayList<>(wrapper);
    words.addAll(HostShell.WINDOWS ? host.script(POWERSHELL.formatted(token)) : List.of("/bin/sh"));
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Task startUp = new Task(printed, () -> {});
    task = startUp;
    child = host.spawn(words, new File("/").getAbsoluteFile().toPath(), UNATTENDED);
    child.setIdle(true);
    BackgroundThreads.run("shell", this::readOutput);
    send(HostShell.WINDOWS ? "" : "exec 2>&1; " + report("=0") + "\n");
    startUp.exit.completeOnTimeout(LOST, 30, TimeUnit.SECONDS);
    if (startUp.exit.join().status() != 0) {
      InputStream stderr = child.process().getErrorStream();
      printed.write(stderr.readNBytes(stderr.available()));
      child.close();
      throw new IOException("The shell did not start: " + printed.toString(UTF_8).strip());
    }
    for (ProcessHandle process : child.members(startUp.before)) {
      shellPids.add(Long.toString(process.pid()));
    }
  }

  /** Starts a command. {@code release} is called if the shell can be reused afterwards. */
  Shell.Running run(
      String setup, String command, Path directory, OutputStream output, Runnable release) {
    Task next = new Task(output, release);
    task = next;
    child.setIdle(false);
    if (shellExit.isDone()) { // The shell died before the reader thread knew of this task.
      next.onShellExit(shellExit.join());
    }
    if (HostShell.WINDOWS) {
      send(directory + "\n" + command);
      retire();
    } else {
      send(shellCode(setup, command, directory));
    }
    return next;
  }

  boolean isAlive() {
    return child.process().isAlive();
  }

  /** Ends the shell's input, and so the shell. */
  void retire() {
    child.endInput();
  }

  /**
   * The shell code that runs a command. The command is passed in a variable, so that {@code pkill
   * -f} does not match the shell's own arguments. The final directory is reported on a file
   * descriptor that the command is unlikely to redirect.
   */
  private String shellCode(String setup, String command, Path directory) {
    String descriptor = bash.endsWith("bash") ? "87" : "7";
    String atExit =
        ("{ lungo_status=$?; set +eux; " + report("\"@$PWD\"") + "; " + report("\"&$!\""))
            + (setup.isEmpty() ? "" : "; lungo_at_exit")
            + ("; } >&" + descriptor + " 2>/dev/null");
    String script = command;
    String delimiter = setup.isEmpty() ? "" : Ids.next(); // No earlier command can know it.
    String piped = "";
    if (bash.endsWith("bash") && mayEndInPipeline(command)) {
      // Only the next command within the same eval can see the statuses.
      script += "\n{ lungo_piped ${PIPESTATUS[@]}; } 2>/dev/null";
      piped = "lungo_piped() { local s=$? IFS=,; " + report("\"|$*\"") + " >&87; return $s; }; ";
    }
    String prelude =
        ("exec " + descriptor + ">&1; trap " + Shell.quote(atExit) + " EXIT; ")
            + piped
            + "lungo_script=$LUNGO_SCRIPT; unset LUNGO_SCRIPT; "
            + (setup.isEmpty()
                ? ""
                : "lungo_at_exit() { :; }; eval \"$(command -p cat)\" 2>/dev/null; exec </dev/null; ")
            + "eval \"$lungo_script\"; "
            + (atExit + "; exit $lungo_status"); // The command may have replaced the trap.
    return ("cd " + Shell.quote(directory.toString()))
        + (" && LUNGO_SCRIPT=" + Shell.quote(script))
        + (unusualVariables + " " + Shell.quote(bash) + " -c " + Shell.quote(prelude) + " bash ")
        + (setup.isEmpty() ? "</dev/null; " : "<<'" + delimiter + "'; ")
        + (report("=$?") + "\n")
        + (setup.isEmpty() ? "" : setup + "\n" + delimiter + "\n");
  }

  /**
   * A command that passes on the variables which {@code sh} drops because of their names. Bash
   * exports a function in such a variable.
   */
  private static String unusualVariables(Map<String, String> environment) {
    StringBuilder words = new StringBuilder();
    environment.forEach(
        (name, value) -> {
          if (!name.startsWith("-")
              && !name.chars().allMatch(c -> c == '_' || Character.isLetterOrDigit(c))) {
            words.append(' ').append(Shell.quote(name + "=" + value));
          }
        });
    return words.isEmpty() ? "" : " /usr/bin/env" + words;
  }

  /**
   * Whether the command may end in a pipeline. It is false if a line appended to the command could
   * become part of it, as in a here-document.
   */
  private static boolean mayEndInPipeline(String command) {
    String text = command.strip();
    return text.contains("|")
        && !text.contains("<<")
        && "\\|&".indexOf(text.charAt(text.length() - 1)) < 0;
  }

  /** Shell code that prints one of the {@link ShellReports}. */
  private String report(String word) {
    return "printf '\\036" + token + "%s\\0' " + word;
  }

  private void send(String text) {
    try {
      child.process().getOutputStream().write(text.getBytes(UTF_8));
      child.process().getOutputStream().flush();
    } catch (IOException gone) {
      // The reader thread sees the end of the output, and reports the shell's status.
    }
  }

  private void readOutput() {
    ShellReports reports =
        new ShellReports(token, () -> task.output, report -> task.onReport(report));
    int status = -1;
    try (InputStream output = child.process().getInputStream()) {
      output.transferTo(reports);
      status = child.process().waitFor();
    } catch (IOException | InterruptedException broken) {
      child.close();
    } finally {
      shellExit.complete(status);
      task.onShellExit(status);
    }
  }

  private final class Task implements Shell.Running {
    final CompletableFuture<Shell.Exit> exit = new CompletableFuture<>();
    final Set<String> before = ProcessTree.allPids();
    final OutputStream output;
    private final Runnable release;
    volatile String directory = "";
    private final List<Integer> stages = new ArrayList<>();
    private volatile boolean usedAmpersand;
    private volatile boolean exited;
    private boolean released;
    private boolean stopped;

    Task(OutputStream output, Runnable release) {
      this.output = output;
      this.release = release;
    }

    /** Ends the task because the shell has exited without a report. */
    void onShellExit(int status) {
      exit.complete(new Shell.Exit(status, directory, true));
    }

    void onReport(String report) {
      if (report.startsWith("@")) {
        directory = report.substring(1);
      } else if (report.startsWith("&")) {
        usedAmpersand = report.length() > 1;
      } else if (report.startsWith("|")) {
        for (StringTokenizer each = new StringTokenizer(report, "|,"); each.hasMoreTokens(); ) {
          stages.add(Integer.valueOf(each.nextToken()));
        }
      } else if (report.startsWith("=")) {
        synchronized (this) {
          exited = !stopped;
        }
        boolean survivors = !others(before).isEmpty();
        synchronized (this) {
          if (!survivors && !stopped && !released) {
            released = true;
            child.setIdle(daemons.isEmpty());
            release.run();
          }
        }
        int status = Integer.parseInt(report.substring(1));
        exit.complete(new Shell.Exit(status, directory, survivors, List.copyOf(stages)));
      }
    }

    @Override
    public CompletableFuture<Shell.Exit> exit() {
      return exit;
    }

    @Override
    public synchronized List<ProcessHandle> processes() {
      return released ? List.of() : others(Set.of());
    }

    @Override
    public void stop() {
      synchronized (this) {
        if (released) {
          return;
        }
        stopped = true;
      }
      ProcessTree.end(this::processes);
      // The shell's report follows the last of the output.
      exit.copy().completeOnTimeout(LOST, 1, TimeUnit.SECONDS).join();
      if (daemons.isEmpty()) {
        child.close();
      } else {
        retire();
      }
    }

    private List<ProcessHandle> others(Set<String> known) {
      List<ProcessHandle> others = child.members(known);
      others.removeIf(process -> shellPids.contains(Long.toString(process.pid())));
      if (exited && !others.isEmpty()) {
        daemons.addAll(Daemons.among(others, child.process(), usedAmpersand));
      }
      others.removeAll(daemons);
      return others;
    }
  }
}
