package dev.lungo.cli;

import dev.lungo.conversation.UsageException;
import dev.lungo.headless.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code lungo} with no subcommand: the REPL, or one task. */
final class RootCommand implements Callable<Integer> {
  private final Launch launch;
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
      Flags.option("TEXT", "Do one task, then exit. With -, read it from stdin.", "-p", "--task")
          .build();
  private final OptionSpec format =
      Flags.option("FORMAT", "For a task: text (default), json or stream-json.", "--output-format")
          .build();
  private final OptionSpec schema =
      Flags.option("FILE", "For a task: a JSON Schema that the answer must fit.", "--json-schema")
          .build();
  private final OptionSpec patch =
      Flags.option("FILE", "For a task: write its changes here, for git apply.", "--patch").build();

  RootCommand(Launch launch) {
    this.launch = launch;
  }

  CommandSpec spec() {
    CommandSpec spec = CommandSpec.wrapWithoutInspection(this).name("lungo").addPositional(prompt);
    for (OptionSpec option : List.of(task, format, schema, patch)) {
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
    if (text != null && !words.isEmpty()) {
      throw new UsageException("Put the whole task in quotes: '" + first + "' stands outside it.");
    } else if (text == null && launch.stdin != Stdin.Kind.TERMINAL) {
      text = words.isEmpty() ? "-" : first;
    }
    if (text != null) {
      Format output = Format.parse(Objects.requireNonNullElse(format.getValue(), "text"));
      return new TaskLauncher(launch, output, path(schema), path(patch))
          .run(launch.settings(), text);
    }
    for (OptionSpec option : List.of(format, schema, patch)) {
      if (option.getValue() != null) {
        throw new UsageException(option.longestName() + " goes with --task.");
      }
    }
    return ReplLauncher.run(launch, launch::settings, first);
  }

  private @Nullable Path path(OptionSpec option) {
    String name = option.getValue();
    return name == null ? null : launch.directory.resolve(name);
  }
}
