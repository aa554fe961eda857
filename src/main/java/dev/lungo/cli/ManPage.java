package dev.lungo.cli;

import dev.lungo.config.LungoVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Writes the man page and the completion script from the commands themselves. The build runs it.
 */
final class ManPage {
  private static final String ENDING =
      """
      .SH EXIT STATUS
      0 done; 1 failed; 2 wrong usage or settings; 3 a limit or the loop guard stopped the task;
      4 the check of \\-\\-verify still fails; 5 the last change or command was refused, or
      \\-\\-patch lacks part of the work; 130 interrupted.
      .SH ENVIRONMENT
      .TP
      .B OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL
      The endpoint. A .env file in the current directory may set them too.
      .TP
      .B LUNGO_HOME
      One folder for all of lungo's files, in place of the XDG directories.
      .TP
      .B LUNGO_JAVA, LUNGO_JAVA_OPTS
      The java program, and more options for it.
      .SH FILES
      .TP
      .I ~/.config/lungo/settings.json
      Your settings.
      .TP
      .I .lungo/settings.json
      The project's settings, once you trust them.
      .SH SEE ALSO
      The manual is in share/doc/lungo of the installation.
      """;

  private ManPage() {}

  /** The one argument is the {@code share} folder to write in. */
  public static void main(String[] args) throws IOException {
    Path share = Path.of(args[0]);
    CommandLine lungo = CommandTree.whole(LaunchContext.detached(Map.of(), share));
    Files.writeString(
        Files.createDirectories(share.resolve("man/man1")).resolve("lungo.1"),
        page(lungo.getCommandSpec()));
    Files.writeString(
        Files.createDirectories(share.resolve("bash-completion/completions")).resolve("lungo"),
        AutoComplete.bash("lungo", lungo));
  }

  private static String page(CommandSpec lungo) {
    StringBuilder page =
        new StringBuilder(".TH LUNGO 1 \"\" \"lungo " + LungoVersion.CURRENT + "\"\n");
    page.append(".SH NAME\nlungo \\- ")
        .append(roff(lungo.usageMessage().description()))
        .append(".SH SYNOPSIS\n");
    for (String line : lungo.usageMessage().customSynopsis()) {
      page.append(roff(line.strip())).append(".br\n");
    }
    page.append(".SH OPTIONS\n");
    for (OptionSpec option : lungo.options()) {
      String label = option.typeInfo().isBoolean() ? "" : " " + option.paramLabel();
      page.append(".TP\n.B ")
          .append(roff(String.join(", ", option.names()) + label))
          .append(roff(option.description()));
    }
    page.append(".SH COMMANDS\n");
    lungo.subcommands().values().forEach(command -> describe(command.getCommandSpec(), page));
    return page + ENDING;
  }

  private static void describe(CommandSpec command, StringBuilder page) {
    page.append(".TP\n.B ")
        .append(roff(command.qualifiedName()))
        .append(roff(command.usageMessage().description()));
    command.subcommands().values().stream()
        .distinct()
        .forEach(sub -> describe(sub.getCommandSpec(), page));
  }

  /** Escapes one line of text, so that roff reads nothing in it as a command. */
  private static String roff(String... words) {
    return "\\&" + String.join(" ", words).replace("\\", "\\e").replace("-", "\\-") + "\n";
  }
}
