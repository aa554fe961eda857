package dev.lungo.config;

import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Markdown file that defines a skill, a command or a subagent.
 *
 * @param name from the file's place: {@code review} for {@code review.md} or {@code
 *     review/SKILL.md}, and {@code tools:review} in the plugin {@code tools}
 * @param fromProject whether it came with the project, and not from the user's own folders
 */
public record MarkdownDefinition(
    String name, Path file, FrontMatter content, boolean fromProject, @Nullable Plugin plugin) {

  /** The {@code description} field, or else the first line of the text. */
  public String description() {
    String given = content.text("description");
    return PlainText.line(
        given.isEmpty() ? content.body().lines().findFirst().orElse("") : given, 1024);
  }

  /** What each {@code ${NAME}} in it stands for, as far as the file's place decides that. */
  public Map<String, String> variables() {
    Map<String, String> variables = plugin == null ? new HashMap<>() : plugin.variables();
    variables.put("CLAUDE_SKILL_DIR", String.valueOf(file.getParent()));
    return variables;
  }

  /** A line for each of its fields that runs code or widens permissions, and so needs trust. */
  List<String> needingTrust() {
    List<String> lines = new ArrayList<>();
    for (String field : List.of("allowed-tools", "hooks")) {
      if (!content.text(field).isEmpty()) {
        String asked = Json.write(Json.object().textNode(content.text(field)));
        lines.add("  " + PlainText.reveal(name) + " " + field + " " + asked);
      }
    }
    return lines;
  }
}
