package dev.lungo.frontend.headless;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.agent.Agent;
import dev.lungo.agent.AgentBuilder;
import dev.lungo.agent.Controls;
import dev.lungo.config.GeneralKeys;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Approval;
import dev.lungo.conversation.Approver;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.Usage;
import dev.lungo.conversation.UsageException;
import dev.lungo.frontend.Summaries;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The front end for scripts, which runs one task with no user to ask. {@link #open} builds an agent
 * whose approver refuses every request and names the flag that would allow it. {@link #run} sends
 * the task, or runs it as a slash command, while {@link ProgressPrinter} reports on stderr. Stdout
 * gets only the result: the answer as text, or the {@link JsonRecords} of the chosen {@link
 * OutputFormat}. An {@link AnswerSchema} can require the answer to be JSON of a given shape.
 */
public final class HeadlessTask {
  private final PrintStream out;
  private final PrintStream err;
  private final OutputFormat format;
  private final @Nullable AnswerSchema schema;
  private final List<Approver.Request> refused = new CopyOnWriteArrayList<>();
  private AgentEvent.TurnEnded ended = withoutModel(new Outcome.Interrupted());

  /** Writes the file of {@code --patch}, if there is one. */
  @FunctionalInterface
  public interface PatchWriter {
    /** Returns the changed paths that the patch lacks. */
    List<String> write() throws IOException;
  }

  public HeadlessTask(
      PrintStream out, PrintStream err, OutputFormat format, @Nullable AnswerSchema schema) {
    this.out = out;
    this.err = err;
    this.format = format;
    this.schema = schema;
  }

  /** Builds the agent that {@link #run} takes. */
  public Agent open(AgentBuilder builder) {
    if (schema != null) {
      builder.supervisor(schema);
    }
    return builder.set(GeneralKeys.UNATTENDED.name(), "true").approver(this::refuse).build();
  }

  /**
   * Runs the task, writes the patch and prints the result.
   *
   * @param piped what came on stdin, or empty
   */
  public Outcome run(Agent agent, String task, String piped, PatchWriter patch) {
    Controls controls = agent.controls();
    if (format == OutputFormat.STREAM_JSON) {
      print(JsonRecords.start(controls));
    }
    ProgressPrinter progress = new ProgressPrinter(err, controls.workspace());
    agent.subscribe(
        event -> {
          if (event instanceof AgentEvent.TurnEnded last) {
            ended = last; // It is shown after the patch is made, which can change the outcome.
            return;
          }
          progress.accept(event);
          if (format == OutputFormat.STREAM_JSON) {
            JsonRecords.of(event).ifPresent(this::print);
          }
        });
    SlashCommand.Reply reply = controls.interpret(task, false);
    if (reply instanceof SlashCommand.Prompt prompt) {
      agent.run(
          prompt.text()
              + (piped.isBlank() ? "" : "\n\n<stdin>\n" + piped.stripTrailing() + "\n</stdin>")
              + (schema == null ? "" : "\n\n" + schema.instruction()));
    } else if (reply instanceof SlashCommand.Task && (schema != null || !piped.isBlank())) {
      throw new UsageException(
          "That command takes neither piped text nor --json-schema. Run it alone; a task with"
              + " --continue can then add either.");
    } else if (reply instanceof SlashCommand.Task work) {
      agent.run(work);
    } else if (reply instanceof SlashCommand.Text text && text.failed()) {
      ended = withoutModel(new Outcome.Failed(text.text()));
    } else {
      ended = withoutModel(new Outcome.Answered(text(reply)));
    }
    Outcome ofTurn = ended.outcome();
    ended =
        new AgentEvent.TurnEnded(
            conclude(patch), ended.receipt(), ended.usage(), ended.steps(), ended.took());
    if (reply instanceof SlashCommand.Prompt || reply instanceof SlashCommand.Task) {
      progress.accept(ended);
    }
    report(ofTurn, controls.sessionId());
    return ended.outcome();
  }

  /** Writes the patch, and returns the outcome of the whole task. */
  private Outcome conclude(PatchWriter patch) {
    List<String> gaps = new ArrayList<>();
    if (!ended.receipt().refused().isEmpty()) {
      gaps.add(
          "The last change or command was refused: "
              + PlainText.line(ended.receipt().refused(), 200)
              + ".");
    }
    try {
      List<String> leftOut = patch.write();
      if (!leftOut.isEmpty()) {
        gaps.add("The patch lacks " + PlainText.line(String.join(", ", leftOut), 400) + ".");
      }
    } catch (IOException failure) {
      String earlier = Summaries.reason(ended.outcome());
      return new Outcome.Failed(
          (earlier + " The patch was not written: " + ErrorMessages.describe(failure)).strip());
    }
    return ended.outcome() instanceof Outcome.Answered answered && !gaps.isEmpty()
        ? new Outcome.Incomplete(
            answered.text(), "The task is incomplete. " + String.join(" ", gaps))
        : ended.outcome();
  }

  private static String text(SlashCommand.Reply reply) {
    if (reply instanceof SlashCommand.Text text) {
      return text.text();
    } else if (reply instanceof SlashCommand.Patch patch) {
      return patch.unified();
    } else if (reply instanceof SlashCommand.Switched switched) {
      return switched.text();
    }
    throw new UsageException("That command needs you to choose, so it works only in the REPL.");
  }

  private static AgentEvent.TurnEnded withoutModel(Outcome outcome) {
    return new AgentEvent.TurnEnded(outcome, Receipt.EMPTY, Usage.NONE, 0, Duration.ZERO);
  }

  /** Prints the result. {@code outcome} is the turn's own, which holds the model's answer. */
  private void report(Outcome outcome, String sessionId) {
    String answer = outcome instanceof Outcome.Unverified unverified ? unverified.text() : "";
    Optional<JsonNode> structured = Optional.empty();
    if (outcome instanceof Outcome.Answered answered) {
      structured = schema == null ? structured : schema.answer();
      answer = structured.map(Json::write).orElse(answered.text());
    }
    if (!(ended.outcome() instanceof Outcome.Answered)) {
      err.println("lungo: " + Summaries.reason(ended.outcome()));
    }
    if (format != OutputFormat.TEXT) {
      ObjectNode result = JsonRecords.result(ended, answer, sessionId, refused);
      structured.ifPresent(value -> result.set("structured_output", value));
      print(result);
    } else if (structured.isPresent()) {
      print(structured.get());
    } else if (!answer.isBlank()) {
      out.println(PlainText.strip(answer).stripTrailing());
    }
  }

  /** Prints a record. JSON allows some raw control characters in strings, so those are escaped. */
  private void print(JsonNode record) {
    out.println(PlainText.reveal(Json.write(record)));
  }

  private Approval refuse(Approver.Request request) {
    refused.add(request);
    String advice =
        request.flag().isEmpty() ? "Only the REPL can allow it." : "To allow it: " + request.flag();
    err.println(
        PlainText.reveal(
            "lungo: "
                + request.call().name()
                + " needs approval because "
                + request.reason()
                + ". "
                + advice));
    return Approval.UNATTENDED;
  }
}
