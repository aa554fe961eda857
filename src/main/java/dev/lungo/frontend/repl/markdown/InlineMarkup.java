package dev.lungo.frontend.repl.markdown;

import dev.lungo.frontend.repl.text.StyledLine;
import dev.lungo.frontend.repl.text.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** Renders the emphasis, code spans and links within one line. */
final class InlineMarkup {
  private static final String MARKS = "*_`[~\\&<";
  private static final int MAX_LENGTH = 2000;

  /**
   * An unusual space that is added at both ends. It stops the parser from trimming the text's own
   * spaces, and from reading the line as a link definition.
   */
  private static final String EDGE = "\u205f";

  /** Separates {@code **} from Chinese punctuation, next to which CommonMark would ignore it. */
  private static final String JOINER = "\u2060";

  private final StringBuilder leftOver = new StringBuilder();
  private final StyledLine line;

  InlineMarkup(String source) {
    boolean marked = source.chars().anyMatch(letter -> MARKS.indexOf(letter) >= 0);
    if (marked && source.length() <= MAX_LENGTH) {
      String joined = Commonmark.BY_PUNCTUATION.matcher(source).replaceAll(JOINER);
      line = children(Commonmark.PARSER.parse(EDGE + joined + EDGE));
    } else {
      line = StyledLine.of(source);
    }
  }

  StyledLine line() {
    return line;
  }

  /** Whether it holds a mark that more text could still close. */
  boolean isOpen() {
    for (int at = 0; at < leftOver.length(); at++) {
      char letter = leftOver.charAt(at);
      boolean inWord = at > 0 && Character.isLetterOrDigit(leftOver.charAt(at - 1));
      boolean beforeText = at + 1 < leftOver.length() && leftOver.charAt(at + 1) != ' ';
      if (letter == '`'
          || (letter == '[' && leftOver.indexOf("]", at) < 0)
          || (beforeText && (letter == '*' || letter == '~' || (letter == '_' && !inWord)))) {
        return true;
      }
    }
    return false;
  }

  private StyledLine children(Node parent) {
    List<StyledLine> parts = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      parts.add(render(child));
    }
    return StyledLine.join(StyledLine.EMPTY, parts);
  }

  private StyledLine render(Node node) {
    if (node instanceof Text text) {
      leftOver.append(restored(text.getLiteral()));
      return StyledLine.of(restored(text.getLiteral()));
    } else if (node instanceof Code code) {
      return TextStyle.ACCENT.of(restored(code.getLiteral()));
    } else if (node instanceof HtmlInline html) {
      return StyledLine.of(html.getLiteral());
    } else if (node instanceof StrongEmphasis strong) {
      return emphasis(strong, strong.getOpeningDelimiter(), TextStyle.BOLD);
    } else if (node instanceof Emphasis emphasis) {
      return emphasis(emphasis, emphasis.getOpeningDelimiter(), TextStyle.ITALIC);
    } else if (node instanceof Strikethrough) {
      return children(node).in(TextStyle.STRUCK);
    } else if (node instanceof Link link) {
      return link(link, link.getDestination());
    } else if (node instanceof Image image) {
      return link(image, image.getDestination());
    }
    return children(node);
  }

  private static String restored(String literal) {
    return literal.replace(EDGE, "").replace(JOINER, "");
  }

  /** Marks that are likely to be code, as in {@code __init__.py} or {@code 2*3*4}, are kept. */
  private StyledLine emphasis(Node node, String mark, TextStyle style) {
    StyledLine inside = children(node);
    boolean name = mark.equals("__") && !inside.text().contains(" ");
    boolean product =
        mark.equals("*")
            && node.getPrevious() instanceof Text before
            && before.getLiteral().matches(".*[\\w/]");
    return name || product ? StyledLine.of(mark).plus(inside).plus(mark) : inside.in(style);
  }

  /** Renders a link. Its address is always shown, so that its label cannot mislead. */
  private StyledLine link(Node node, String address) {
    StyledLine label = children(node).in(TextStyle.UNDERLINED);
    return label.text().equals(address)
        ? label
        : label.plus(TextStyle.DIM.of(" (" + address + ")"));
  }

  /** Holds the parser, so that it is loaded only when the first markup is seen. */
  private static final class Commonmark {
    static final Pattern BY_PUNCTUATION =
        Pattern.compile("(?<=[，。：；！？）》」】”])(?=\\*\\*)|(?<=\\*\\*)(?=[（《「【“])");
    static final Parser PARSER =
        Parser.builder()
            .enabledBlockTypes(Set.of())
            .extensions(List.of(StrikethroughExtension.builder().requireTwoTildes(true).build()))
            .build();
  }
}
