package dev.lungo.cli;

import dev.lungo.agent.Doctor;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Runs {@code lungo doctor}, which checks the set-up and prints a line for each finding. */
@Command(name = "doctor", description = "Check the settings, the endpoint and the sandbox.")
final class DoctorCommand implements Callable<Integer> {
  private final LaunchContext launch;

  DoctorCommand(LaunchContext launch) {
    this.launch = launch;
  }

  @Override
  public Integer call() throws InterruptedException {
    Doctor doctor = new Doctor(launch.settings(), launch.out::println);
    doctor.checkAll();
    return doctor.failed() ? ExitStatus.FAILED : ExitStatus.DONE;
  }
}
