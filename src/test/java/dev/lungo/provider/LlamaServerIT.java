package dev.lungo.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Usage;
import dev.lungo.model.ModelException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.provider.endpoint.ProviderPreset;
import dev.lungo.provider.endpoint.Quirk;
import dev.lungo.provider.wire.SampleStreams;
import dev.lungo.testing.Lungo;
import dev.lungo.testing.Machine;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real llama-server. Its model writes nonsense; its parsing, streams and errors are real. */
@Tag("peers")
class LlamaServerIT {
  private static final int WINDOW = 16_384;

  private static Process server;
  private static String url;
  private Project project;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    url = "http://127.0.0.1:" + port + "/v1";
    Path log = folder.resolve("log");
    server =
        new ProcessBuilder(
                Machine.peer("llama").resolve("bin/llama-server").toString(),
                "--model",
                TinyModel.write(folder.resolve("tiny.gguf")).toString(),
                "--jinja",
                "--host",
                "127.0.0.1",
                "--port",
                "" + port,
                "--ctx-size",
                "" + WINDOW,
                "--parallel",
                "1",
                "--threads",
                "1",
                "--api-key",
                AtAnEndpoint.KEY)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Project.await(
        "llama-server",
        () ->
            !server.isAlive()
                || Files.readString(log, StandardCharsets.ISO_8859_1).contains("is listening"));
    assertThat(server.isAlive()).as(Files.readString(log, StandardCharsets.ISO_8859_1)).isTrue();
  }

  @AfterAll
  static void stop() throws InterruptedException {
    server.destroyForcibly().waitFor();
  }

  @BeforeEach
  void start(@TempDir Path temporary) throws IOException {
    project = new Project(temporary);
  }

  private AgentBuilder agent() {
    return Agent.builder(project.root)
        .environment(project.environment)
        .listener(project.events::add)
        .endpoint(url, "any", AtAnEndpoint.KEY)
        .set("provider", "llama.cpp");
  }

  private Lungo.Run lungo(String key, String... arguments) throws Exception {
    project.environment.put("OPENAI_API_KEY", key);
    ProcessBuilder command = Lungo.command(project, arguments);
    command
        .command()
        .addAll(List.of("--base-url", url, "--model", "tiny.gguf", "--max-tokens", "40"));
    return Lungo.run(command);
  }

  /** Makes the preset speak a wire format, and forbids it to fall back to another. */
  private void speak(String quirk) throws IOException {
    project.settings("{\"providers\": {\"llama.cpp\": {\"quirks\": [\"" + quirk + "\"]}}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat-only", "responses", "messages"})
  void ourToolsAreAcceptedAndTheReplyStreamsAndThePrefixIsCached(String format) throws IOException {
    speak(format);
    try (Agent agent = agent().set("maxTokens", "40").build()) {
      assertThat(agent.run("One.").toString()).contains("Stopped", "cut off");
      agent.run("go on");
    }

    assertThat(project.events(AgentEvent.Text.class))
        .hasSizeGreaterThan(40)
        .allMatch(text -> text.delta().matches("[a-z]+"));
    List<Usage> usage =
        project.events(AgentEvent.TurnEnded.class).stream()
            .map(AgentEvent.TurnEnded::usage)
            .toList();
    assertThat(usage).extracting(Usage::output).containsExactly(40L, 40L);
    assertThat(usage.get(0).input())
        .as("the schemas are in the prompt, a token a byte")
        .isGreaterThan(2000);
    assertThat(usage.get(1).cached()).isGreaterThanOrEqualTo(usage.get(0).input());
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat-only", "responses", "messages"})
  void aHistoryWithCallsAndAnImageIsAccepted(String format) throws Exception {
    speak(format);
    Message.User prompt = new Message.User("Look.", List.of(AtAnEndpoint.PICTURE), true);
    project.write("a.txt", "alpha\n");
    try (Agent earlier =
        project
            .agent(
                new ScriptedModel(
                    ScriptedModel.call("read_file", "path", "a.txt"),
                    ScriptedModel.rawCall("read_file", "{\"pa")))
            .build()) {
      earlier.run("Read it.");
    }
    try (Agent agent = agent().set("maxTokens", "5").set("continue", "true").build()) {
      assertThat(agent.run(prompt, List.of()).toString()).contains("cut off");
      assertThat(agent.controls().messages())
          .filteredOn(Message.ToolResult.class::isInstance)
          .hasSize(2);
    }
    assertThat(project.notices()).anyMatch(notice -> notice.contains("refuses an image"));
  }

  @Test
  void cancellingFreesTheServersOnlySlot() throws Exception {
    try (Agent agent = agent().build()) {
      CompletableFuture<Outcome> turn =
          BackgroundThreads.call("turn", () -> agent.run("Go on for ever."));
      Project.await("text", () -> !project.events(AgentEvent.Text.class).isEmpty());
      agent.cancel();
      assertThat(turn.get(30, TimeUnit.SECONDS)).isEqualTo(new Outcome.Interrupted());
    }
    try (Agent next = agent().set("maxTokens", "5").set("http.timeout", "30").build()) {
      assertThat(next.run("Briefly.").toString()).contains("cut off");
    }
    assertThat(project.events(AgentEvent.Retrying.class)).isEmpty();
  }

  @Test
  void theWindowIsLearnedFromTheListOfModels() throws Exception {
    try (ModelClient client = SampleStreams.client(url, ProviderPreset.UNKNOWN, project.home)) {
      client.warmUp();
      Project.await("the window", () -> client.contextWindow().isPresent());
      assertThat(client.contextWindow()).hasValue(WINDOW);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CHAT_ONLY", "RESPONSES", "MESSAGES"})
  void anOverflowIsKnownAndNamesTheWindow(Quirk format) {
    try (ModelClient client =
        SampleStreams.client(url, ProviderPreset.UNKNOWN, project.home, format)) {
      assertThatThrownBy(() -> SampleStreams.ask(client, Message.User.of("x".repeat(2 * WINDOW))))
          .isInstanceOf(ModelException.Overflow.class);
      assertThat(client.contextWindow()).hasValue(WINDOW);
    }
  }

  @Test
  void theProgramReportsACutAnswerAndAWrongKey() throws Exception {
    Lungo.Run cut = lungo(AtAnEndpoint.KEY, "--task", "Hi.");
    Lungo.Run refused = lungo("sk-wrong-0123456789", "--task", "Hi.");

    assertThat(List.of(cut.status(), refused.status())).containsExactly(3, 1);
    assertThat(refused.err()).contains("401", "Check the key from OPENAI_API_KEY");
  }

  @Test
  void doctorFindsAModelThatCannotCallTools() throws Exception {
    Lungo.Run run = lungo(AtAnEndpoint.KEY, "doctor");

    assertThat(run.out())
        .containsPattern("ok +streaming")
        .containsPattern("ok +window +" + WINDOW)
        .containsPattern("FAIL +tool call");
  }
}
