package dev.lungo.cli;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Outcome;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code lungo} with no subcommand: the REPL, or one task. */
final class RootCommand implements Callable<Integer> {
  private final Launch launch;
  private final OptionSpec task = Flags.option("TEXT", "One task.", "-p", "--task").build();
  private final PositionalParamSpec prompt =
      PositionalParamSpec.builder().type(String.class).arity("0..1").build();

  RootCommand(Launch launch) {
    this.launch = launch;
  }

  CommandSpec spec() {
    return CommandSpec.wrapWithoutInspection(this)
        .name("lungo")
        .addOption(task)
        .addPositional(prompt);
  }

  @Override
  public Integer call() throws Exception {
    String text = task.getValue();
    if (text == null) {
      return ReplLauncher.run(
          launch, launch::settings, Objects.requireNonNullElse(prompt.getValue(), ""));
    }
    try (Agent agent = Agent.builder(launch.settings()).build()) {
      launch.atExit(agent::close);
      agent.subscribe(
          event -> {
            if (event instanceof AgentEvent.Notice notice) {
              launch.err.println(notice.text());
            }
          });
      Outcome outcome = agent.run(text);
      launch.out.println(outcome instanceof Outcome.Answered answer ? answer.text() : outcome);
      return Exit.of(outcome);
    }
  }
}
