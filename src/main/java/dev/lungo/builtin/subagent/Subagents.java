package dev.lungo.builtin.subagent;

import dev.lungo.config.Settings;
import dev.lungo.conversation.Notices;
import dev.lungo.conversation.Outcome;
import dev.lungo.conversation.SlashCommand;
import dev.lungo.conversation.StatusEntry;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.history.undo.Undo;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.secret.Secrets;
import dev.lungo.tool.Feature;
import dev.lungo.tool.ToolTraits;
import dev.lungo.tool.Toolbox;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lets the model hand a task to another agent with a fresh context. A subagent is the same loop
 * with a transcript of its own, its parent's interceptors, and the tools and model of its {@link
 * SubagentRole}. It works within its parent's turn, so cancelling, cost and undo cover it, and only
 * its last reply goes back to the parent. The user's Markdown files can define more roles ({@link
 * RoleFiles}), and the user starts a read-only one with {@code /review} ({@link ReviewCommand}).
 */
public final class Subagents implements Feature {

  /** About how many characters the roles' descriptions may take in every request. */
  private static final int DESCRIPTION_BUDGET = 6000;

  private static final String PREAMBLE =
      "You are a subagent. Nobody can answer questions. Your last reply is your report, and all"
          + " that the other agent sees: make it short and complete.\n";

  private final RoleFiles files;
  private final Secrets secrets;
  private final Runner runner;
  private final Notices notices;
  private final ReviewCommand review;
  private final Map<String, SubagentRole> roles = new LinkedHashMap<>();
  private Toolbox parents = new Toolbox(tool -> false);

  /**
   * How one subagent is run.
   *
   * @param prompt is added to the system prompt
   * @param model empty for the parent's
   * @param effort a level of reasoning; empty for the parent's
   * @param maxSteps zero for the usual limit
   * @param instructed whether it is given the user's and the project's instruction files
   */
  public record Launch(
      String prompt, String model, String effort, int maxSteps, boolean instructed) {
    Launch after(String preamble) {
      return new Launch(preamble + prompt, model, effort, maxSteps, instructed);
    }
  }

  /** Runs the agent loop for a subagent. */
  public interface Runner {
    Outcome run(Launch launch, Toolbox tools, Turn turn);
  }

  public Subagents(
      Settings settings,
      Workspace workspace,
      Secrets secrets,
      Undo undo,
      Runner runner,
      Notices notices) {
    this.files = new RoleFiles(settings, workspace, notices);
    this.secrets = secrets;
    this.runner = runner;
    this.notices = notices;
    this.review = new ReviewCommand(settings, workspace, secrets, undo, this::loop);
  }

  /**
   * Runs a call of the tool, whose new subagent gets this model and effort, unless they are empty.
   */
  public static ToolOutput withModel(
      String model, String effort, Turn turn, Supplier<ToolOutput> call) {
    return SubagentTool.changingRoles(role -> role.withModel(model, effort), turn, call);
  }

  /** The user's roles are described from the first request on, so the model knows when they fit. */
  @Override
  public void start(Toolbox toolbox) {
    parents = toolbox;
    SubagentRole.builtIn().forEach(role -> roles.put(role.name(), role));
    List<SubagentRole> own = files.read();
    files.unused.forEach(notices);
    StringJoiner topic = new StringJoiner(" | ", "subagent (", ")").setEmptyValue("subagent");
    for (SubagentRole role : own) {
      roles.put(role.name(), role);
      int room = Math.max(60, Math.min(400, DESCRIPTION_BUDGET / own.size()));
      topic.add(role.name() + ": " + PlainText.line(role.description(), room));
    }
    toolbox.defer(new SubagentTool(roles, this::loop).tool(secrets::mask), topic.toString());
  }

  @Override
  public List<SlashCommand> commands() {
    return List.of(
        review.command(),
        new SlashCommand(
                "agents",
                "",
                "List the roles that subagents can take",
                true,
                (none, turn) -> new SlashCommand.Text(secrets.mask(listing())))
            .replaceable());
  }

  @Override
  public List<StatusEntry> status() {
    return Stream.concat(
            roles.values().stream()
                .filter(role -> !role.isBuiltIn())
                .map(role -> StatusEntry.ok("agent", role.name() + " (" + role.origin() + ")")),
            files.unused.stream().map(line -> StatusEntry.warning("agent", line)))
        .toList();
  }

  private String listing() {
    StringJoiner lines = new StringJoiner("\n");
    for (SubagentRole role : roles.values()) {
      lines.add(role.name() + " (" + role.origin() + ")");
      lines.add("  " + PlainText.line(role.description(), 200));
    }
    files.unused.forEach(lines::add);
    return lines
        .add(
            "To use one, name it in your message. To add one, write .lungo/agents/NAME.md, then /reload.")
        .toString();
  }

  private SubagentTool.Loop loop(SubagentRole role) {
    Toolbox own =
        parents.subset(
            tool ->
                tool.equals(Toolbox.LOADER)
                    || (role.tools().test(tool) && !ToolTraits.of(tool).isParentOnly()));
    Launch launch = role.launch().get().after(PREAMBLE);
    return turn -> runner.run(launch, own, turn);
  }
}
