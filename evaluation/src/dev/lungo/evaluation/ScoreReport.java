package dev.lungo.evaluation;

import static dev.lungo.evaluation.UserEndpoint.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.evaluation.AgentTrace.TracedStep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Prints the figures, and keeps them in a folder that is up to date after every task. */
final class ScoreReport {
  private static final String ROW = "%-24s %-8s %5s %9s %7s %6s %8s %7s  %s";

  private final Path folder;
  private final UnaryOperator<String> redact;
  private final ObjectNode run = JSON.createObjectNode().put("version", 1);
  private final ArrayNode tasks = JSON.createArrayNode();
  private final ObjectNode skipped = JSON.createObjectNode();

  ScoreReport(Path folder, EvalOptions options, String lungo, UnaryOperator<String> redact) {
    this.folder = folder;
    this.redact = redact;
    run.put("agent", options.agent.isEmpty() ? "lungo" : options.agent);
    run.put("lungo", lungo).put("proxied", !options.agent.isEmpty());
    run.put("confined", !options.unconfined).put("complete", false);
    ArrayNode flags = run.putArray("flags");
    options.tuningFlags().forEach(flags::add);
    flags.add("--timeout=" + options.timeout).add("--force-calls=" + options.forceCalls);
  }

  void skip(EvalTask task) {
    skipped.put(task.name(), task.toolchain().description);
    System.out.println("skipped " + task.name() + ": it needs " + task.toolchain().description);
  }

  /** Keeps a file of the task, such as its transcript. */
  void keep(EvalTask task, String name, String text) throws IOException {
    Path own = Files.createDirectories(folder.resolve(task.name()));
    Files.writeString(own.resolve(name), redact.apply(text));
  }

  void add(EvalTask task, AgentTrace trace, boolean solved, Duration time) throws IOException {
    if (tasks.isEmpty()) {
      run.put("model", trace.model());
      System.out.println(
          ROW.formatted("task", "", "steps", "tokens in", "out", "cached", "cost", "time", "lost"));
    }
    List<TracedStep> steps = trace.steps();
    ObjectNode row = tasks.addObject().put("name", task.name()).put("level", task.level());
    row.put("solved", solved).put("timed_out", trace.process().timedOut());
    row.put("error", trace.error()).put("steps", steps.size());
    row.put("input_tokens", steps.stream().mapToLong(TracedStep::inputTokens).sum());
    row.put("output_tokens", steps.stream().mapToLong(TracedStep::outputTokens).sum());
    row.put("cached_tokens", steps.stream().mapToLong(TracedStep::cachedTokens).sum());
    row.put("cached_share", cachedShare(row)).put("cost_usd", trace.cost());
    row.put("duration_ms", time.toMillis());
    ObjectNode lost = row.putObject("lost_steps");
    LostStep.count(steps).forEach((kind, count) -> lost.put(kind.label(), count));
    save();
    print(task.name(), solved ? "solved" : trace.process().timedOut() ? "timeout" : "failed", row);
  }

  /** Prints the totals. A run in which no task was finished has no score. */
  void finish(int planned) throws IOException {
    if (!tasks.isEmpty()) {
      run.put("complete", tasks.size() == planned);
      save();
      ObjectNode total = total();
      print("total", "", total);
      System.out.println("Results and transcripts: " + folder);
      System.out.printf(
          "solved %s of %d%s%s%n",
          total.path("solved"),
          tasks.size(),
          skipped.isEmpty() ? "" : ", " + skipped.size() + " skipped",
          tasks.size() == planned ? "" : ", stopped with " + (planned - tasks.size()) + " to go");
    }
  }

  private ObjectNode total() {
    ObjectNode total = JSON.createObjectNode().put("tasks", tasks.size());
    for (String field :
        List.of(
            "solved", "steps", "input_tokens", "output_tokens", "cached_tokens", "duration_ms")) {
      total.put(field, (long) sum(field));
    }
    boolean priced = tasks.findValues("cost_usd").stream().anyMatch(JsonNode::isNumber);
    total.put("cached_share", cachedShare(total)).put("cost_usd", priced ? sum("cost_usd") : null);
    ObjectNode lost = total.putObject("lost_steps");
    for (LostStep kind : LostStep.values()) {
      lost.put(kind.label(), (long) sum(kind.label()));
    }
    return total;
  }

  private double sum(String field) {
    return tasks.findValues(field).stream().mapToDouble(JsonNode::asDouble).sum();
  }

  private static double cachedShare(JsonNode row) {
    return row.path("cached_tokens").asDouble() / Math.max(1, row.path("input_tokens").asLong());
  }

  private void save() throws IOException {
    run.set("total", total());
    run.set("skipped", skipped);
    run.set("tasks", tasks);
    Path draft = Files.createDirectories(folder).resolve("results.json.new");
    Files.writeString(draft, redact.apply(run.toPrettyString()) + "\n");
    Files.move(draft, folder.resolve("results.json"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static void print(String name, String verdict, JsonNode row) {
    StringJoiner lost = new StringJoiner(", ").setEmptyValue("0");
    for (var kind : row.path("lost_steps").properties()) {
      if (kind.getValue().asInt() > 0) {
        lost.add(kind.getValue() + " " + kind.getKey().replace('_', ' '));
      }
    }
    JsonNode cost = row.path("cost_usd");
    System.out.println(
        ROW.formatted(
            name,
            verdict,
            row.path("steps"),
            row.path("input_tokens"),
            row.path("output_tokens"),
            Math.round(100 * cachedShare(row)) + "%",
            cost.isNumber() ? String.format(Locale.ROOT, "$%.4f", cost.asDouble()) : "-",
            String.format(Locale.ROOT, "%.1f s", row.path("duration_ms").asDouble() / 1000),
            lost));
  }
}
