package dev.lungo.repl;

import dev.lungo.agent.Agent;
import dev.lungo.agent.Endpoints;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Failures;
import dev.lungo.repl.dialog.Question;
import dev.lungo.repl.text.Ink;
import dev.lungo.repl.text.Line;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/** All that comes before the first turn: trust, set-up, building the agent, and the banner. */
final class Startup {
  private Startup() {}

  /** Runs on a thread of its own, while the user may already type. */
  static Session run(Ui ui, Supplier<Settings> source) throws InterruptedException {
    Settings settings = source.get();
    if (!settings.withheld().isEmpty() && askTrust(ui, settings)) {
      settings = source.get();
    }

    Endpoints endpoints = new Endpoints(settings);
    if (endpoints.missing().isPresent()) {
      new Setup(ui, endpoints).run();
      settings = source.get();
    }
    boolean bell = settings.flag("terminal.bell", true);
    Approvals approvals = new Approvals(ui);
    Agent agent = Agent.builder(settings).approver(approvals).build();
    try {
      Session session = new Session(ui, agent, settings);
      approvals.serve(session);
      List<Line> banner = Banner.of(agent.controls(), settings, ui.out.columns());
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

  private static boolean askTrust(Ui ui, Settings settings) throws InterruptedException {
    ui.tell("This project comes with settings that can run code or widen permissions:", Ink.BOLD);
    settings.withheld().forEach(line -> ui.tell("  " + line, Ink.PLAIN));
    Question question =
        new Question(
            "Trust them?", List.of("y yes, until they change", "n no, go on without them"));
    boolean trusted = ui.dialogs.ask(question).orElse('n') == 'y';
    try {
      if (trusted) {
        settings.rememberTrust();
      }
      ui.tell(trusted ? "Trusted." : "Not trusted.", Ink.DIM);
    } catch (IOException failure) {
      ui.tell("Not trusted: " + Failures.describe(failure) + ". Start with --trust.", Ink.BAD);
    }
    return trusted;
  }
}
