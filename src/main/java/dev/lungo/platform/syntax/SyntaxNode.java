package dev.lungo.platform.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.treesitter.TSNode;
import org.treesitter.TSTreeCursor;

/**
 * One node of a syntax tree. It points into native memory, and may be used only within the call of
 * {@link Parsers#parse} that made it. Trees can be very deep: bound any recursion.
 */
public final class SyntaxNode {
  private final TSNode node;
  private final String source;

  SyntaxNode(TSNode node, String source) {
    this.node = node;
    this.source = source;
  }

  /** The grammar's name for it, such as {@code method_declaration}; a keyword is its own type. */
  public String type() {
    return node.getType();
  }

  public String text() {
    return source.substring(start(), end());
  }

  /** The index of its first character in the source. */
  public int start() {
    return node.getStartByte() / 2;
  }

  /** The index after its last character. */
  public int end() {
    return node.getEndByte() / 2;
  }

  /** The line on which it starts, from 1. */
  public int line() {
    return node.getStartPoint().getRow() + 1;
  }

  /** The line on which it ends, from 1. */
  int endLine() {
    return node.getEndPoint().getRow() + 1;
  }

  /** False for keywords and punctuation. */
  public boolean isNamed() {
    return node.isNamed();
  }

  /** Whether it is text that the parser could not understand. */
  boolean isError() {
    return node.isError();
  }

  /** Whether the parser inserted it to recover from an error, such as a missing closing bracket. */
  boolean isMissing() {
    return node.isMissing();
  }

  /** Whether it is, or holds, an error or a missing node. */
  boolean hasError() {
    return node.hasError();
  }

  /**
   * The first child with one of the grammar's field names, such as {@code name} or {@code body}.
   */
  Optional<SyntaxNode> field(String name) {
    TSNode child = node.getChildByFieldName(name);
    return child.isNull() ? Optional.empty() : Optional.of(new SyntaxNode(child, source));
  }

  /** Every child, keywords and punctuation included. */
  public List<SyntaxNode> children() {
    int count = node.getChildCount();
    List<SyntaxNode> children = new ArrayList<>(count);
    if (count <= 16) {
      for (int at = 0; at < count; at++) {
        children.add(new SyntaxNode(node.getChild(at), source));
      }
      return children;
    }
    // Finding a child by its index walks past all those before it.
    try (TSTreeCursor cursor = new TSTreeCursor(node)) {
      for (boolean more = cursor.gotoFirstChild(); more; more = cursor.gotoNextSibling()) {
        children.add(new SyntaxNode(cursor.currentNode(), source));
      }
    }
    return children;
  }

  /** The tree from here down, as an S-expression. */
  @Override
  public String toString() {
    return node.toString();
  }
}
