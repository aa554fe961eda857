package dev.lungo.repl;

import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.repl.dialog.Field;
import dev.lungo.repl.dialog.Question;
import dev.lungo.repl.view.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Puts the agent's questions to the user, one at a time. The details go to the scrollback. */
final class Approvals implements Approver {
  private final Ui ui;
  private final Lock asking = new ReentrantLock(true);
  private final CompletableFuture<Session> session = new CompletableFuture<>();

  Approvals(Ui ui) {
    this.ui = ui;
  }

  /** Names the session whose agent asks, which is made after its approver. */
  void serve(Session served) {
    session.complete(served);
  }

  @Override
  public Approval ask(Approver.Request request) throws InterruptedException {
    asking.lockInterruptibly();
    try {
      Proposal proposal = Proposal.of(request, session.join().workspace(), ui.out.columns());
      ui.console.post(
          () -> {
            proposal.print(request.reason(), ui.out);
            session.join().view.offer(proposal.details());
          });
      return decide(proposal.question(), request.always());
    } finally {
      asking.unlock();
    }
  }

  private Approval decide(String question, String always) throws InterruptedException {
    List<String> answers = new ArrayList<>(List.of("y once", "n no", "t no, and say why"));
    if (!always.isEmpty()) {
      answers.add(1, "a allow " + always + " this session");
    }
    while (true) {
      Optional<Character> answer = ui.dialogs.ask(new Question(question, answers));
      if (answer.isEmpty()) {
        session.join().stop();
        return Approval.DENY;
      } else if (answer.get() != 't') {
        return answer.get() == 'y'
            ? Approval.ONCE
            : answer.get() == 'a' ? Approval.ALWAYS : Approval.DENY;
      }
      Optional<String> why = ui.dialogs.ask(Field.of("Why not"));
      if (why.isPresent()) {
        return Approval.deny(why.get());
      }
    }
  }
}
