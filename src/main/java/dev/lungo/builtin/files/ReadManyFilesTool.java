package dev.lungo.builtin.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.Action;
import dev.lungo.tool.NestedCalls;
import dev.lungo.tool.NestedCalls.Part;
import dev.lungo.tool.Tool;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Gemini CLI's {@code read_many_files}, which is never offered. It calls {@code list_files} for
 * each glob and {@code read_file} for each file, until one page is full.
 */
final class ReadManyFilesTool implements Tool.Planner<ReadManyFilesTool.Args> {
  /** With less room than this, no other file is begun. */
  private static final int MIN_CHARS = 500;

  private final OutputBudget budget;

  record Args(List<String> paths, @Nullable List<String> exclude) {}

  ReadManyFilesTool(OutputBudget budget) {
    this.budget = budget;
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException {
    if (args.paths().isEmpty()) {
      throw new ToolException("The argument 'paths' is empty.");
    }
    return new Action(
        new Effect.Internal(String.join(", ", args.paths())), call -> read(args, call.nested()));
  }

  private ToolOutput read(Args args, NestedCalls calls) {
    StringJoiner text = new StringJoiner("\n");
    Set<String> files = new LinkedHashSet<>();
    for (String path : args.paths()) {
      if (!path.contains("*") && !path.endsWith("/")) {
        files.add(path);
        continue;
      }
      ObjectNode listing = Json.object().put("glob", path);
      Objects.requireNonNullElse(args.exclude(), List.<String>of())
          .forEach(listing.putArray("exclude")::add);
      ToolOutput listed = calls.run(new Part("list_files", listing));
      for (String line : listed.text().lines().toList()) {
        if (!listed.isClean() || !ListFilesTool.isEntry(line)) {
          text.add(path + ": " + line);
        } else if (!line.endsWith("/")) {
          files.add(line);
        }
      }
    }

    List<Message.Image> images = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    boolean any = false;
    for (String file : files) {
      int room = budget.page() - text.length();
      if (room < MIN_CHARS) {
        unread.add(file);
        continue;
      }
      ToolOutput page =
          calls.run(new Part("read_file", Json.object().put("path", file).put("max_chars", room)));
      text.add("--- " + file + " ---").add(page.text());
      images.addAll(page.images());
      any |= page.isClean();
    }
    if (!unread.isEmpty()) {
      text.add("[No room for these, so not read: " + String.join(", ", unread) + "]");
    }
    return new ToolOutput(
        any ? ToolOutput.Status.OK : ToolOutput.Status.FAILED, text.toString(), images, null);
  }
}
