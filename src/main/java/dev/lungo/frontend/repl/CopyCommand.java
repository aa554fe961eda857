package dev.lungo.frontend.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.agent.Controls;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.process.ProgramPath;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * {@code /copy}, which puts an answer or one of its code blocks on the clipboard. On the user's own
 * machine the system's program does that. Over SSH that would be the wrong machine's clipboard, so
 * the terminal is asked instead (OSC 52), through tmux if lungo runs in it.
 */
record CopyCommand(ReplScreen ui, Controls controls) {
  private static final int PROGRAM_SECONDS = 5;

  SlashCommand command() {
    return new SlashCommand(
            "copy",
            "[N] [code]",
            "Copy the last answer, the Nth last, or a code block",
            true,
            (words, turn) -> run(words))
        .replaceable();
  }

  private SlashCommand.Reply run(String arguments) throws InterruptedException {
    String number = arguments.replaceFirst("(?i)code", "").strip();
    if (!number.matches("|[1-9]\\d{0,5}")) {
      throw new UsageException("Use /copy, /copy 2 for the answer before the last, or /copy code.");
    }
    List<String> answers =
        controls.messages().stream()
            .filter(message -> message instanceof Message.Assistant && !message.text().isBlank())
            .map(Message::text)
            .filter(text -> !arguments.equalsIgnoreCase("code") || !codeBlocks(text).isEmpty())
            .toList();
    int back = number.isEmpty() ? 1 : Integer.parseInt(number);
    if (back > answers.size()) {
      throw new UsageException(
          answers.isEmpty()
              ? "There is no "
                  + (arguments.equalsIgnoreCase("code") ? "code block" : "answer")
                  + " to copy yet."
              : "This conversation has only " + Quantities.count(answers.size(), "answer") + ".");
    }
    String answer = answers.get(answers.size() - back);
    if (number.equals(arguments)) {
      return copy(answer.strip());
    }
    List<String> blocks = codeBlocks(answer);
    if (blocks.size() < 2) {
      return blocks.isEmpty()
          ? new SlashCommand.Text("That answer has no code block.")
          : copy(blocks.get(0));
    }
    return new SlashCommand.Choice(
        "Copy which block?",
        blocks.stream()
            .map(
                block ->
                    new SlashCommand.Option(PlainText.line(block, 70), (none, turn) -> copy(block)))
            .toList());
  }

  /** The fenced blocks, without the indentation that they have in a list. */
  private static List<String> codeBlocks(String markdown) {
    return Pattern.compile("(?ms)^( *)(`{3,}+|~{3,}+)[^\\n`]*\\n(.*?)(\\n *\\2[`~]* *$|\\z)")
        .matcher(markdown)
        .results()
        .map(block -> block.group(3).replaceAll("(?m)^ {0," + block.group(1).length() + "}", ""))
        .toList();
  }

  private SlashCommand.Reply copy(String raw) throws InterruptedException {
    String text = PlainText.strip(raw); // It may be pasted into a terminal.
    Map<String, String> environment = ui.console.environment();
    String size = Quantities.count(text.lines().count(), "line");
    boolean remote =
        environment.containsKey("SSH_CONNECTION") || environment.containsKey("SSH_TTY");
    // With -w, tmux passes the text on to the terminal that it runs in.
    boolean inTmux =
        environment.containsKey("TMUX")
            && (pipe(text, "tmux load-buffer -w -") || pipe(text, "tmux load-buffer -"));
    if (!remote && copyLocally(text, environment)) {
      return new SlashCommand.Text("Copied " + size + ".");
    } else if (inTmux) {
      return new SlashCommand.Text(
          "Copied "
              + size
              + " to tmux's buffer, and to the clipboard if your terminal allows that.");
    } else if (ui.console.room().plain()) {
      throw new UsageException(
          "This terminal has no clipboard that lungo can reach. /export saves the conversation in a file.");
    }
    ui.console.post(() -> ui.console.setClipboard(text));
    return new SlashCommand.Text(
        "Sent "
            + size
            + " to the terminal's clipboard. If nothing arrives, allow OSC 52 in your terminal.");
  }

  private boolean copyLocally(String text, Map<String, String> environment)
      throws InterruptedException {
    return pipe(text, "pbcopy")
        || (environment.containsKey("WAYLAND_DISPLAY") && pipe(text, "wl-copy"))
        || (environment.containsKey("DISPLAY")
            && (pipe(text, "xclip -selection clipboard")
                || pipe(text, "xsel --clipboard --input")));
  }

  /** Gives a program the text, and returns whether it took it. It is never one of the project's. */
  private boolean pipe(String text, String command) throws InterruptedException {
    List<String> words = new ArrayList<>(List.of(command.split(" ")));
    Optional<Path> program =
        ProgramPath.of(ui.console.environment())
            .findOutside(controls.workspace().roots(), words.get(0));
    if (program.isEmpty()) {
      return false;
    }
    words.set(0, program.get().toString());
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    if (command.equals("pbcopy")) {
      builder.environment().put("LC_ALL", "en_US.UTF-8"); // Or it garbles all but ASCII.
    }
    try {
      Process process = builder.start();
      var unused =
          BackgroundThreads.call(
              "copy",
              () -> {
                try (OutputStream input = process.getOutputStream()) {
                  input.write(text.getBytes(UTF_8));
                  return true;
                }
              });
      if (process.waitFor(PROGRAM_SECONDS, TimeUnit.SECONDS)) {
        return process.exitValue() == 0;
      }
      process.destroy();
      return false;
    } catch (IOException cannotStart) {
      return false;
    }
  }
}
