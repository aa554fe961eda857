package dev.lungo.cli;

import dev.lungo.config.LungoVersion;
import dev.lungo.platform.text.PlainText;
import dev.lungo.provider.CheckResult;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Check the settings, the endpoint and the sandbox.")
final class DoctorCommand implements Callable<Integer> {
  private final LaunchContext launch;
  private boolean failed;

  DoctorCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws InterruptedException {
    Doctor doctor = new Doctor(launch.settings(), this::print);
    launch.out.println("Settings");
    doctor.showSettings();
    launch.out.println("\nEndpoint");
    doctor.checkEndpoint();
    launch.out.println("\nThis machine");
    print(
        CheckResult.ok(
            "version", "lungo " + LungoVersion.CURRENT + " on Java " + Runtime.version()));
    doctor.checkSandbox();
    print(archive());
    return failed ? ExitStatus.FAILED : ExitStatus.DONE;
  }

  private static CheckResult archive() {
    String file = System.getProperty("lungo.archive");
    if (file == null) {
      return CheckResult.warning(
          "start-up",
          "There is no archive of classes, so every start is slower. Start lungo by its launcher,"
              + " with its own folder or your cache folder writable.");
    }
    return System.getProperty("java.vm.info").contains("sharing")
        ? CheckResult.ok("start-up", "from the archive " + file)
        : CheckResult.warning(
            "start-up",
            "Java does not use the archive, so every start is slower. To have it made anew, delete "
                + Path.of(file).getParent()
                + ".");
  }

  private void print(CheckResult finding) {
    failed |= finding.verdict() == CheckResult.Verdict.FAILED;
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
