package dev.lungo.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.model.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;

/** A workspace and a home of its own, side by side in a temporary folder. */
public final class Project {
  public final Path root;
  public final Path home;
  public final List<AgentEvent> events = new CopyOnWriteArrayList<>();

  /** Variables that agents and the packaged program get. Tests may add to it. */
  public final Map<String, String> environment = new HashMap<>();

  public Project(Path temporary) throws IOException {
    root = Files.createDirectories(temporary.resolve("project")).toRealPath();
    home = Files.createDirectories(temporary.resolve("home")).toRealPath();
    environment.put("HOME", home.toString());
    environment.put("PATH", System.getenv("PATH"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("LANG", "C.UTF-8");
    environment.put("LUNGO_LSP_PATH", ""); // No test depends on the language servers at hand.
  }

  /** A builder whose agent sees nothing of the real user's, and whose events are kept. */
  public AgentBuilder agent(Model model) {
    return Agent.builder(model, root).environment(environment).listener(events::add);
  }

  /** Runs one turn under the default settings, and returns the model to look at. */
  public ScriptedModel play(ScriptedModel.Step... steps) {
    ScriptedModel model = new ScriptedModel(steps);
    try (Agent agent = agent(model).build()) {
      assertThat(agent.run("Do the task.")).isInstanceOf(Outcome.Answered.class);
    }
    return model;
  }

  public Path write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  public Path write(String name, byte[] bytes) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  public String read(String name) throws IOException {
    return Files.readString(root.resolve(name));
  }

  /** Writes the user's own settings file. */
  public void settings(String json) throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve(".config/lungo")).resolve("settings.json"), json);
  }

  /** Runs a command as the user would, and returns what it printed. It must succeed. */
  public String sh(String command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", command).directory(root.toFile());
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(command + "\n" + output).isZero();
    return output;
  }

  /** Makes the workspace a repository, with all its files committed. */
  public void commitAll() throws IOException, InterruptedException {
    sh(
        "git init -q -b main && git config user.name test && git config user.email test@localhost"
            + " && git add -A && git commit -q --allow-empty -m start");
  }

  public <T extends AgentEvent> List<T> events(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public List<String> notices() {
    return events(AgentEvent.Notice.class).stream().map(AgentEvent.Notice::text).toList();
  }

  /** Runs a slash command, such as {@code "undo"}, as a front end does. */
  public static SlashCommand.Reply slash(Agent agent, String name, String arguments) {
    SlashCommand command =
        agent.controls().commands().stream()
            .filter(c -> c.name().equals(name))
            .findFirst()
            .orElseThrow();
    return agent.controls().run(command.handler(), arguments);
  }

  /** Waits up to 30 s for something that another thread or process does. */
  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    while (!condition.call()) {
      assertThat(System.nanoTime() < deadline).as("waited for " + what).isTrue();
      Thread.sleep(20);
    }
  }
}
