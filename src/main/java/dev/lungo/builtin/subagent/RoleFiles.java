package dev.lungo.builtin.subagent;

import dev.lungo.config.Definitions;
import dev.lungo.config.MarkdownDefinition;
import dev.lungo.config.Settings;
import dev.lungo.conversation.Mode;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.UsageException;
import dev.lungo.platform.files.FrontMatter;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.Truncation;
import dev.lungo.tool.ToolTraits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads the roles that Markdown files define, in Claude Code's format. */
final class RoleFiles {
  private static final int MEMORY_LINES = 200;
  private static final int MEMORY_CHARACTERS = 25_000;
  private static final Set<String> MEMORY_TOOLS = Set.of("read_file", "write_file", "edit_file");

  /** The fields that are used, here or by the hooks, or that only set a colour. */
  private static final Set<String> KNOWN =
      Set.of(
          "name",
          "description",
          "tools",
          "disallowedtools",
          "disallowed-tools",
          "model",
          "effort",
          "mode",
          "permissionmode",
          "maxturns",
          "skills",
          "mcpservers",
          "hooks",
          "memory",
          "omitclaudemd",
          "color");

  private final Settings settings;
  private final Workspace workspace;
  private final Definitions definitions;
  private final Notices notices;

  /** What was found and is not used, a line for each file. */
  final List<String> unused = new ArrayList<>();

  RoleFiles(Settings settings, Workspace workspace, Notices notices) {
    this.settings = settings;
    this.workspace = workspace;
    this.definitions = new Definitions(settings, workspace, notices);
    this.notices = notices;
  }

  List<SubagentRole> read() {
    List<SubagentRole> roles = new ArrayList<>();
    for (MarkdownDefinition definition : definitions.find("agents")) {
      try {
        roles.add(role(definition));
      } catch (UsageException wrong) {
        unused.add(workspace.display(definition.file()) + " is left out. " + wrong.getMessage());
      }
    }
    return roles;
  }

  private SubagentRole role(MarkdownDefinition definition) {
    FrontMatter page = definition.content();
    String name =
        page.text("name").isEmpty() || definition.plugin() != null
            ? definition.name()
            : page.text("name");
    String mode = page.text(page.text("mode").isEmpty() ? "permissionmode" : "mode");
    String turns = page.text("maxturns");
    if (!turns.matches("|[1-9]\\d{0,8}")) {
      throw new UsageException("Its maxTurns must be a whole number above 0.");
    }
    // An untrusted project may not choose the model, which can name an endpoint, nor read the
    // user's own notes.
    boolean untrusted = definition.fromProject() && !settings.trusted();
    String model = untrusted ? "" : page.text("model");
    boolean memoryWithheld = untrusted && page.text("memory").equalsIgnoreCase("user");
    Optional<Path> memory = memoryFolder(name, memoryWithheld ? "" : page.text("memory"));
    SubagentRole role =
        new SubagentRole(
            name,
            definition.description(),
            tool -> hasTool(page, tool, memory.isPresent()),
            mode.matches("|default|manual|subagent|all") ? Mode.BYPASS : Mode.parse(mode),
            () ->
                new Subagents.Launch(
                    prompt(definition, memory),
                    model,
                    page.text("effort"),
                    turns.isEmpty() ? 0 : Integer.parseInt(turns),
                    !page.flag("omitclaudemd", false)),
            settings.directories().shorten(workspace.display(definition.file())));
    noteUnused(role, page, memoryWithheld);
    return role;
  }

  private void noteUnused(SubagentRole role, FrontMatter page, boolean memoryWithheld) {
    Set<String> fields = new TreeSet<>(page.fields().keySet());
    fields.removeIf(field -> KNOWN.contains(field) || page.text(field).matches("(?i)|false|none"));
    if (page.text("mcpservers").contains(": ")) {
      fields.add("the servers defined in mcpServers (put them in .mcp.json)");
    }
    if (page.text("tools").contains("(")) {
      fields.add("the limits in parentheses in tools (it has the whole tool)");
    }
    if (memoryWithheld) {
      fields.add("memory (a project reads your own only with --trust)");
    }
    if (fields.remove("isolation")) {
      fields.add("isolation (it works in your checkout)");
    }
    if (!fields.isEmpty()) {
      unused.add("Not used in " + role.origin() + ": " + String.join(", ", fields) + ".");
    }
  }

