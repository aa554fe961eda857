package dev.lungo.platform.files;

import dev.lungo.conversation.ToolException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The {@code glob} argument of a tool: a {@link Glob} that may also have {@code {a,b}} choices, or
 * a leading {@code !} to negate it. A real path works as a glob, even one such as {@code
 * app/[id]/page.tsx}: brackets and braces also match themselves, and a folder matches what it
 * holds.
 */
public final class GlobArgument {

  private static final int MAX_CHOICES = 100;
  private static final int MAX_CHARS = 1000;

  private final List<Glob> choices;
  private final boolean negated;

  /** What a pattern may have before the path from the searched folder. */
  private final List<String> prefixes;

  private GlobArgument(List<Glob> choices, boolean negated, List<String> prefixes) {
    this.choices = choices;
    this.negated = negated;
    this.prefixes = prefixes;
  }

  /**
   * Parses a pattern. It may be relative to the folder being searched or, as models often write it,
   * absolute or relative to the workspace root.
   *
   * @param name the path of the folder from the workspace root
   */
  public static GlobArgument of(String pattern, Path folder, String name) throws ToolException {
    boolean negated = pattern.startsWith("!") && existingStart(pattern, folder) == 0;
    String text = withRealFoldersEscaped(pattern.substring(negated ? 1 : 0), folder);
    boolean list = text.contains(",") && !text.contains("{") && text.contains("*"); // *.a, *.b
    Set<String> patterns = new LinkedHashSet<>(List.of(text));
    patterns.addAll(expand(list ? List.of(text.split(", *")) : List.of(text)));
    List<Glob> choices = new ArrayList<>();
    for (String each : patterns) {
      String rooted = each.startsWith("./") ? each.substring(1) : each;
      choices.add(Glob.orRealPath(rooted.endsWith("/") ? rooted + "**" : rooted));
      if (!rooted.endsWith("/") && rooted.indexOf('*', rooted.lastIndexOf('/')) < 0) {
        choices.add(Glob.orRealPath(rooted + "/**"));
      }
    }
    List<String> prefixes = new ArrayList<>(List.of(""));
    if (!name.equals(".")) {
      prefixes.add(name + "/");
    }
    if (text.startsWith("/")) {
      prefixes.add(Workspace.slashed(folder).substring(1) + "/");
    }
    return new GlobArgument(choices, negated, prefixes);
  }

  /** Where {@code app/[id]} exists, a pattern that begins so means it, and not {@code app/i}. */
  private static String withRealFoldersEscaped(String pattern, Path folder) {
    int end = existingStart(pattern, folder);
    return pattern.substring(0, end).replaceAll("[\\\\\\[?]", "\\\\$0") + pattern.substring(end);
  }

  /** The length of the longest start of a pattern that is the path of a file or folder. */
  private static int existingStart(String pattern, Path folder) {
    int end = Math.min(pattern.length(), MAX_CHARS);
    while (end > 0 && !new File(folder.toFile(), pattern.substring(0, end)).exists()) {
      end = pattern.lastIndexOf('/', end - 1);
    }
    return Math.max(end, 0);
  }

  /** Writes out every {@code {a,b}} choice in some patterns. */
  public static List<String> expand(List<String> patterns) throws ToolException {
    Deque<String> open = new ArrayDeque<>(patterns);
    List<String> plain = new ArrayList<>();
    while (!open.isEmpty()) {
      String next = open.pop();
      int close = next.indexOf('}');
      int start = next.lastIndexOf('{', close);
      if (next.length() > MAX_CHARS || plain.size() + open.size() > MAX_CHOICES) {
        throw new ToolException("The glob is too long or has too many choices.");
      } else if (start < 0) {
        plain.add(next);
      } else {
        for (String choice : next.substring(start + 1, close).split(",", -1)) {
          open.add(next.substring(0, start) + choice + next.substring(close + 1));
        }
      }
    }
    return plain;
  }

  public boolean matches(String relative) {
    for (int at = 0; at < choices.size(); at++) {
      for (String prefix : prefixes) {
        if (choices.get(at).matches(prefix.isEmpty() ? relative : prefix + relative)) {
          return !negated;
        }
      }
    }
    return negated;
  }

  /** Whether a folder and everything in it can be skipped. */
  public boolean excludes(String relative) {
    return negated && !matches(relative);
  }
}
