package dev.lungo.cli;

import dev.lungo.config.Directories;
import dev.lungo.config.Settings;
import dev.lungo.conversation.UsageException;
import dev.lungo.extension.hook.Hooks;
import dev.lungo.frontend.headless.OutputFormat;
import dev.lungo.history.worktree.Worktree;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Runs {@code lungo} with no subcommand, which starts the REPL or does one task. */
final class RootCommand implements Callable<Integer> {
  private final LaunchContext launch;
  private final PositionalParamSpec prompt =
      PositionalParamSpec.builder()
          .type(List.class)
          .auxiliaryTypes(String.class)
          .arity("0..*")
          .index("0..*")
          .paramLabel("PROMPT")
          .description("The first turn of the REPL.")
          .build();
  private final OptionSpec task =
      SettingFlags.option(
              "TEXT", "Do one task, then exit. With -, read it from stdin.", "-p", "--task")
          .build();
  private final OptionSpec format =
      SettingFlags.option(
              "FORMAT", "For a task: text (default), json or stream-json.", "--output-format")
          .build();
  private final OptionSpec schema =
      SettingFlags.option(
              "FILE", "For a task: a JSON Schema that the answer must fit.", "--json-schema")
          .build();
  private final OptionSpec patch =
      SettingFlags.option("FILE", "For a task: write its changes here, for git apply.", "--patch")
          .build();

  private final OptionSpec worktree =
      SettingFlags.option(
              "NAME", "Work in a git worktree, and leave this checkout alone.", "-w", "--worktree")
          .arity("0..1")
          .fallbackValue("")
          .build();

  RootCommand(LaunchContext launch) {
    this.launch = launch;
  }

  CommandSpec spec() {
    CommandSpec spec =
        CommandSpec.wrapWithoutInspection(this).interpolateVariables(false).name("lungo");
    spec.addPositional(prompt);
    for (OptionSpec option : List.of(task, format, schema, patch, worktree)) {
      spec.addOption(option);
    }
    spec.usageMessage()
        .customSynopsis(
            "lungo [OPTIONS] [PROMPT]",
            "       lungo [OPTIONS] --task TEXT",
            "       lungo COMMAND")
        .description("A terminal coding agent for any OpenAI-compatible endpoint.");
    return spec;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<String> words = Objects.requireNonNullElse(prompt.getValue(), List.of());
    String first = String.join(" ", words);
    String text = task.getValue();
    if (!words.isEmpty() && CommandTree.NAMES.contains(words.get(0))) {
      throw new UsageException(
          "Put the command first, as in: lungo " + words.get(0) + " --workspace DIR");
    } else if (text != null && !words.isEmpty()) {
      throw new UsageException("Put the whole task in quotes: '" + first + "' stands outside it.");
    } else if (text == null && launch.stdin != PipedInput.Kind.TERMINAL) {
      text = words.isEmpty() ? "-" : first;
    }
    for (OptionSpec option : List.of(format, schema, patch)) {
      if (text == null && option.getValue() != null) {
        throw new UsageException(option.longestName() + " goes with --task.");
      }
    }
    String name = worktree.getValue();
    return name == null ? start(launch::settings, text, first) : startInWorktree(name, text, first);
  }

  private int start(Supplier<Settings> settings, @Nullable String text, String first)
      throws IOException, InterruptedException {
    if (text == null) {
      return ReplLauncher.run(launch, settings, first);
    }
    OutputFormat output = OutputFormat.parse(Objects.requireNonNullElse(format.getValue(), "text"));
    return new TaskLauncher(launch, output, path(schema), path(patch)).run(settings.get(), text);
  }

  /** Starts in a git worktree, with the settings and the trust of the original checkout. */
  private int startInWorktree(String name, @Nullable String text, String first)
      throws IOException, InterruptedException {
    Settings here = launch.settings();
    Path home =
        here.directories()
            .data()
            .resolve("worktrees")
            .resolve(Directories.nameFor(here.workspace()));
    Worktree copy =
        Worktree.open(here.workspace(), home, name, here.environment(), Hooks.forWorktrees(here));
    launch.err.println("lungo: " + PlainText.strip(copy.describe()));
    try {
      return start(() -> launch.settings().in(copy.folder()), text, first);
    } finally {
      PlainText.strip(copy.tidy()).lines().forEach(line -> launch.err.println("lungo: " + line));
    }
  }

  private @Nullable Path path(OptionSpec option) {
    String name = option.getValue();
    return name == null ? null : launch.resolve(name);
  }
}
