package dev.lungo.platform.syntax;

import dev.lungo.platform.text.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lists the declarations of a source file, without their bodies. The grammars use similar names for
 * their nodes, so one set of rules serves all languages.
 */
public final class Outline {
  private static final int MAX_DEPTH = 40;
  private static final int WIDTH = 160;
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final Pattern TRAILING_PUNCTUATION = Pattern.compile(" ?[;:=]$");

  /** Declarations that have members. */
  private static final Set<String> TYPES =
      words(
          """
          class_declaration interface_declaration enum_declaration record_declaration
          annotation_type_declaration object_declaration companion_object class_definition
          abstract_class_declaration struct_declaration trait_item impl_item mod_item
          class_specifier struct_specifier union_specifier enum_specifier type_spec
          """);

  /** Declarations whose contents are not listed. */
  private static final Set<String> LEAVES =
      words(
          """
          method_declaration constructor_declaration annotation_type_element_declaration
          function_declaration function_definition generator_function_declaration
          method_definition method_signature abstract_method_signature function_signature
          type_alias_declaration type_alias method_elem function_item function_signature_item
          struct_item enum_item union_item type_item const_item macro_definition
          preproc_function_def type_definition alias_declaration property_declaration
          delegate_declaration
          """);

  /** Nodes that give a name to a value. One is listed if it is a function or is exported. */
  private static final Set<String> BINDINGS =
      words(
          "variable_declarator public_field_definition field_definition assignment_expression pair");

  /** Nodes that only hold declarations, beyond those that end in _body or _declaration. */
  private static final Set<String> WRAPPERS =
      words(
          """
          ERROR block declaration_list field_declaration_list enum_body_declarations
          decorated_definition export_statement expression_statement statement_block object
          internal_module module namespace_definition linkage_specification interface_type
          preproc_if preproc_ifdef preproc_else preproc_elif foreign_mod_item
          """);

  private static final Set<String> FUNCTIONS =
      words("arrow_function function_expression generator_function");
  private static final Set<String> ANNOTATIONS =
      words("annotation marker_annotation attribute_list decorator");
  private static final Set<String> NAMES =
      words("type_identifier simple_identifier variable_declaration");

  private final String source;
  private final List<Symbol> symbols = new ArrayList<>();

  /**
   * One declaration.
   *
   * @param depth how many declarations enclose it
   * @param signature its text up to the body, on one line
   */
  public record Symbol(int line, int depth, String name, String signature) {

    /** Formats the symbol as one line of an outline. */
    public String render() {
      return " ".repeat(depth + 1) + line + " " + signature + "\n";
    }
  }

  private Outline(String source) {
    this.source = source;
  }

  /** The declarations in order. Empty if the text could not be parsed. */
  public static Optional<List<Symbol>> of(Parsers parsers, Grammar grammar, String source) {
    return parsers.parse(
        grammar,
        source,
        root -> {
          Outline outline = new Outline(source);
          outline.enter(root, 0, 0, false);
          return outline.symbols;
        });
  }

  private void enter(SyntaxNode parent, int depth, int nesting, boolean exported) {
    if (nesting < MAX_DEPTH) {
      parent.children().forEach(child -> visit(child, depth, nesting + 1, exported));
    }
  }

  private void visit(SyntaxNode node, int depth, int nesting, boolean exported) {
    String type = node.type();
    if (TYPES.contains(type)) {
      boolean onlyMentioned = type.endsWith("_specifier") && node.field("body").isEmpty();
      if (!onlyMentioned) {
        add(node, depth, body(node));
        enter(node, depth + 1, nesting, false);
      }
    } else if (LEAVES.contains(type) || declaresFunction(node, type)) {
      add(node, depth, body(node));
    } else if (BINDINGS.contains(type)) {
      field(node, "value", "right").ifPresent(value -> bind(node, value, depth, nesting, exported));
    } else if (WRAPPERS.contains(type) || type.endsWith("_body") || type.endsWith("declaration")) {
      enter(
          node,
          depth,
          nesting,
          type.equals("export_statement") || (exported && type.equals("lexical_declaration")));
    }
  }

