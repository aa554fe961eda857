package dev.lungo.safety.permission;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.Mode;
import dev.lungo.platform.text.PlainText;
import dev.lungo.safety.permission.Concern.Weight;
import dev.lungo.safety.permission.PermissionRule.Subject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Says what stands between a call and running it. It asks nobody and changes nothing. */
public final class PermissionJudge {
  private final RuleSet rules;
  private final PathClassifier places;
  private final ShellFacts around;
  private final PathJudge paths;

  public PermissionJudge(RuleSet rules, PathClassifier places, ShellFacts around) {
    this.rules = rules;
    this.places = places;
    this.around = around;
    this.paths = new PathJudge(rules, places);
  }

  /** Every concern about a call of {@code tool}, the heaviest first; none if it may go ahead. */
  public List<Concern> concerns(
      String tool, List<Effect> effects, Mode mode, Cancellation cancellation)
      throws InterruptedException {
    List<Concern> concerns = new ArrayList<>();
    boolean allowed = rules.allow(rule -> rule.matchesTool(tool, ""));
    for (Effect effect : effects) {
      String target = target(effect);
      rules
          .restriction(rule -> rule.matchesTool(tool, target))
          .ifPresent(rule -> concerns.add(Concern.of(rule, (tool + " " + target).strip())));
      if (effect instanceof Effect.Read read) {
        paths.read(read.path(), allowed && effects.size() == 1).ifPresent(concerns::add);
        if (effects.get(0) instanceof Effect.External && places.secrets().areIn(read.path())) {
          paths
              .grave(Subject.READING, read.path(), "holds secrets, which would be sent away")
              .map(concern -> concern.withAlways(""))
              .ifPresent(concerns::add);
        }
      } else if (effect instanceof Effect.Edit edit) {
        boolean licensed =
            allowed && (effects.size() == 1 || places.workspace().contains(edit.path()));
        paths.edit(edit.path(), mode, licensed).ifPresent(concerns::add);
      } else if (effect instanceof Effect.Run run) {
        concerns.addAll(
            new CommandJudge(rules, places, around, run, mode, cancellation).concerns());
      } else if (effect instanceof Effect.External external) {
        external(tool, external, mode).ifPresent(concerns::add);
      }
    }
    if (mode == Mode.BYPASS) {
      concerns.removeIf(concern -> concern.weight().compareTo(Weight.GRAVE) <= 0);
    }
    concerns.sort(Comparator.comparing(Concern::weight).reversed());
    return concerns;
  }

  /** Whether the command is known to change nothing. */
  public boolean onlyReads(Effect.Run run) {
    return CommandJudge.onlyReads(run, places, around);
  }

  /** The refusal of a path as the model spelled it, which a link may lead away from. */
  Optional<Concern> denial(Path path) {
    return paths
        .restriction(Subject.READING, path)
        .filter(concern -> concern.weight() == Weight.REFUSED);
  }

  /** Whether reading the path needs leave. */
  boolean isClosed(Path path) {
    return paths.read(path, false).isPresent();
  }

  private Optional<Concern> external(String tool, Effect.External external, Mode mode) {
    String target = target(external);
    boolean mcp = tool.startsWith("mcp__");
    String name = tool.equals("web_fetch") ? "WebFetch" : tool;
    String rule = mcp || target.isEmpty() ? name : name + "(" + WildcardPattern.quote(target) + ")";
    String always =
        mcp || target.isEmpty() ? tool : tool + " for " + target.replaceFirst("^domain:", "");
    if (mode == Mode.PLAN && !external.readOnly()) {
      return Optional.of(Concern.READ_ONLY);
    } else if (!external.warning().isEmpty()) {
      return rules.allow(one -> one.namesTool(tool, mcp ? "" : target))
          ? Optional.empty()
          : Optional.of(Concern.grave(external.warning(), rule, always));
    }
    // A URL can carry data away, and only a server's own word says that its tool just reads.
    boolean harmless =
        external.readOnly() && mode == Mode.AUTO && !mcp && !target.startsWith("domain:");
    return harmless || rules.allow(one -> one.matchesTool(tool, target))
        ? Optional.empty()
        : Optional.of(Concern.ordinary(always + " reaches beyond the workspace", rule, always));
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
      String head = PlainText.line(internal.description(), 100).split(":", 2)[0];
      return head.toLowerCase(Locale.ROOT);
    }
    return "";
  }
}