  private static boolean hasTool(FrontMatter page, String tool, boolean remembers) {
    boolean listed =
        page.text("tools").isEmpty()
            || names(page.names("tools"), tool)
            || (remembers && MEMORY_TOOLS.contains(tool))
            || page.names("mcpservers").stream()
                .anyMatch(server -> tool.startsWith("mcp__" + server + "__"));
    return listed
        && !names(page.names("disallowedtools"), tool)
        && !names(page.names("disallowed-tools"), tool);
  }

  /**
   * Whether the list names the tool, its MCP server or a prefix that ends in {@code *}. A role that
   * may run commands may also manage their jobs.
   */
  private static boolean names(List<String> list, String tool) {
    ToolTraits asked = ToolTraits.of(tool.equals("job") ? "run_command" : tool);
    return list.stream()
        .anyMatch(
            name ->
                asked.isCalled(name)
                    || (name.endsWith("*")
                        && tool.startsWith(name.substring(0, name.length() - 1))));
  }

  /** The file's text, then the skills that it preloads and what it has remembered. */
  private String prompt(MarkdownDefinition definition, Optional<Path> memory) {
    StringJoiner prompt = new StringJoiner("\n\n").add(filledIn(definition));
    List<String> wanted = definition.content().list("skills");
    List<MarkdownDefinition> skills = wanted.isEmpty() ? List.of() : definitions.find("skills");
    for (String name : wanted) {
      skills.stream()
          .filter(skill -> skill.name().equals(name) || skill.name().endsWith(":" + name))
          .filter(skill -> !skill.content().flag("disable-model-invocation", false))
          .findFirst()
          .ifPresentOrElse(
              skill ->
                  prompt.add(
                      "Skill "
                          + name
                          + ", in "
                          + skill.file().getParent()
                          + ":\n"
                          + filledIn(skill)),
              () ->
                  notices.once(
                      definition.file()
                          + " names the skill "
                          + name
                          + ", which is missing or is only for you to run."));
    }
    memory.ifPresent(folder -> prompt.add(remembered(folder)));
    return prompt.toString();
  }

  private static String filledIn(MarkdownDefinition definition) {
    String text = definition.content().body();
    for (Map.Entry<String, String> variable : definition.variables().entrySet()) {
      text = text.replace("${" + variable.getKey() + "}", variable.getValue());
    }
    return text;
  }

  private Optional<Path> memoryFolder(String role, String scope) {
    Path project = workspace.root().resolve(".claude");
    Path parent =
        switch (scope.toLowerCase(Locale.ROOT)) {
          case "", "none", "false" -> null;
          case "user" -> settings.claude().folder().resolve("agent-memory");
          case "project" -> project.resolve("agent-memory");
          case "local" -> project.resolve("agent-memory-local");
          default -> throw new UsageException("Its memory must be user, project or local.");
        };
    return Optional.ofNullable(parent)
        .map(folder -> folder.resolve(role.replaceAll("[^\\p{L}\\p{N}_-]", "-")));
  }

  /**
   * A project's memory may be a link, which must not lead out of the project or to a denied file.
   */
  private String remembered(Path folder) {
    Path file = folder.resolve("MEMORY.md");
    boolean inProject = folder.startsWith(workspace.root());
    if (!inProject) {
      workspace.allowReading(folder);
    }
    String notes = "";
    try {
      if (Files.exists(file)
          && (!inProject
              || (workspace.contains(file.toRealPath())
                  && !workspace.isHidden(file.toRealPath())))) {
        notes =
            FrontMatter.readText(file)
                .lines()
                .limit(MEMORY_LINES)
                .collect(Collectors.joining("\n"));
      }
    } catch (IOException unreadable) {
      notices.once("Cannot read " + ErrorMessages.describe(unreadable));
    }
    return "Keep what later tasks should know in "
        + file
        + ", briefly. It now holds:\n"
        + (notes.isEmpty() ? "nothing" : Truncation.headLines(notes, 0, MEMORY_CHARACTERS));
  }
}
