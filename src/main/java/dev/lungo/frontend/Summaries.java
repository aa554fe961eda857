package dev.lungo.frontend;

import static dev.lungo.platform.text.Quantities.count;
import static dev.lungo.platform.text.Quantities.money;
import static dev.lungo.platform.text.Quantities.time;
import static dev.lungo.platform.text.Quantities.tokens;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.Receipt;
import dev.lungo.conversation.TestCounts;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Usage;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Describes calls, outcomes and receipts for every front end. All its text is safe to print. */
public final class Summaries {
  /** The most files, and the most commits, that a receipt lists. */
  public static final int MAX_CHANGES = 20;

  private static final int WIDTH = 200;

  private Summaries() {}

  /** One word for a call, such as "read" or "run". */
  public static String verb(ToolCall call) {
    return PlainText.line(ToolTraits.of(call.name()).verb(), 64);
  }

  /** The verb and the subject, such as "read Cart.java". */
  public static String title(ToolCall call, @Nullable Effect effect, Workspace workspace) {
    return (verb(call) + " " + subject(call, effect, workspace)).strip();
  }

  /** What a call acts on: a path, a pattern, a command. Empty if that is not known. */
  public static String subject(ToolCall call, @Nullable Effect effect, Workspace workspace) {
    String subject;
    if (ToolTraits.of(call.name()).standsForCommand()) {
      subject = ToolTraits.of(call.name()).argument(arguments(call), "tests");
      subject = subject.isBlank() ? "all" : subject;
    } else if (effect instanceof Effect.Run run) {
      subject = run.command();
    } else if (effect instanceof Effect.Edit edit) {
      subject = workspace.display(edit.path());
    } else if (effect instanceof Effect.External external) {
      String verb = verb(call) + " "; // The description may begin with it, and it is shown anyway.
      subject =
          external
              .description()
              .substring(external.description().startsWith(verb) ? verb.length() : 0);
    } else if (effect instanceof Effect.Internal internal) {
      subject = internal.description();
    } else {
      JsonNode arguments = arguments(call);
      ToolTraits tool = ToolTraits.of(call.name()); // A saved call has the model's own names.
      String path = tool.argument(arguments, "path");
      subject =
          effect instanceof Effect.Read read
              ? workspace.display(read.path())
              : path.isEmpty() ? tool.argument(arguments, "command") : path;
      String pattern = arguments.path("pattern").asText(arguments.path("glob").asText());
      if (!pattern.isEmpty()) {
        boolean everywhere = subject.isEmpty() || subject.equals(".");
        subject = '"' + pattern + '"' + (everywhere ? "" : " in " + subject);
      }
    }
    return PlainText.line(subject, WIDTH);
  }

  /** What went wrong with a call, such as "exit 1" or "not run: …". Empty if nothing did. */
  public static String failure(ToolOutput output) {
    String first = PlainText.line(output.text(), WIDTH);
    return switch (output.status()) {
      case OK -> output.hiddenFailure();
      case FAILED -> output.exitCode() == null ? first : "exit " + output.exitCode();
      case NOT_RUN -> "not run: " + first.replaceFirst("(?i)^not run[:.] *", "");
      case INTERRUPTED -> "interrupted";
    };
  }

  /** Why a turn ended other than with an answer. Empty if it was answered. */
  public static String reason(Outcome outcome) {
    String reason = "";
    if (outcome instanceof Outcome.StepCapReached cap) {
      reason =
          "Stopped after "
              + count(cap.steps(), "step")
              + " (--max-steps). To go on, say \"go on\", here or with --continue.";
    } else if (outcome instanceof Outcome.Stopped stopped) {
      reason = stopped.reason();
    } else if (outcome instanceof Outcome.Unverified unverified) {
      reason = unverified.reason();
    } else if (outcome instanceof Outcome.Incomplete incomplete) {
      reason = incomplete.reason();
    } else if (outcome instanceof Outcome.Failed failed) {
      reason = failed.reason();
    } else if (outcome instanceof Outcome.Interrupted) {
      reason = "Interrupted.";
    }
    return PlainText.strip(reason);
  }

  /** Such as "done · 41s · 6 steps · 12k tokens (9k cached) · $0.02". */
  public static String headline(AgentEvent.TurnEnded ended) {
    Usage usage = ended.usage();
    StringJoiner line = new StringJoiner(" · ");
    line.add(ended.outcome().label()).add(time(ended.took())).add(count(ended.steps(), "step"));
    if (usage.input() + usage.output() > 0) {
      String cached = usage.cached() > 0 ? " (" + tokens(usage.cached()) + " cached)" : "";
      line.add(
          tokens(usage.input()) + " tokens in" + cached + ", " + tokens(usage.output()) + " out");
    }
    if (usage.cost() != null) {
      line.add(money(usage.cost()));
    }
    return line.toString();
  }

