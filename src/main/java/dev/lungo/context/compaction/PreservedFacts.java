package dev.lungo.context.compaction;

import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolCall;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.files.Patch;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.TokenEstimate;
import dev.lungo.tool.IndirectCall;
import dev.lungo.tool.ToolTraits;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The facts that lungo keeps next to a summary, because a model might get them wrong: changed
 * files, failed commands and the checklist. They are read from the messages, including the notes of
 * an earlier compaction, so they also survive a resume.
 */
final class PreservedFacts {
  static final String SUMMARY =
      "To fit the window, lungo has kept only the user's words above, some already dealt with,"
          + " and this summary of the rest:\n";

  private static final String CHANGED = "Files changed so far, as lungo saw:\n";
  private static final String FAILED = "Commands that failed when last run:\n";
  private static final String PLAN = "Your checklist, from your last update_plan call:\n";
  private static final List<String> HEADINGS =
      List.of(SUMMARY, CHANGED, FAILED, PLAN, StandingInstructions.HEADING);
  private static final int MAX_LINE_CHARS = 200;

  private final Path root;
  private final Set<String> changed = new LinkedHashSet<>();
  private final Set<String> failed = new LinkedHashSet<>();
  private String plan = "";

  /** Reads the facts from a conversation about the workspace at {@code root}. */
  PreservedFacts(List<Message> messages, Collection<String> alsoChanged, Path root) {
    this.root = root;
    Map<String, ToolCall> calls = new HashMap<>();
    for (Message message : messages) {
      if (message instanceof Message.Assistant reply) {
        IndirectCall.unwrapped(reply).forEach(call -> calls.put(call.id(), call));
      } else if (message instanceof Message.User note && !note.typed()) {
        readEarlierNote(note.text());
      } else if (message instanceof Message.ToolResult result) {
        ToolCall call = calls.remove(result.callId());
        if (call != null) {
          observe(call, ToolTraits.of(result.tool()), result.output());
        }
      }
    }
    alsoChanged.forEach(path -> changed.add(PlainText.line(path, MAX_LINE_CHARS)));
  }

  static boolean isCompactionNote(Message.User note) {
    return !note.typed() && HEADINGS.stream().anyMatch(note.text()::startsWith);
  }

  /** The user's own messages, in order. If not all fit the budget, later ones are preferred. */
  static List<Message> userPrompts(List<Message> messages, int budget) {
    Deque<Message> kept = new ArrayDeque<>();
    for (int at = messages.size() - 1; at >= 0; at--) {
      if (messages.get(at) instanceof Message.User user
          && user.typed()
          && TokenEstimate.of(user) <= budget) {
        kept.addFirst(user);
        budget -= TokenEstimate.of(user);
      }
    }
    return List.copyOf(kept);
  }

  /** The facts as notes. Each list keeps its latest entries within {@code budget} tokens. */
  List<Message> notes(int budget) {
    return Stream.of(
            list(CHANGED, changed, budget),
            list(FAILED, failed, budget / 2),
            plan.isEmpty() ? "" : PLAN + plan)
        .filter(text -> !text.isEmpty())
        .<Message>map(Message.User::note)
        .toList();
  }

  private void readEarlierNote(String note) {
    if (note.startsWith(PLAN)) {
      plan = note.substring(PLAN.length());
    } else if (note.startsWith(CHANGED) || note.startsWith(FAILED)) {
      note.lines()
          .filter(line -> line.startsWith("- "))
          .forEach(line -> (note.startsWith(CHANGED) ? changed : failed).add(line.substring(2)));
    }
  }

  /** The call is as the model wrote it, perhaps with another agent's names. */
  private void observe(ToolCall call, ToolTraits tool, ToolOutput output) {
    boolean ok = output.status() == ToolOutput.Status.OK;
    switch (tool.kind()) {
      case PLAN -> plan = ok ? call.arguments() : plan;
      case EDIT -> {
        if (ok) {
          paths(call, tool).forEach(this::markChanged);
        }
      }
      case EXECUTE -> {
        String command = oneLine(command(call, tool));
        if (ok || output.status() == ToolOutput.Status.FAILED) {
          failed.remove(command);
          if (!ok) {
            failed.add(command);
          }
        }
      }
      default -> {}
    }
  }

  /** The command line, or for a run of tests, the tool's name and its choice of tests. */
  private static String command(ToolCall call, ToolTraits tool) {
    var arguments = LenientJson.object(call.arguments());
    return tool.standsForCommand()
        ? tool.name() + " " + tool.argument(arguments, "tests")
        : tool.argument(arguments, "command");
  }

  private static List<String> paths(ToolCall call, ToolTraits tool) {
    return tool.name().equals("apply_patch")
        ? Patch.pathsIn(call.arguments())
        : List.of(tool.argument(LenientJson.object(call.arguments()), "path"));
  }

  private void markChanged(String written) {
    String path = oneLine(written.replace(root + "/", ""));
    changed.remove(path);
    changed.add(path);
  }

  private static String oneLine(String value) {
    return value.isBlank() ? "?" : PlainText.line(value.replace('\n', ' '), MAX_LINE_CHARS);
  }

  private static String list(String heading, Set<String> entries, int budget) {
    List<String> lines = entries.stream().map(entry -> "- " + entry).toList();
    int first = lines.size();
    while (first > 0 && budget > 0) {
      budget -= TokenEstimate.of(lines.get(--first));
    }
    return lines.isEmpty()
        ? ""
        : heading
            + (first > 0 ? "(older ones are left out)\n" : "")
            + String.join("\n", lines.subList(first, lines.size()));
  }
}
