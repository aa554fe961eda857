package dev.lungo.safety.permission;

import dev.lungo.conversation.UsageException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of the user's rules: {@code Tool} or {@code Tool(specifier)}, in Claude Code's syntax. */
public final class PermissionRule {
  private static final Pattern SYNTAX = Pattern.compile("(?s)([\\w*.-]+) *(?:\\((.*)\\))?");

  /** Our names for Claude Code's tools. */
  private static final Map<String, String> TOOLS =
      Map.ofEntries(
          Map.entry("bash", "run_command"),
          Map.entry("grep", "search_code"),
          Map.entry("glob", "list_files"),
          Map.entry("ls", "list_files"),
          Map.entry("write", "write_file"),
          Map.entry("multiedit", "edit_file"),
          Map.entry("notebookedit", "edit_file"),
          Map.entry("webfetch", "web_fetch"),
          Map.entry("task", "subagent"),
          Map.entry("agent", "subagent"),
          Map.entry("todowrite", "update_plan"),
          Map.entry("bashoutput", "job"),
          Map.entry("killshell", "job"));

  /** What a rule does. Where several match, the first of these wins. */
  public enum Kind {
    DENY,
    ASK,
    ALLOW;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a rule is about. One about paths or commands holds for whichever tool touches them. */
  enum Subject {
    READING,
    EDITING,
    COMMAND,
    TOOL
  }

  private final Kind kind;
  private final String text;
  private final String origin;
  private final String tool;
  private final Subject subject;
  private final @Nullable WildcardPattern specifier;
  private final @Nullable PathPattern paths;

  /**
   * Reads a rule.
   *
   * @param origin the flag or file that it came from
   * @throws UsageException if it is not one
   */
  public PermissionRule(Kind kind, String text, String origin, PathClassifier places) {
    this.kind = kind;
    this.text = text.strip();
    this.origin = origin;
    Matcher parts = SYNTAX.matcher(this.text);
    if (!parts.matches() || text.indexOf('\0') >= 0) {
      throw invalid();
    }
    String name = parts.group(1).toLowerCase(Locale.ROOT);
    String detail = Objects.requireNonNullElse(parts.group(2), "").strip();
    tool = TOOLS.getOrDefault(name, name);
    subject = subjectOf(tool, !detail.isEmpty());
    boolean aboutPaths = subject == Subject.READING || subject == Subject.EDITING;
    try {
      paths =
          aboutPaths && !detail.isEmpty()
              ? new PathPattern(detail, kind != Kind.ALLOW, places)
              : null;
    } catch (InvalidPathException notPath) {
      throw invalid();
    }
    specifier = aboutPaths || detail.isEmpty() ? null : new WildcardPattern(normalise(detail));
  }

  private static Subject subjectOf(String tool, boolean specific) {
    return switch (tool) {
      case "run_command" -> Subject.COMMAND;
      case "read" -> Subject.READING;
      case "edit" -> Subject.EDITING;
      case "read_file", "list_files", "search_code" -> specific ? Subject.READING : Subject.TOOL;
      case "write_file", "edit_file" -> specific ? Subject.EDITING : Subject.TOOL;
      default -> Subject.TOOL;
    };
  }

  private String normalise(String detail) {
    if (subject == Subject.COMMAND) {
      return detail.endsWith(":*") ? detail.substring(0, detail.length() - 2) + " *" : detail;
    } else if (tool.equals("subagent")) {
      return detail.toLowerCase(Locale.ROOT).replaceFirst("^explore$", "explorer");
    }
    return tool.equals("web_fetch")
        ? "domain:" + detail.toLowerCase(Locale.ROOT).replaceAll("^domain: *|^https?://|[./]$", "")
        : detail;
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

  public Kind kind() {
    return kind;
  }

  public String origin() {
    return origin;
  }

  /** The tool that it is about, unless that is one of lungo's own, a server's or a pattern. */
  public Optional<String> foreignTool() {
    boolean own =
        TOOLS.containsValue(tool)
            || ProgramArguments.setOf("read_file storage remember skill outline undo")
                .contains(tool);
    return subject == Subject.TOOL && !own && !tool.startsWith("mcp__") && !tool.contains("*")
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

  /** Whether it covers a call of this tool, whose effect has this target. */
  boolean matchesTool(String name, String target) {
    String called = name.toLowerCase(Locale.ROOT);
    boolean server = tool.startsWith("mcp__") && called.startsWith(tool + "__");
    return subject == Subject.TOOL
        && (server || new WildcardPattern(tool).matches(called))
        && (specifier == null || specifier.matches(target));
  }

  /** Whether it names just this tool and target. */
  boolean namesTool(String name, String target) {
    return matchesTool(name, target)
        && tool.equalsIgnoreCase(name)
        && (specifier == null ? target.isEmpty() : specifier.isExact());
  }

  boolean matchesPath(Subject access, Path path) {
    return subject == access && (paths == null || paths.matches(path));
  }

  /** Whether it names just this path. */
  boolean namesPath(Subject access, Path path) {
    return subject == access && paths != null && paths.names(path);
  }

  /** A closing " *" also matches nothing: {@code git push *} covers {@code git push}. */
  boolean matchesCommand(String command) {
    return subject == Subject.COMMAND
        && (specifier == null
            || specifier.matches(command)
            || (!specifier.isExact() && specifier.matches(command + " ")));
  }

  /** Whether it names just this command. */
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

  /** Whether it says which program it is about, as {@code Bash} and {@code Bash(*)} do not. */
  boolean namesProgram() {
    return specifier != null && !specifier.start().isBlank();
  }
}