  private void bind(
      SyntaxNode binding, SyntaxNode value, int depth, int nesting, boolean exported) {
    if (FUNCTIONS.contains(value.type())) {
      add(binding, depth, body(value));
    } else if (value.type().equals("class")) {
      add(binding, depth, body(value));
      enter(value, depth + 1, nesting, false);
    } else if (exported) {
      add(binding, depth, body(binding));
    } else if (binding.type().equals("assignment_expression")) {
      visit(value, depth, nesting + 1, false); // module.exports = { … }
    }
  }

  /** Whether it is a prototype of C or C++, and not a variable. */
  private static boolean declaresFunction(SyntaxNode node, String type) {
    return (type.equals("declaration") || type.equals("field_declaration"))
        && declarators(node).anyMatch(inner -> inner.type().equals("function_declarator"));
  }

  /** Where the signature ends: at the body, else at a brace or a value. */
  private int body(SyntaxNode node) {
    int body = field(node, "body", "value", "accessors").map(SyntaxNode::start).orElse(-1);
    boolean property = node.type().equals("property_declaration");
    int end = node.start();
    for (SyntaxNode child : node.children()) {
      String type = child.type();
      if ((body >= 0 && child.start() >= body)
          || type.endsWith("_body")
          || (property && type.equals("="))) {
        return end;
      }
      end = type.endsWith("comment") ? end : child.end();
    }
    int brace = node.text().indexOf('{');
    return brace < 0 || node.type().contains("signature") ? node.end() : node.start() + brace;
  }

  private void add(SyntaxNode node, int depth, int end) {
    Optional<SyntaxNode> name = name(node);
    int start = start(node, name.map(SyntaxNode::start).orElse(node.start()));
    String text = source.substring(start, Math.max(start, Math.min(end, start + 8 * WIDTH)));
    String signature =
        SPACES.matcher(text).replaceAll(" ").replace("( ", "(").replace(" )", ")").strip();
    signature = TRAILING_PUNCTUATION.matcher(signature).replaceFirst("");
    String bare = name.map(found -> PlainText.line(found.text(), WIDTH)).orElse("");
    if (name.isPresent() && name.get().start() > end) {
      signature += " {…} " + bare; // typedef struct { … } name
    }
    symbols.add(
        new Symbol(
            name.filter(found -> found.start() < end).orElse(node).line(),
            depth,
            bare,
            PlainText.line(signature, WIDTH)));
  }

  /** The index after any annotations that come before the name. */
  private static int start(SyntaxNode node, int name) {
    int start = node.start();
    for (SyntaxNode child : node.children()) {
      if (child.start() >= name) {
        break;
      }
      for (SyntaxNode part : child.type().equals("modifiers") ? child.children() : List.of(child)) {
        if (!ANNOTATIONS.contains(part.type()) && !part.type().endsWith("comment")) {
          return start;
        }
        start = part.end();
      }
    }
    return start;
  }

  private static Optional<SyntaxNode> name(SyntaxNode node) {
    Optional<SyntaxNode> name =
        field(node, "name", "property", "left", "key")
            .or(() -> declarators(node).reduce((outer, inner) -> inner))
            .or(() -> node.field("type"))
            .or(() -> namedChild(node));
    return name.map(
        found ->
            field(found, "name", "property", "type").or(() -> namedChild(found)).orElse(found));
  }

  private static Optional<SyntaxNode> field(SyntaxNode node, String... roles) {
    return Stream.of(roles).flatMap(role -> node.field(role).stream()).findFirst();
  }

  /** The Kotlin grammar has no fields. */
  private static Optional<SyntaxNode> namedChild(SyntaxNode node) {
    return node.children().stream().filter(child -> NAMES.contains(child.type())).findFirst();
  }

  /** C wraps a name in a declarator for each pointer, reference and list of parameters. */
  private static Stream<SyntaxNode> declarators(SyntaxNode node) {
    return Stream.iterate(
            node.field("declarator"), Optional::isPresent, outer -> outer.flatMap(Outline::unwrap))
        .limit(MAX_DEPTH)
        .map(Optional::orElseThrow);
  }

  private static Optional<SyntaxNode> unwrap(SyntaxNode declarator) {
    return declarator.type().equals("reference_declarator")
        ? declarator.children().stream().filter(SyntaxNode::isNamed).findFirst()
        : declarator.field("declarator");
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
