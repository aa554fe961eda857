package dev.lungo.builtin.subagent;

import dev.lungo.config.MarkdownDefinition;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.tool.ToolTraits;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A kind of subagent.
 *
 * @param tools which tools it has, out of its parent's
 * @param model empty for the parent's
 * @param mode the widest mode that it may use; the parent's still binds it
 */
record SubagentRole(
    String name,
    String description,
    String prompt,
    Predicate<String> tools,
    String model,
    Mode mode) {

  /** Model names in Claude Code's files that other endpoints lack. They mean the parent's model. */
  private static final Set<String> INHERITED = Set.of("inherit", "sonnet", "opus", "haiku");

  static List<SubagentRole> builtIn() {

    return List.of(
        new SubagentRole(
            "explorer",
            "finds things out, read-only",
            "Find out what is asked, and change nothing. Give paths and line numbers.",
            tool -> ToolTraits.of(tool).isForExplorer(),
            "",
            Mode.ASK),
        new SubagentRole(
            "implementer",
            "makes one well-defined change",
            "Make the change that is asked, and no other. Check it, and name the files that you changed.",
            tool -> true,
            "",
            Mode.BYPASS),
        new SubagentRole(
            "tester",
            "runs and writes tests",
            "Run or write the tests that are asked for; change no other code. Give each command, its"
                + " result and the cause of each failure.",
            tool -> true,
            "",
            Mode.BYPASS));
  }

  /** An untrusted project may not choose the model, since that can name an endpoint. */
  static SubagentRole of(MarkdownDefinition definition, boolean trusted) {
    FrontMatter page = definition.content();
    List<String> allowed = page.names("tools");
    List<String> denied = page.names("disallowedtools");
    String model = page.text("model");
    String mode = page.text(page.text("mode").isEmpty() ? "permissionmode" : "mode");
    return new SubagentRole(
        page.text("name").isEmpty() ? definition.name() : page.text("name"),
        definition.description(),
        page.body(),
        tool ->
            (page.text("tools").isEmpty() || allowed.contains("*") || names(allowed, tool))
                && !names(denied, tool),
        INHERITED.contains(model) || (definition.fromProject() && !trusted) ? "" : model,
        mode.isEmpty() || mode.equals("default") ? Mode.BYPASS : Mode.parse(mode));
  }

  /** Whether the list names the tool. A role that may run commands may also manage their jobs. */
  private static boolean names(List<String> list, String tool) {
    ToolTraits asked = ToolTraits.of(tool.equals("job") ? "run_command" : tool);
    return list.stream().anyMatch(asked::isCalled);
  }
}
