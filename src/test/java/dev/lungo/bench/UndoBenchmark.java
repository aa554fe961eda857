package dev.lungo.bench;

import static dev.lungo.testing.ScriptedModel.call;

import dev.lungo.agent.Agent;
import dev.lungo.conversation.AgentEvent;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.Mode;
import dev.lungo.testing.Project;
import dev.lungo.testing.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What snapshots and undo cost in a tree of 30,000 files, or as many as the argument says. */
public final class UndoBenchmark {
  private static final int TURNS = 11;

  private final Project project;
  private final ScriptedModel model = new ScriptedModel();
  private long replied;
  private long started;

  private UndoBenchmark(Project project) {
    this.project = project;
  }

  public static void main(String[] args) throws Exception {
    int files = args.length > 0 ? Integer.parseInt(args[0]) : 30_000;
    Path temporary = Files.createTempDirectory("lungo-bench");
    Project project = new Project(temporary);
    try {
      for (int at = 0; at < files; at++) {
        project.write(
            "src/m" + at / 400 + "/p" + at / 20 % 20 + "/C" + at + ".java",
            ("int field" + at + ";\n").repeat(200));
      }
      new UndoBenchmark(project).measure(files + " files: ");
    } finally {
      project.sh("rm -rf '" + temporary + "'");
    }
  }

  private void measure(String label) {
    try (Agent agent = agent()) {
      row(label + "wait for the first snapshot ever", waitIn(agent, 0));
      long[] waits = new long[TURNS];
      Arrays.setAll(waits, turn -> waitIn(agent, turn + 1));
      Arrays.sort(waits);
      row(label + "wait before a command in later turns (median)", waits[TURNS / 2]);
      long begun = System.nanoTime();
      Project.slash(agent, "undo", "");
      row(label + "/undo", System.nanoTime() - begun);
    }
    if (Files.exists(project.root.resolve("made" + TURNS))
        || !Files.exists(project.root.resolve("made0"))) {
      throw new AssertionError("The commands or the undo did not work.");
    }
    try (Agent agent = agent()) {
      row(label + "wait for the first snapshot of a later session", waitIn(agent, 0));
    }
  }

  private Agent agent() {
    return project
        .agent(model)
        .mode(Mode.BYPASS)
        .listener(
            event -> {
              if (event instanceof AgentEvent.ToolStarted) {
                started = System.nanoTime();
              }
            })
        .build();
  }

  /** From the model's reply to the start of its command. */
  private long waitIn(Agent agent, int turn) {
    model.then(
        request -> {
          Message.Assistant reply =
              call("run_command", "command", "touch made" + turn).reply(request);
          replied = System.nanoTime();
          return reply;
        });
    agent.run("Make a file.");
    return started - replied;
  }

  private static void row(String figure, long nanos) {
    System.out.println("| " + figure + " | " + nanos / 1_000_000 + " ms |");
  }
}
