package dev.lungo.tool;

import static dev.lungo.tool.ToolTraits.fold;

import dev.lungo.conversation.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Works out which tool a model means by a name that no tool has. */
final class ToolNames {
  /** Namespaces and channels that chat templates put around a name. Any other may be a server. */
  private static final Pattern DECORATION =
      Pattern.compile(
          "(?i)|functions?|tools?|default_api|repo_browser|container|call|to|\\d+"
              + "|assistant|analysis|commentary|final|json|code");

  private ToolNames() {}

  /** Takes the name out of {@code functions.read_file:0} or {@code read_file<|channel|>final}. */
  static String undecorated(String called) {
    List<String> words =
        new ArrayList<>(List.of(called.replaceAll("<\\|\\w+\\|>", " ").split("[^\\w-]+")));
    words.removeIf(DECORATION.asMatchPredicate());
    String name =
        String.join("__", words.stream().distinct().toList())
            .replaceFirst("^(functions|default_api)_+", "")
            .replaceFirst("(?<=[a-z])(commentary|channel)+$", "");
    String half = name.substring(0, name.length() / 2);
    return name.equals(half + half) ? half : name;
  }

  /**
   * The tool that a name stands for: in another spelling, as another agent calls it, or without the
   * prefix of its MCP server. If there is none, the name itself.
   */
  static String meant(String name, Set<String> tools) throws ToolException {
    if (tools.contains(name)) {
      return name;
    }
    Set<String> meant = new TreeSet<>();
    for (String tool : tools) {
      if (fold(tool).equals(fold(name)) || fold(tool).equals("mcp" + fold(name))) {
        meant.add(tool);
      }
    }
    if (meant.isEmpty()) {
      for (String tool : tools) {
        if (ToolTraits.of(tool).answersTo(name)
            || (tool.startsWith("mcp__") && tool.endsWith("__" + name))) {
          meant.add(tool);
        }
      }
    }
    if (meant.size() > 1) {
      throw new ToolException(
          "There is no tool '%s'. It could mean %s.".formatted(name, String.join(" or ", meant)));
    }
    return meant.isEmpty() ? name : meant.iterator().next();
  }
}
