package dev.lungo.extension.hook;

import dev.lungo.tool.ToolTraits;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hook's {@code matcher}. Plain names between bars or commas must match a whole name. Any other
 * text is a regular expression, which may match a part.
 *
 * @param pattern null for plain names
 */
record HookMatcher(String text, @Nullable Pattern pattern) {
  /** Throws {@code PatternSyntaxException} if it is neither. */
  static HookMatcher of(String written) {
    String text = written.strip().equals("*") ? "" : written.strip();
    return new HookMatcher(text, text.matches("[\\w|, -]*") ? null : Pattern.compile(text));
  }

  /**
   * Whether it fits any of these names for one thing. An event without names fits every matcher.
   */
  boolean matches(List<String> names) {
    return text.isEmpty()
        || names.isEmpty()
        || names.stream().anyMatch(pattern == null ? parts()::contains : pattern.asPredicate());
  }

  /** The alternatives, read as plain names. */
  List<String> parts() {
    return Stream.of(text.split("[|,]"))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Whether none of lungo's tools fits, and it does not look meant for an MCP server's. */
  boolean namesNoTool() {
    boolean forServers =
        pattern == null
            ? parts().stream().anyMatch(name -> name.matches("mcp__.+__.+"))
            : text.contains("mcp") || text.contains("__") || text.matches("[^A-Z ]*");
    return !forServers && !matches(ToolTraits.namesInHooks());
  }
}
