package dev.lungo.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.cli.warmup.SelfSignedCertificate;
import dev.lungo.conversation.Outcome;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedServer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** The start and a read step of {@code --task}, over http and https, and of the Java API. */
public final class TaskBenchmark {
  private static final int RUNS = 9;
  private static final int READS = 90;

  private TaskBenchmark() {}

  private interface Interface {
    void run(ScriptedServer server) throws Exception;
  }

  public static void main(String[] args) throws Exception {
    Project project = new Project(Files.createTempDirectory("lungo-task"));
    try {
      for (int at = 0; at < READS; at++) {
        project.write("f" + at + ".txt", ("line of file " + at + "\n").repeat(50));
      }
      SelfSignedCertificate certificate = SelfSignedCertificate.in(project.home, "localhost");
      project.environment.put("SSL_CERT_FILE", certificate.pem().toString());
      Interface task =
          server -> assertThat(Lungo.run(Lungo.task(project, server)).status()).isZero();
      measure("`--task`, http", ScriptedServer::new, task);
      measure("`--task`, https", () -> ScriptedServer.secure(certificate), task);
      measure(
          "Java API, in a warm JVM",
          ScriptedServer::new,
          server -> {
            try (Agent agent =
                Agent.builder(project.root)
                    .environment(project.environment)
                    .endpoint(server.url(), "scripted", "")
                    .build()) {
              assertThat(agent.run("Read them.")).isInstanceOf(Outcome.Answered.class);
            }
          });
    } finally {
      project.sh("rm -rf \"$HOME\" \"$PWD\" && rmdir \"${HOME%/*}\"");
    }
  }

  /** Prints medians. The first run, which is left out, warms up the caches and this JVM. */
  private static void measure(String name, Callable<ScriptedServer> servers, Interface lungo)
      throws Exception {
    double[] starts = new double[RUNS + 1];
    double[] steps = new double[RUNS + 1];
    for (int run = 0; run <= RUNS; run++) {
      try (ScriptedServer server = servers.call()) {
        List<Long> requests = Reads.script(server, READS);
        long launched = System.nanoTime();
        lungo.run(server);
        starts[run] = (requests.get(0) - launched) / 1e6;
        steps[run] = (requests.get(READS - 1) - requests.get(0)) / 1e6 / (READS - 1);
      }
    }
    System.out.printf(
        Locale.ROOT, "| %s: to the first request | %.0f ms |%n", name, median(starts));
    System.out.printf(Locale.ROOT, "| %s: a read step | %.1f ms |%n", name, median(steps));
  }

  private static double median(double[] runs) {
    return Arrays.stream(runs).skip(1).sorted().toArray()[RUNS / 2];
  }
}
