package dev.lungo.platform.files;

import dev.lungo.conversation.ToolException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code glob} argument of a tool: a {@link Glob} that may also have {@code {a,b}} choices, or
 * a leading {@code !} to negate it.
 */
public final class GlobArgument {
  public static final GlobArgument ALL = new GlobArgument(List.of(), true, "");

  private static final int MOST_CHOICES = 100;
  private static final int MOST_CHARS = 1000;

  private final List<Glob> choices;
  private final boolean negated;
  private final String folder;

  private GlobArgument(List<Glob> choices, boolean negated, String folder) {
    this.choices = choices;
    this.negated = negated;
    this.folder = folder;
  }

  /**
   * Parses a pattern. It may be relative to the folder being searched or, as models often write it,
   * to the workspace root.
   */
  public static GlobArgument of(@Nullable String pattern, String folder) throws ToolException {
    if (pattern == null || pattern.isBlank()) {
      return ALL;
    }
    boolean negated = pattern.startsWith("!");
    String text = pattern.substring(negated ? 1 : 0);
    boolean list = text.contains(",") && !text.contains("{") && text.contains("*"); // *.a, *.b
    Deque<String> open = new ArrayDeque<>(list ? List.of(text.split(", *")) : List.of(text));
    List<Glob> choices = new ArrayList<>();
    while (!open.isEmpty()) {
      String next = open.pop();
      int close = next.indexOf('}');
      int start = next.lastIndexOf('{', close);
      if (next.length() > MOST_CHARS || choices.size() + open.size() > MOST_CHOICES) {
        throw new ToolException("The glob is too long or has too many choices.");
      } else if (start < 0) {
        String rooted = next.startsWith("./") ? next.substring(1) : next;
        choices.add(new Glob(rooted.endsWith("/") ? rooted + "**" : rooted));
      } else {
        for (String choice : next.substring(start + 1, close).split(",", -1)) {
          open.add(next.substring(0, start) + choice + next.substring(close + 1));
        }
      }
    }
    return new GlobArgument(choices, negated, folder.equals(".") ? "" : folder + "/");
  }

  public boolean matches(String relative) {
    for (int at = 0; at < choices.size(); at++) {
      Glob glob = choices.get(at);
      if (glob.matches(relative) || (!folder.isEmpty() && glob.matches(folder + relative))) {
        return !negated;
      }
    }
    return negated;
  }

  /** Whether a folder and everything in it can be skipped. */
  public boolean excludes(String relative) {
    return negated && !matches(relative);
  }
}
