package dev.lungo.frontend.repl.view;

import dev.lungo.agent.Controls;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.FileDiff;
import dev.lungo.conversation.Message;
import dev.lungo.frontend.Summaries;
import dev.lungo.frontend.repl.markdown.MarkdownStream;
import dev.lungo.frontend.repl.markdown.SyntaxHighlighter;
import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.IndirectCall;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns an agent's events into finished lines, and into the rows that are still live. */
public final class TurnView {
  private static final int REPLAYED_ROWS = 40;

  private final Scrollback out;
  private final Controls controls;
  private final SyntaxHighlighter highlighter;
  private final ToolCallView calls;
  private final SubagentView subagents = new SubagentView();
  private @Nullable MarkdownStream answer;
  private @Nullable ReasoningView thinking;
  private Supplier<List<StyledLine>> lastOutput = List::of;
  private long retryAt = System.nanoTime();
  private boolean userCommand;

  public TurnView(Scrollback out, Controls controls, SyntaxHighlighter highlighter) {
    this.out = out;
    this.controls = controls;
    this.highlighter = highlighter;
    this.calls = new ToolCallView(out, controls.workspace(), highlighter);
  }

  /**
   * Handles a command's output on the thread that sent it, since output can come faster than a
   * queue is emptied. Returns false for any other event, which must go to {@link #show}.
   */
  public boolean takeProgress(AgentEvent event) {
    if (event instanceof AgentEvent.ToolProgress progress) {
      calls.tail(progress.call()).add(progress.text());
      return true;
    }
    return event instanceof AgentEvent.Subagent subagent && takeProgress(subagent.event());
  }

  public void show(AgentEvent event) {
    if (event instanceof AgentEvent.Text text) {
      if (answer != null || !text.delta().isBlank()) {
        answer().add(text.delta());
      }
    } else if (event instanceof AgentEvent.Reasoning reasoning) {
      thinking = thinking == null ? new ReasoningView() : thinking;
      thinking.add(reasoning.delta());
    } else if (event instanceof AgentEvent.Added added) {
      if (added.message() instanceof Message.Assistant) {
        endReply();
      } else if (added.message() instanceof Message.User note && !note.typed()) {
        EditErrorsView.print(note.text(), out);
      }
    } else if (event instanceof AgentEvent.Retrying retrying) {
      retry(retrying);
    } else if (event instanceof AgentEvent.ToolStarted started) {
      calls.started(started);
    } else if (event instanceof AgentEvent.ToolFinished finished) {
      lastOutput = calls.finished(finished, "", userCommand);
    } else if (event instanceof AgentEvent.Plan plan) {
      ChecklistView.print(plan, out);
    } else if (event instanceof AgentEvent.Subagent subagent) {
      show(subagent.name(), subagent.event());
    } else if (event instanceof AgentEvent.Notice notice) {
      out.say(notice.text(), TextStyle.NOTABLE);
    } else if (event instanceof AgentEvent.TurnEnded ended) {
      endReply();
      ReceiptView.print(ended, out);
    }
  }

  /** Shows a subagent's event. Only its changes, commands and failures stay on the screen. */
  private void show(String subagent, AgentEvent event) {
    if (event instanceof AgentEvent.ToolStarted started) {
      subagents.started(subagent, started.call(), calls.subject(started.call(), started.effect()));
    } else if (event instanceof AgentEvent.ToolFinished finished) {
      lastOutput = calls.finished(finished, subagent, false);
    } else if (event instanceof AgentEvent.Notice notice) {
      out.say(subagent + ": " + notice.text(), TextStyle.NOTABLE);
    } else if (event instanceof AgentEvent.Added added
        && added.message() instanceof Message.Assistant reply
        && reply.calls().isEmpty()) {
      subagents.ended(subagent);
    }
  }

  /** Renders a call that waits for permission. Any thread may call it. */
  public ApprovalView render(Approver.Request request) {
    return ApprovalView.of(request, controls.workspace(), highlighter, out.columns());
  }

  /** Prints the call. Its diff is not printed again when it has run. */
  public void show(ApprovalView proposal) {
    proposal.print(out);
    calls.asked(proposal.request().effect());
    setOutput(proposal.details());
  }

