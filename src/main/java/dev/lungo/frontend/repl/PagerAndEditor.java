package dev.lungo.frontend.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Opens text in the user's own pager or editor, which takes over the terminal until it exits. */
final class PagerAndEditor {
  private PagerAndEditor() {}

  static void page(List<StyledLine> lines, ReplScreen ui) {
    if (lines.isEmpty()) {
      return;
    }
    Map<String, String> environment = ui.console.environment();
    boolean colour = !environment.containsKey("PAGER") && !environment.containsKey("NO_COLOR");
    StringBuilder text = new StringBuilder();
    lines.forEach(
        line -> text.append(colour ? ui.console.palette().ansi(line) : line.text()).append('\n'));
    // The text comes on stdin, as from git and man, so $PAGER may be a pipeline.
    if (open("eval \"${PAGER:-less -R}\" < \"$1\" 2>/dev/null", text.toString(), ui).isEmpty()) {
      ui.out.print(lines);
    }
  }

  /** The text as the user saved it; empty if the editor failed. */
  static Optional<String> edit(String draft, ReplScreen ui) {
    Optional<String> edited = open("eval \"${VISUAL:-${EDITOR:-vi}}\" '\"$1\"'", draft, ui);
    if (edited.isEmpty()) {
      ui.out.say(
          "The editor failed, so the draft is as it was. $EDITOR names it.", TextStyle.NOTABLE);
    }
    return edited.map(text -> PlainText.strip(text).replace("\uFEFF", "").stripTrailing());
  }

  /** Gives a program the text in a private file, and returns what the file then holds. */
  private static Optional<String> open(String script, String text, ReplScreen ui) {
    try {
      Path file = Files.createTempFile("lungo-", ".md");
      try {
        Files.writeString(file, text);
        return ui.console.runInForeground(script, file.toString())
            ? Optional.of(new String(Files.readAllBytes(file), UTF_8))
            : Optional.empty();
      } finally {
        Files.deleteIfExists(file);
      }
    } catch (IOException failure) {
      ui.out.say(ErrorMessages.describe(failure), TextStyle.BAD);
      return Optional.empty();
    }
  }
}
