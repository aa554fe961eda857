package dev.lungo.syntax;

import java.util.ArrayList;
import java.util.List;

/** The text that {@code <<EOF} gives a command. */
final class HereDocument {
  private final String source;
  private String start = "";
  private boolean indented;
  private int bodyFrom = -1;
  private int bodyTo = -1;

  /** {@code nodes} are the children of the redirection. */
  HereDocument(String source, List<Node> nodes) {
    this.source = source;
    for (Node node : nodes) {
      switch (node.type()) {
        case "<<-" -> indented = true;
        case "heredoc_start" -> start = node.text();
        case "heredoc_body" -> bodyFrom = source.lastIndexOf('\n', firstLetter(node)) + 1;
        case "heredoc_end" -> bodyTo = node.end();
        default -> {}
      }
    }
  }

  /** Whether bash ends it where the tree does: at the first line that is the delimiter alone. */
  boolean isSound() {
    if (bodyFrom < 0 || bodyTo < bodyFrom || !start.matches("\\\\?[\\w.-]+|(['\"])[\\w .-]+\\1")) {
      return false;
    }
    String text = source.substring(bodyFrom, bodyTo);
    String joined = isQuoted() ? text : text.replace("\\\\", "//").replace("\\\n", "");
    List<String> lines = new ArrayList<>(List.of(joined.split("\n", -1)));
    lines.replaceAll(line -> indented ? line.replaceFirst("^\t+", "") : line);
    return lines.indexOf(start.replaceAll("['\"\\\\]", "")) == lines.size() - 1
        && (bodyTo == source.length() || source.charAt(bodyTo) == '\n');
  }

  /** The body, whose substitutions are reported to {@code words}. */
  Word read(Node body, WordReader words) {
    String text = source.substring(Math.min(bodyFrom, body.start()), body.end());
    if (isQuoted() || text.matches("[^$`\\\\]*")) {
      return Word.literal(text);
    }
    words.skim(List.of(body), body.end() - text.length(), body.end());
    return Word.unknown(text);
  }

  private boolean isQuoted() {
    return !start.matches("[\\w.-]*");
  }

  /** The tree's body begins after any blanks. */
  private static int firstLetter(Node body) {
    return body.start() - 1;
  }
}