  /** Renders one file of {@code /diff}, under its name. */
  public List<StyledLine> render(FileDiff file) {
    String text;
    try {
      text = TextFile.read(controls.workspace().root().resolve(file.path())).orElse("");
    } catch (IOException | InvalidPathException unreadable) {
      text = ""; // It is only needed for syntax colour.
    }
    StyledLine title = TextStyle.BOLD.of(file.path()).plus(DiffView.counts(" " + file.size()));
    List<StyledLine> rows = new ArrayList<>(title.hang(Scrollback.INDENT, out.columns()));
    rows.addAll(new DiffView(file.unified(), file.path(), text).rows(highlighter, out.columns()));
    return rows;
  }

  /**
   * The calls until {@link #endWork} are the user's {@code !command}, so all their output is shown.
   */
  public void beginUserCommand() {
    userCommand = true;
  }

  /** Clears the live rows, since nothing runs any more. */
  public void endWork() {
    endReply();
    calls.clear();
    userCommand = false;
    retryAt = System.nanoTime();
    out.gap();
  }

  /** The live rows of the work in progress. If there are more than {@code rows}, show the last. */
  public List<StyledLine> live(int rows) {
    List<StyledLine> lines = new ArrayList<>(out.live());
    if (thinking != null) {
      lines.addAll(thinking.live(out.columns()));
    }
    if (answer != null) {
      lines.addAll(answer.live());
    }
    lines.addAll(calls.live(rows - lines.size()));
    lines.addAll(subagents.live());
    long wait = retryAt - System.nanoTime();
    if (wait > 0) {
      long seconds = Duration.ofNanos(wait).toSeconds() + 1;
      lines.add(TextStyle.NOTABLE.of("  trying again in " + ElapsedTime.format(seconds)));
    }
    return lines;
  }

  public boolean runsCommand() {
    return calls.command().isPresent();
  }

  /** The text for the pager: the running command's output, or else whatever was last shortened. */
  public List<StyledLine> output() {
    Optional<String> current =
        thinking == null ? calls.command().map(TextTail::text) : Optional.of(thinking.text());
    return current.map(text -> StyledLine.split(text, TextStyle.PLAIN)).orElseGet(lastOutput);
  }

  /** Makes these lines the {@link #output}. */
  public void setOutput(List<StyledLine> lines) {
    lastOutput = () -> lines;
  }

  /** Prints the end of a conversation that began before this screen did. */
  public void replay(List<Message> messages) {
    List<StyledLine> rows = new ArrayList<>();
    Scrollback past = new Scrollback(rows::add, out::columns);
    for (Message message :
        messages.subList(Math.max(0, messages.size() - REPLAYED_ROWS), messages.size())) {
      if (message instanceof Message.User user && user.typed()) {
        past.echo(PlainText.line(user.text(), 3 * out.columns()));
      } else if (message instanceof Message.Assistant reply) {
        if (!reply.text().isBlank()) {
          MarkdownStream text = markdown(past);
          text.add(reply.text());
          text.finish();
          past.gap();
        }
        IndirectCall.unwrapped(reply)
            .forEach(call -> past.gather(Summaries.verb(call), calls.subject(call, null)));
      }
    }
    past.gap();
    if (rows.size() > REPLAYED_ROWS) {
      out.say("… earlier lines: Ctrl-O", TextStyle.DIM);
    }
    if (!messages.isEmpty()) {
      out.print(rows.subList(Math.max(0, rows.size() - REPLAYED_ROWS), rows.size()));
    }
    setOutput(rows);
  }

  private MarkdownStream answer() {
    if (answer == null) {
      endThinking();
      answer = markdown(out);
    }
    return answer;
  }

  private MarkdownStream markdown(Scrollback to) {
    to.gap();
    return new MarkdownStream(highlighter, to::columns, to::print);
  }

  private void retry(AgentEvent.Retrying retrying) {
    String dropped = answer == null ? "" : " The unfinished answer above is void.";
    endReply();
    out.say("retry " + retrying.attempt() + ": " + retrying.reason() + dropped, TextStyle.NOTABLE);
    retryAt = System.nanoTime() + retrying.delay().toNanos();
  }

  private void endThinking() {
    if (thinking != null) {
      out.print(thinking.collapsed());
      setOutput(StyledLine.split(thinking.text(), TextStyle.PLAIN));
      thinking = null;
    }
  }

  private void endReply() {
    endThinking();
    subagents.clear();
    if (answer != null) {
      answer.finish();
      out.gap();
      answer = null;
    }
  }
}
