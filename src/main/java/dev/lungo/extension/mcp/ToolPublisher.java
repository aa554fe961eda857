package dev.lungo.extension.mcp;

import dev.lungo.platform.text.PlainText;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Toolbox;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the toolbox in step with one server's tools. */
final class ToolPublisher {
  private static final int LONGEST_TOPIC = 160;

  private final String server;
  private final Toolbox toolbox;
  private final int budget;
  private Set<String> placed = Set.of();
  private @Nullable String topic;

  /** Tools that together take more than {@code budget} characters are found by search. */
  ToolPublisher(String server, Toolbox toolbox, int budget) {
    this.server = server;
    this.toolbox = toolbox;
    this.budget = budget;
  }

  /** The {@code rare} tools are shelved whatever their size. */
  synchronized void place(Collection<Tool> tools, List<Tool> rare) {
    long size =
        tools.stream()
            .map(Tool::spec)
            .mapToLong(
                spec -> spec.name().length() + spec.description().length() + spec.schema().length())
            .sum();
    List<Tool> shelved = new ArrayList<>(size > budget ? tools : List.of());
    shelved.addAll(rare);
    Set<String> now =
        Stream.concat(tools.stream(), rare.stream()).map(Tool::name).collect(Collectors.toSet());
    placed.stream().filter(name -> !now.contains(name)).forEach(toolbox::remove);
    placed = now;
    if (size <= budget) {
      tools.forEach(toolbox::add);
    }
    for (Tool tool : shelved) {
      if (topic == null) { // Fixed from then on, since a change would void the provider's cache.
        String names =
            shelved.stream()
                .map(one -> one.name().split("__", 3)[2])
                .collect(Collectors.joining(", "));
        topic = PlainText.line("MCP server " + server + ": " + names, LONGEST_TOPIC);
      }
      toolbox.defer(tool, topic);
    }
  }
}
