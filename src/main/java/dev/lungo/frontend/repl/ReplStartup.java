package dev.lungo.frontend.repl;

import dev.lungo.agent.Agent;
import dev.lungo.config.GeneralKeys;
import dev.lungo.config.Settings;
import dev.lungo.frontend.repl.dialog.ChoiceQuestion;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.provider.EndpointSetup;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Does all that comes before the first turn: asking for trust, set-up, the agent and the banner.
 */
final class ReplStartup {
  private ReplStartup() {}

  /** Runs on a thread of its own, while the user may already type. */
  static ReplSession run(ReplScreen ui, Supplier<Settings> source) throws InterruptedException {
    Settings settings = source.get();
    if (!settings.withheld().isEmpty() && askTrust(ui, settings)) {
      settings = source.get();
    }

    EndpointSetup endpoints = new EndpointSetup(settings);
    if (endpoints.missing().isPresent()) {
      new EndpointDialog(ui, endpoints).firstRun();
      settings = source.get();
    }
    boolean bell = settings.get(GeneralKeys.TERMINAL_BELL);
    CompletableFuture<ReplSession> started = new CompletableFuture<>();
    Agent agent =
        Agent.builder(settings)
            .rereading(source)
            .approver(new ApprovalPrompts(ui, started::join))
            .asker(question -> started.join().ask(question))
            .build();
    try {
      ReplSession session = new ReplSession(ui, agent, settings);
      started.complete(session);
      List<StyledLine> banner = Banner.of(agent.controls(), settings, ui.out.columns());
      ui.console.post(
          () -> {
            ui.setBell(bell);
            banner.forEach(line -> ui.out.print(line.wrap(ui.out.columns())));
          });
      return session;
    } catch (RuntimeException failure) {
      agent.close();
      throw failure;
    }
  }

  private static boolean askTrust(ReplScreen ui, Settings settings) throws InterruptedException {
    ui.tell(
        "This project comes with settings that can run code or widen permissions:", TextStyle.BOLD);
    settings.withheld().forEach(line -> ui.tell("  " + line, TextStyle.PLAIN));
    ChoiceQuestion question =
        new ChoiceQuestion(
            "Trust them?", List.of("y yes, until they change", "n no, go on without them"));
    boolean trusted = ui.dialogs.ask(question).filter(answer -> answer.letter() == 'y').isPresent();
    try {
      if (trusted) {
        settings.rememberTrust();
      }
      ui.tell(trusted ? "Trusted." : "Not trusted.", TextStyle.DIM);
    } catch (IOException failure) {
      ui.tell(
          "Not trusted: " + ErrorMessages.describe(failure) + ". Start with --trust.",
          TextStyle.BAD);
    }
    return trusted;
  }
}
