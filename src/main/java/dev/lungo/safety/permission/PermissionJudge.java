package dev.lungo.safety.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.Concern.Severity;
import dev.lungo.safety.permission.PermissionRule.Subject;
import dev.lungo.tool.ToolTraits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Lists the {@link Concern}s about a call, from its effects, the mode and the user's rules. It asks
 * nobody and changes nothing.
 */
final class PermissionJudge {
  private final RuleSet rules;
  private final PathClassifier paths;
  private final ShellFacts shell;
  private final PathJudge pathJudge;

  PermissionJudge(RuleSet rules, PathClassifier paths, ShellFacts shell) {
    this.rules = rules;
    this.paths = paths;
    this.shell = shell;
    this.pathJudge = new PathJudge(rules, paths);
  }

  /**
   * Every concern about a call of {@code tool}, the most severe first. Empty if the call may run.
   */
  List<Concern> concerns(String tool, List<Effect> effects, Mode mode, Cancellation cancellation)
      throws InterruptedException {
    List<Concern> concerns = new ArrayList<>();
    boolean allowed = rules.allow(rule -> rule.matchesTool(tool, ""));
    for (Effect effect : effects) {
      String target = target(effect);
      rules
          .restriction(rule -> rule.matchesTool(tool, target))
          .ifPresent(rule -> concerns.add(Concern.fromRule(rule, (tool + " " + target).strip())));
      if (effect instanceof Effect.Read read) {
        pathJudge.read(read.path(), allowed && effects.size() == 1).ifPresent(concerns::add);
        if (effects.get(0) instanceof Effect.External && paths.secrets().areIn(read.path())) {
          pathJudge
              .dangerous(Subject.READING, read.path(), "holds secrets, which would be sent away")
              .map(concern -> concern.withGrant(""))
              .ifPresent(concerns::add);
        }
      } else if (effect instanceof Effect.Edit edit) {
        boolean allowedByRule =
            allowed && (effects.size() == 1 || paths.workspace().contains(edit.path()));
        pathJudge.edit(edit.path(), mode, allowedByRule).ifPresent(concerns::add);
      } else if (effect instanceof Effect.Run run) {
        List<Concern> ofCommand =
            new CommandJudge(rules, paths, shell, run, mode, cancellation).concerns();
        if (allowed && ToolTraits.of(tool).standsForCommand()) {
          ofCommand.removeIf(concern -> concern.severity() == Severity.ORDINARY);
        }
        concerns.addAll(ofCommand);
      } else if (effect instanceof Effect.External external
          && !(tool.equals("undo") && discardsWrites())) { // Then there is nothing to undo.
        external(tool, external, mode).ifPresent(concerns::add);
      }
    }
    if (mode == Mode.BYPASS) {
      concerns.removeIf(concern -> concern.severity().compareTo(Severity.DANGEROUS) <= 0);
    }
    concerns.sort(Comparator.comparing(Concern::severity).reversed());
    return concerns;
  }

  /**
   * The concern of a deny or ask rule about one argument, as in {@code
   * Bash(run_in_background:true)}.
   */
  Optional<Concern> aboutArguments(String tool, JsonNode arguments) {
    return rules
        .restriction(rule -> rule.matchesArgument(tool, arguments))
        .map(rule -> Concern.fromRule(rule, "this use of " + tool));
  }

  /** A judge that has one more allow rule. */
  PermissionJudge allowing(String rule) {
    return new PermissionJudge(
        rules.with(new PermissionRule(PermissionRule.Kind.ALLOW, rule, "", paths)), paths, shell);
  }

  /** Whether the rule matches this effect of a call, or could turn out to. */
  boolean couldMatch(PermissionRule rule, String tool, Effect effect) {
    return rule.matchesTool(tool, target(effect))
        || (effect instanceof Effect.Read read && rule.matchesPath(Subject.READING, read.path()))
        || (effect instanceof Effect.Edit edit && rule.matchesPath(Subject.EDITING, edit.path()))
        || (effect instanceof Effect.Run run && CommandJudge.couldMatch(rule, run, paths, shell));
  }

  /** Runs the code that judges a command and an edit, which changes nothing. */
  void warmUp() {
    Path root = paths.workspace().root();
    onlyReads(new Effect.Run("ls 'a' | wc > b && c", root, Effect.Reach.SANDBOX, false, false));
    pathJudge.edit(root.resolve("b"), Mode.AUTO, false);
  }

  /** Whether the command is known to change nothing. */
  boolean onlyReads(Effect.Run run) {
    return CommandJudge.onlyReads(run, paths, shell);
  }

  /** The deny rule's concern about a path as the model wrote it, before links are resolved. */
  Optional<Concern> denial(Path path) {
    return pathJudge
        .restriction(Subject.READING, path)
        .filter(concern -> concern.severity() == Severity.REFUSED);
  }

  boolean needsPermissionToRead(Path path) {
    return pathJudge.read(path, false).isPresent();
  }

  private boolean discardsWrites() {
    return shell.discardsWrites().getAsBoolean() && shell.hasSandbox().getAsBoolean();
  }

  private Optional<Concern> external(String tool, Effect.External external, Mode mode) {
    String target = target(external);
    boolean mcp = tool.startsWith("mcp__");
    String name = ToolTraits.of(tool).claudeNames().stream().findFirst().orElse(tool);
    String rule = mcp || target.isEmpty() ? name : name + "(" + WildcardPattern.quote(target) + ")";
    Grant grant = Grant.of(Grant.Kind.TOOL, tool + " " + target);
    if (mode == Mode.PLAN && !external.readOnly()) {
      return Optional.of(Concern.READ_ONLY);
    } else if (!external.warning().isEmpty()) {
      return rules.allow(one -> one.namesTool(tool, mcp ? "" : target))
          ? Optional.empty()
          : Optional.of(Concern.dangerous(external.warning(), rule, grant));
    }
    // A URL can leak data, and an MCP server's claim that a tool is read-only cannot be checked.
    boolean harmless =
        external.readOnly() && mode == Mode.AUTO && !mcp && !target.startsWith("domain:");
    return harmless || rules.allow(one -> one.matchesTool(tool, target))
        ? Optional.empty()
        : Optional.of(Concern.ordinary(whyAsk(mcp, target), rule, grant));
  }

  private static String whyAsk(boolean mcp, String target) {
    if (mcp) {
      return "lungo cannot check what an MCP tool does";
    }
    return target.startsWith("domain:")
        ? "no rule allows that site, and a URL can carry data away"
        : "it reaches beyond the workspace";
  }

  /** What the specifier of a rule for the tool is matched against. */
  private static String target(Effect effect) {
    if (effect instanceof Effect.External external) {
      String target = external.target();
      return target.startsWith("domain:")
          ? target.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "")
          : target;
    } else if (effect instanceof Effect.Internal internal) {
      // As in "explorer: find the parser", or "explorer-2: …" for a follow-up.
      String head = PlainText.line(internal.description(), 100).split(":( |$)", 2)[0];
      return head.toLowerCase(Locale.ROOT);
    }
    return "";
  }
}
