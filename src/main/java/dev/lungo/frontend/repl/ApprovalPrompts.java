package dev.lungo.frontend.repl;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.frontend.repl.dialog.ChoiceQuestion;
import dev.lungo.frontend.repl.dialog.TextField;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.frontend.repl.view.ApprovalView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Asks the user to approve calls, one at a time. The details are printed to the scrollback. */
final class ApprovalPrompts implements Approver {
  private final ReplScreen ui;
  private final Lock asking = new ReentrantLock(true);
  private final Supplier<ReplSession> session;

  /** The session comes later, because its agent needs this approver first. */
  ApprovalPrompts(ReplScreen ui, Supplier<ReplSession> session) {
    this.ui = ui;
    this.session = session;
  }

  @Override
  public Approval ask(Approver.Request request) throws InterruptedException {
    asking.lockInterruptibly();
    try {
      ApprovalView proposal = session.get().view.render(request);
      ui.console.post(() -> session.get().view.show(proposal));
      return decide(proposal);
    } finally {
      asking.unlock();
    }
  }

  private Approval decide(ApprovalView proposal) throws InterruptedException {
    List<String> answers =
        new ArrayList<>(
            List.of(
                proposal.isPlan() ? "y yes" : "y once",
                "n no",
                "t no, and say what to do instead"));
    boolean everywhere = proposal.request().everywhere();
    if (!proposal.always().isEmpty()) {
      String scope = everywhere ? ", in every project" : ", in this project";
      answers.add(1, "a always allow " + proposal.always() + scope);
      answers.add(everywhere ? "p always, only in this project" : "e always, in every project");
    }
    while (true) {
      Optional<ChoiceQuestion.Answer> answer =
          ui.dialogs.ask(new ChoiceQuestion(proposal.question(), answers).orInstead());
      if (answer.isEmpty()) {
        session.get().stop();
        return Approval.DENY;
      }
      char letter = answer.get().letter();
      String instead = answer.get().instead();
      if (!instead.isEmpty()) {
        ui.console.post(() -> ui.out.echo(instead));
        return Approval.deny(instead);
      } else if (letter != 't') {
        if ("aep".indexOf(letter) >= 0) { // The question leaves the screen, and this answer lasts.
          ui.tell(
              "Always allowed: " + proposal.always() + ". /permissions takes it back.",
              TextStyle.DIM);
        }
        return switch (letter) {
          case 'y' -> Approval.ONCE;
          case 'a' -> everywhere ? Approval.ALWAYS_EVERYWHERE : Approval.ALWAYS_IN_PROJECT;
          case 'p' -> Approval.ALWAYS_IN_PROJECT;
          case 'e' -> Approval.ALWAYS_EVERYWHERE;
          default -> Approval.DENY;
        };
      }
      Optional<String> why = ui.dialogs.ask(TextField.of("Instead"));
      if (why.isPresent()) {
        return Approval.deny(why.get());
      }
    }
  }
}
