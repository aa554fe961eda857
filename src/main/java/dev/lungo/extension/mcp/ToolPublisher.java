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

/** Keeps the toolbox in step with one server's tools. */
final class ToolPublisher {
  private static final int MAX_TOPIC_LENGTH = 160;

  private final String server;
  private final Toolbox toolbox;
  private final int budget;
  private Set<String> published = Set.of();

  /** If the tools together take more than {@code budget} characters, they are all deferred. */
  ToolPublisher(String server, Toolbox toolbox, int budget) {
    this.server = server;
    this.toolbox = toolbox;
    this.budget = budget;
  }

  /** Replaces the server's tools in the toolbox. The {@code rare} ones are always deferred. */
  synchronized void publish(Collection<Tool> tools, List<Tool> rare) {
    long size =
        tools.stream()
            .map(Tool::spec)
            .mapToLong(
                spec -> spec.name().length() + spec.description().length() + spec.schema().length())
            .sum();
    List<Tool> deferred = new ArrayList<>(size > budget ? tools : List.of());
    deferred.addAll(rare);
    Set<String> now =
        Stream.concat(tools.stream(), rare.stream()).map(Tool::name).collect(Collectors.toSet());
    published.stream().filter(name -> !now.contains(name)).forEach(toolbox::remove);
    published = now;
    if (size <= budget) {
      tools.forEach(toolbox::add);
    }
    String names =
        deferred.stream()
            .map(one -> one.name().split("__", 3)[2])
            .collect(Collectors.joining(", "));
    String topic = PlainText.line("MCP server " + server + ": " + names, MAX_TOPIC_LENGTH);
    deferred.forEach(tool -> toolbox.defer(tool, topic));
  }
}