  /** The receipt, as lines that begin with a label nine columns wide. */
  public static List<String> receipt(Receipt receipt) {
    List<String> lines = new ArrayList<>();
    List<Receipt.Change> changes = receipt.changes();
    for (Receipt.Change change : changes.subList(0, Math.min(changes.size(), MAX_CHANGES))) {
      lines.add(
          (lines.isEmpty() ? "changed  " : "         ")
              + PlainText.line(change.path(), WIDTH)
              + "  "
              + extent(change)
              + (change.byShell() ? "  by shell" : ""));
    }
    if (changes.size() > MAX_CHANGES) {
      lines.add("         and " + (changes.size() - MAX_CHANGES) + " more");
    }
    if (receipt.head() != null) {
      lines.addAll(headMove(receipt.head()));
    }
    if (receipt.lastCheck() != null) {
      lines.add("last run " + check(receipt.lastCheck(), !changes.isEmpty()));
      if (receipt.lastCheck().tests() != null) {
        lines.add("tests    " + tests(receipt.lastCheck().tests()));
      }
    } else if (!changes.isEmpty()) {
      lines.add("last run nothing was run to check this");
    }
    if (!receipt.refused().isEmpty()) {
      lines.add("refused  " + PlainText.line(withVerb(receipt.refused()), WIDTH));
    }
    receipt
        .warnings()
        .forEach(warning -> lines.add("warning  " + PlainText.line(warning, 2 * WIDTH)));
    receipt.jobs().forEach(job -> lines.add("running  " + PlainText.line(job, WIDTH)));
    return lines;
  }

  /** Such as "+3 -1", "new +3" or "deleted". */
  public static String extent(Receipt.Change change) {
    boolean counted = change.added() + change.removed() > 0;
    return switch (change.kind()) {
      case ADDED -> counted ? "new +" + change.added() : "new";
      case DELETED -> "deleted";
      case MODIFIED -> counted ? "+" + change.added() + " -" + change.removed() : "modified";
    };
  }

  /** Such as "sh test.sh exit 0, 6s, after the last change". */
  public static String check(Receipt.Check check, boolean anyChange) {
    String order = anyChange ? ", after the last change" : "";
    return PlainText.line(withVerb(check.command()), 80)
        + ("  " + check.ending() + ", ")
        + time(check.took())
        + (check.stale() ? ", but files changed after it" : order);
  }

  /** The text, with the verb that the user has seen in place of a built-in tool's name. */
  private static String withVerb(String call) {
    String first = call.split(" ", 2)[0];
    return first.contains("_")
        ? ToolTraits.of(first).verb() + call.substring(first.length())
        : call;
  }

  /** Such as "12 run, 1 failed, 2 skipped". */
  private static String tests(TestCounts tests) {
    if (tests.equals(TestCounts.UNCOUNTED)) {
      return "passed; the runner gave no count";
    }
    return (tests.partial() ? "at least " : "")
        + (tests.run() + " run, " + tests.failed() + " failed, " + tests.skipped() + " skipped");
  }

  /** The commits, and the change of branch or any other move that they do not explain. */
  private static List<String> headMove(Receipt.HeadMove head) {
    List<String> lines = new ArrayList<>();
    List<Receipt.Commit> commits = head.commits();
    for (Receipt.Commit commit : commits.subList(0, Math.min(commits.size(), MAX_CHANGES))) {
      lines.add("commit   " + PlainText.line(commit.id() + " " + commit.subject(), WIDTH));
    }
    if (commits.size() > MAX_CHANGES) {
      lines.add("         and " + (commits.size() - MAX_CHANGES) + " more");
    }
    if (!head.fromBranch().equals(head.toBranch())) {
      String from = branch(head.fromBranch(), head.fromCommit());
      lines.add("branch   " + from + " -> " + branch(head.toBranch(), head.toCommit()));
    } else if (commits.isEmpty() || !commits.get(commits.size() - 1).id().equals(head.toCommit())) {
      String move =
          head.fromCommit().equals(head.toCommit())
              ? " is still at "
              : " moved from "
                  + (head.fromCommit().isEmpty() ? "no commit" : head.fromCommit())
                  + " to ";
      String name = head.toBranch().isEmpty() ? "HEAD" : PlainText.line(head.toBranch(), 80);
      lines.add("branch   " + name + move + head.toCommit());
    }
    return lines;
  }

  private static String branch(String name, String commit) {
    return name.isEmpty()
        ? "none" + (commit.isEmpty() ? "" : " (at " + commit + ")")
        : PlainText.line(name, 80);
  }

  private static JsonNode arguments(ToolCall call) {
    try {
      return Json.parseLeniently(call.arguments());
    } catch (IOException malformed) {
      return Json.object();
    }
  }
}
