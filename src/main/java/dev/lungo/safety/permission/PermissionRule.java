package dev.lungo.safety.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.UsageException;
import dev.lungo.safety.sandbox.network.NetworkPolicy.Destination;
import dev.lungo.tool.ToolTraits;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of the user's rules: {@code Tool} or {@code Tool(specifier)}, in Claude Code's syntax. */
public final class PermissionRule {
  private static final Pattern SYNTAX = Pattern.compile("(?s)([\\w*.-]+) *(?:\\((.*)\\))?");

  /** What a rule does. Where several match, the first of these wins. */
  public enum Kind {
    DENY,
    ASK,
    ALLOW;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a rule is about. A rule about paths or commands applies to every tool that uses them. */
  enum Subject {
    READING,
    EDITING,
    COMMAND,
    NETWORK,
    TOOL
  }

  private final Kind kind;
  private final String text;
  private final String origin;
  private final String tool;
  private final boolean builtIn;
  private final Subject subject;
  private final @Nullable WildcardPattern specifier;
  private final @Nullable PathPattern paths;
  private final @Nullable HostPattern hosts;

  /** The specifier cut at its first colon. Two parts may name an argument and its value. */
  private final List<String> argument;

  /**
   * Reads a rule.
   *
   * @param origin the flag or file that it came from
   * @throws UsageException if it is not one
   */
  public PermissionRule(Kind kind, String text, String origin, PathClassifier classifier) {
    this(kind, text, origin, classifier, classifier.workspace().root());
  }

  /** Reads a rule whose relative paths start at {@code root}. */
  PermissionRule(Kind kind, String text, String origin, PathClassifier classifier, Path root) {
    this.kind = kind;
    this.text = text.strip();
    this.origin = origin;
    Matcher parts = SYNTAX.matcher(this.text);
    if (!parts.matches() || text.indexOf('\0') >= 0) {
      throw invalid();
    }
    String name = parts.group(1).toLowerCase(Locale.ROOT);
    String detail = Objects.requireNonNullElse(parts.group(2), "").strip();
    Optional<ToolTraits> known = ToolTraits.inRule(name);
    ToolTraits.Rules rules = known.map(ToolTraits::rules).orElse(ToolTraits.Rules.NAME);
    tool = known.map(ToolTraits::name).orElse(name);
    hosts = name.equals("network") ? hosts(detail) : null;
    builtIn = known.isPresent() || hosts != null;
    // A bare Read or Edit covers every file. Any other bare name covers only that one tool.
    subject =
        hosts != null
            ? Subject.NETWORK
            : subjectOf(rules, !detail.isEmpty() || name.equals("read") || name.equals("edit"));
    boolean aboutPaths = subject == Subject.READING || subject == Subject.EDITING;
    try {
      paths =
          aboutPaths && !detail.isEmpty()
              ? new PathPattern(detail, kind != Kind.ALLOW, classifier, root)
              : null;
    } catch (InvalidPathException notPath) {
      throw invalid();
    }
    specifier =
        aboutPaths || detail.isEmpty() ? null : new WildcardPattern(normalise(detail, rules));
    boolean prefix = subject == Subject.COMMAND && detail.endsWith(":*"); // As in Bash(timeout:*).
    argument = prefix ? List.of() : List.of(detail.split(" *: *", 2));
  }

  private HostPattern hosts(String detail) {
    Optional<HostPattern> parsed = HostPattern.parse(detail);
    // The sandbox has a loopback of its own, so the host's can be let in only port by port.
    boolean everyLocalPort =
        parsed.filter(one -> one.pattern().isLocal() && one.pattern().port() == 0).isPresent();
    if (parsed.isEmpty() || (everyLocalPort && kind != Kind.DENY)) {
      throw new UsageException(
          ("'" + text + "' (" + origin + ") is not a network rule. Write one such as")
              + " Network(example.com), Network(*.example.com), Network(localhost:5432) or Network(registries).");
    }
    return parsed.get();
  }

  private static Subject subjectOf(ToolTraits.Rules rules, boolean coversPaths) {
    return switch (rules) {
      case COMMAND -> Subject.COMMAND;
      case READ_PATH -> coversPaths ? Subject.READING : Subject.TOOL;
      case EDIT_PATH -> coversPaths ? Subject.EDITING : Subject.TOOL;
      default -> Subject.TOOL;
    };
  }

