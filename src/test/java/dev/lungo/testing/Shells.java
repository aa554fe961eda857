package dev.lungo.testing;

import static dev.lungo.testing.ScriptedModel.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Outcome;
import dev.lungo.safety.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** For tests of commands, jobs and the sandbox. */
public final class Shells {
  private static final boolean SANDBOX =
      Sandbox.check(System.getenv(), Path.of("src").toAbsolutePath()).isEmpty();

  private Shells() {}

  public static void requireSandbox() {
    Machine.require(SANDBOX, "a sandbox can start");
  }

  /** A call of {@code run_command}, with further arguments as name, value, name, value. */
  public static ScriptedModel.Step run(String command, Object... more) {
    return call(
        "run_command", Stream.concat(Stream.of("command", command), Stream.of(more)).toArray());
  }

  /** Plays a turn in which nothing is asked, so that only the sandbox can stand in the way. */
  public static ScriptedModel play(Project project, ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent = agent(project, model)) {
      assertThat(agent.run("Do the task.")).isInstanceOf(Outcome.Answered.class);
    }
    return model;
  }

  public static Agent agent(Project project, ScriptedModel model) {
    return project.agent(model).mode(Mode.BYPASS).approver(request -> Approval.ONCE).build();
  }

  /** A step that waits for the test's own work first. */
  public static ScriptedModel.Step after(Callable<?> work, ScriptedModel.Step step) {
    return request -> {
      work.call();
      return step.reply(request);
    };
  }

  /** A number of seconds to sleep by which {@link #sleepers} can tell a test's processes. */
  public static String uniqueSeconds() {
    return "900." + ThreadLocalRandom.current().nextInt(100_000, 999_999);
  }

  public static List<ProcessHandle> sleepers(String seconds) {
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").endsWith("sleep " + seconds))
        .toList();
  }

  /** Writes a web server that answers "pong" on a free port, and returns the command to run it. */
  public static String webServer(Project project) throws IOException {
    project.write(
        "Web.java",
        """
        import com.sun.net.httpserver.HttpServer;
        import java.net.*;
        import java.nio.file.*;

        class Web {
          public static void main(String[] args) throws Exception {
            if (args.length > 0) {
              URI uri = URI.create("http://127.0.0.1:" + Files.readString(Path.of("port")));
              uri.toURL().openStream().transferTo(System.out);
              return;
            }
            HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
            server.createContext("/", exchange -> {
              System.out.println("served " + exchange.getRequestURI());
              exchange.sendResponseHeaders(200, 4);
              exchange.getResponseBody().write("pong".getBytes());
              exchange.close();
            });
            server.start();
            Files.writeString(Path.of("port"), "" + server.getAddress().getPort());
            System.out.println("listening on " + server.getAddress().getPort());
          }
        }
        """);
    return java(project, "Web");
  }

  /** Compiles a class in the project's root, and returns the command that runs it. */
  public static String java(Project project, String name) {
    String source = project.root.resolve(name + ".java").toString();
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source)).isZero();
    return "\"$JAVA_HOME/bin/java\" -XX:TieredStopAtLevel=1 -cp . " + name;
  }
}
