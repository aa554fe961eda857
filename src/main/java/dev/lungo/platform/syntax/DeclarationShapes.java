package dev.lungo.platform.syntax;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells which declarations of a file a change has altered in a way that other files can see. */
public final class DeclarationShapes {
  private static final int MAX_DEPTH = 40;
  private static final Pattern PYTHON_ATTRIBUTE = Pattern.compile("\\bself\\.(\\w+)");

  private DeclarationShapes() {}

  /**
   * For each declared name, a hash of its declarations without comments and function bodies.
   *
   * @param withImports whether the file imports names in order to pass them on
   */
  public static Map<String, Long> of(
      Parsers parsers, Grammar grammar, String text, boolean withImports) {
    Map<String, Long> shapes = new LinkedHashMap<>();
    parsers.parse(
        grammar,
        text,
        root ->
            root.children().stream()
                .filter(top -> withImports || !top.type().startsWith("import"))
                .mapToLong(top -> shape(top, shapes, 0))
                .sum());
    if (grammar == Grammar.PYTHON) { // Its fields are declared inside methods.
      PYTHON_ATTRIBUTE
          .matcher(text)
          .results()
          .forEach(found -> shapes.putIfAbsent(found.group(1), 0L));
    }
    return shapes;
  }

  private static long shape(SyntaxNode node, Map<String, Long> shapes, int depth) {
    String type = node.type();
    List<SyntaxNode> children = node.children();
    if (children.isEmpty() || depth == MAX_DEPTH) {
      return node.text().hashCode();
    }
    int body =
        type.contains("func") || type.contains("method")
            ? node.field("body").map(SyntaxNode::start).orElse(-1)
            : -1;
    // The names of parameters are not used from outside without the function's own.
    Map<String, Long> inner = type.contains("parameter") ? new HashMap<>() : shapes;
    long hash = 0;
    for (SyntaxNode child : children) {
      if (child.start() != body && !child.type().contains("comment")) {
        hash = hash * 31 + shape(child, inner, depth + 1);
      }
    }
    if (type.equals("dotted_name")) { // One of several names that Python imports.
      inner.putIfAbsent(node.text(), 0L);
    }
    long whole = hash;
    nameOf(node).ifPresent(name -> inner.merge(name, whole, Long::sum));
    return hash;
  }

  private static Optional<String> nameOf(SyntaxNode declaration) {
    Optional<SyntaxNode> name =
        Stream.of("alias", "name", "declarator", "left", "key")
            .flatMap(field -> declaration.field(field).stream())
            .findFirst();
    return name.flatMap(
        node -> node.text().matches("(?U)[\\w$]+") ? Optional.of(node.text()) : nameOf(node));
  }
}