  private String normalise(String detail, ToolTraits.Rules rules) {
    String lower = detail.toLowerCase(Locale.ROOT);
    return switch (rules) {
      case COMMAND ->
          detail.endsWith(":*") ? detail.substring(0, detail.length() - 2) + " *" : detail;
      case ROLE -> role(lower);
      case DOMAIN -> "domain:" + lower.replaceAll("^domain: *|^https?://|[./]$", "");
      default -> tool.equals("skill") ? lower.replaceFirst(" \\*$", "") : detail;
    };
  }

  /** Our name for one of Claude Code's built-in subagents. */
  private static String role(String name) {
    return name.equals("explore")
        ? "explorer"
        : name.equals("general-purpose") ? "implementer" : name;
  }

  private UsageException invalid() {
    return new UsageException(
        "'"
            + text
            + "' ("
            + origin
            + ") is not a permission rule. Write a tool or Tool(what), such as 'Bash(git push *)'"
            + " or 'Read(secrets/**)'.");
  }

  Kind kind() {
    return kind;
  }

  String origin() {
    return origin;
  }

  /** The rule's tool, unless that is built in, belongs to an MCP server, or is a pattern. */
  Optional<String> foreignTool() {
    return !builtIn && !tool.startsWith("mcp__") && !tool.contains("*")
        ? Optional.of(tool)
        : Optional.empty();
  }

  @Override
  public String toString() {
    return text;
  }

  Subject subject() {
    return subject;
  }

  /** Whether the rule covers a call of this tool whose effect has this target. */
  boolean matchesTool(String name, String target) {
    String called = name.toLowerCase(Locale.ROOT);
    boolean server = tool.startsWith("mcp__") && called.startsWith(tool + "__");
    return subject == Subject.TOOL
        && (server || new WildcardPattern(tool).matches(called))
        && (specifier == null
            || specifier.matches(tool.equals("subagent") ? role(target) : target));
  }

  /** Whether the rule has the form {@code Tool(argument:value)}, and the call has that value. */
  boolean matchesArgument(String name, JsonNode arguments) {
    if (argument.size() != 2 || !new WildcardPattern(tool).matches(name.toLowerCase(Locale.ROOT))) {
      return false;
    }
    ToolTraits traits = ToolTraits.of(name);
    String value = traits.argument(arguments, traits.argumentFor(argument.get(0)));
    return !value.isEmpty() && new WildcardPattern(argument.get(1)).matches(value);
  }

  /** Whether the rule names exactly this tool and target, with no wildcard. */
  boolean namesTool(String name, String target) {
    return matchesTool(name, target)
        && tool.equalsIgnoreCase(name)
        && (specifier == null ? target.isEmpty() : specifier.isExact());
  }

  /** The hosts of a {@code Network} rule. */
  Optional<HostPattern> hosts() {
    return Optional.ofNullable(hosts);
  }

  /** Whether an allow rule covers the connection. No wildcard covers a private address. */
  boolean allowsConnection(Destination destination) {
    return hosts != null
        && hosts.matches(destination)
        && !(destination.isPrivate() && hosts.hasWildcard());
  }

  boolean matchesPath(Subject access, Path path) {
    return subject == access && (paths == null || paths.matches(path));
  }

  /** Whether the rule names exactly this path. */
  boolean namesPath(Subject access, Path path) {
    return subject == access && paths != null && paths.names(path);
  }

  /**
   * Whether the rule covers the command. A final " *" also matches no arguments at all, so {@code
   * git push *} covers {@code git push}.
   */
  boolean matchesCommand(String command) {
    return subject == Subject.COMMAND
        && (specifier == null
            || specifier.matches(command)
            || (!specifier.isExact() && specifier.matches(command + " ")));
  }

  /** Whether the rule names exactly this command. */
  boolean namesCommand(String command) {
    return specifier != null && specifier.isExact() && matchesCommand(command);
  }

  /** Whether it could match a command of which only the beginning is known. */
  boolean couldMatchCommand(String beginning) {
    String start = specifier == null ? "" : specifier.start();
    return subject == Subject.COMMAND
        && (start.startsWith(beginning)
            || (start + " ").equals(beginning)
            || (beginning.startsWith(start) && (specifier == null || !specifier.isExact())));
  }

  /** Whether the rule names a program. {@code Bash} and {@code Bash(*)} do not. */
  boolean namesProgram() {
    return specifier != null && !specifier.start().isBlank();
  }
}
