package dev.lungo.platform.syntax;

import dev.lungo.platform.syntax.ShellScript.Certainty;
import dev.lungo.platform.syntax.ShellScript.Command;
import dev.lungo.platform.syntax.ShellScript.DirectoryChange;
import dev.lungo.platform.syntax.ShellScript.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the commands from a bash syntax tree. Wherever tree-sitter and bash might disagree, it
 * marks the script as uncertain instead of guessing.
 */
final class ShellScriptReader {
  private static final int MAX_DEPTH = 200;

  /** Expansions that only take text from a variable. The others can evaluate that text as code. */
  private static final Pattern SAFE_EXPANSION =
      Pattern.compile(
          "(?s)\\$\\{#?(\\w+|[@*?#])(}|(:?[-+?]|[#%/^,]).*)|\\$?\\(\\([-+*/%\\d\\s()]*");

  private static final Pattern EVALUATING_TEST =
      Pattern.compile("\\s-(v|R|eq|ne|lt|le|gt|ge)\\s|^\\(\\(");

  private static final Pattern BACKGROUND = Pattern.compile("\\s*&(?!&)");

  private final HereDocuments documents;
  private final String source;
  private final ShellWordReader words;
  private final List<CommandBuilder> builders = new ArrayList<>();
  private final DirectoryChanges directoryChanges = new DirectoryChanges();
  private final StepSequence steps = new StepSequence();
  private String uncertainty = "";
  private int depth;
  private int statementDepth;

  /** A {@link Command} that redirections further up the tree may still add to. */
  private final class CommandBuilder {
    final List<ShellWord> assignments = new ArrayList<>();
    final List<ShellWord> words = new ArrayList<>();
    final List<Redirect> redirects = new ArrayList<>();
    final List<DirectoryChange> before = directoryChanges.soFar();
    @Nullable ShellWord input;
    boolean captured;
  }

  ShellScriptReader(HereDocuments documents, Map<String, String> variables) {
    this.documents = documents;
    this.source = documents.rewritten();
    this.words = new ShellWordReader(source, variables, this::visit, this::markUncertain);
  }

  ShellScript read(SyntaxNode root) {
    if (root.hasError()) {
      markUncertain("its syntax is wrong or unusual");
    } else if (source.indexOf(ShellWord.UNKNOWN) >= 0) {
      markUncertain("it holds a NUL character");
    }
    requireBlank(0, root.start(), true);
    requireBlank(root.end(), source.length(), true);
    visit(root);
    if (!documents.areUnderstood()) {
      markUncertain("its here-document is unusual: quote the delimiter, as in <<'EOF'");
    }
    return new ShellScript(
        builders.stream()
            .map(
                built ->
                    new Command(
                        built.assignments,
                        built.words,
                        built.redirects,
                        built.input,
                        built.before,
                        built.captured))
            .toList(),
        root.hasError() ? StepSequence.estimate(documents) : steps.steps(),
        steps.innerSteps(),
        uncertainty);
  }

  private void visit(SyntaxNode node) {
    if (++depth > MAX_DEPTH) {
      markUncertain("it is nested too deeply");
    } else if (node.isNamed()) {
      int first = steps.size();
      visitNamed(node);
      steps.endNode(node.type(), first);
    } else {
      steps.noteToken(node.type());
    }
    depth--;
  }

  private void visitNamed(SyntaxNode node) {
    switch (node.type()) {
      case "program", "compound_statement", "do_group", "ERROR" -> statements(node);
      case "list", "negated_command" -> list(node);
      case "command", "declaration_command", "unset_command" -> command(node);
      case "variable_assignment", "variable_assignments" -> assignment(node);
      case "redirected_statement" -> redirected(node);
      case "file_redirect", "herestring_redirect", "heredoc_redirect" -> redirect(node, add());
      case "subshell" -> directoryChanges.inSubshell(() -> statements(node));
      case "pipeline" -> pipeline(node);
      case "command_substitution", "process_substitution" -> substitution(node);
      case "if_statement", "elif_clause", "else_clause", "case_statement", "case_item" ->
          directoryChanges.conditionally(() -> statements(node));
      case "for_statement", "c_style_for_statement", "while_statement", "function_definition" ->
          repeated(node);
      case "test_command", "expansion", "arithmetic_expansion" -> expression(node);
      case "comment" -> {
        if (!textBefore(node).matches("(?s)|.*[ \t\n;&|(]")) {
          markUncertain("it has a # in an unusual place");
        }
      }
      default -> words.findSubstitutions(List.of(node), node.start(), node.end());
    }
  }

  /** Reads a sequence of commands, each of which runs even if the one before it fails. */
  private void statements(SyntaxNode node) {
    int outer = statementDepth;
    statementDepth = node.type().equals("program") ? depth + 1 : 0;
    int first = directoryChanges.soFar().size();
    for (SyntaxNode child : children(node, true)) {
      int known = directoryChanges.soFar().size();
      visit(child);
      directoryChanges.lowerCertainty(
          known, child.type().equals("command") ? Certainty.IF_IT_EXISTS : Certainty.MAYBE);
      if (child.type().equals("&")) {
        directoryChanges.lowerCertainty(first, Certainty.MAYBE);
      }
    }
    statementDepth = outer;
  }

  private void list(SyntaxNode node) {
    int known = directoryChanges.soFar().size();
    boolean always = depth == statementDepth;
    for (SyntaxNode child : children(node, true)) {
      statementDepth += always ? 1 : 0; // A list's first command is as certain as the list.
      visit(child);
      statementDepth -= always ? 1 : 0;
      always = false;
      if (child.type().equals("||") || node.type().equals("negated_command")) {
        directoryChanges.lowerCertainty(known, Certainty.MAYBE);
      }
    }
  }

  private void pipeline(SyntaxNode node) {
    List<SyntaxNode> stages = children(node, true);
    for (SyntaxNode stage : stages) {
      int first = builders.size();
      directoryChanges.inSubshell(() -> visit(stage));
      if (stage.end() < node.end()) {
        capture(first);
      }
    }
  }

  private void substitution(SyntaxNode node) {
    if (node.text().strip().startsWith("`") && node.text().matches("(?s).*[\\\\'\"#].*")) {
      // Bash and the grammar may end them differently.
      markUncertain("it has quoting inside backquotes");
    }
    int first = builders.size();
    directoryChanges.inSubshell(() -> statements(node));
    capture(first);
  }

  private void repeated(SyntaxNode node) {
    if (node.type().equals("for_statement")) {
      node.field("variable")
          .ifPresent(
              name ->
                  add().assignments.add(new ShellWord(name.text() + "=…", name.text() + "=\0")));
    } else if (!node.type().equals("while_statement")) {
      add().words.add(ShellWord.literal(node.text()));
    }
    directoryChanges.inLoop(() -> statements(node));
  }

  private void expression(SyntaxNode node) {
    String text = node.text().strip();
    if (text.startsWith("[") && !text.startsWith("[[") && !text.matches("[^<>;&|\n]*")) {
      markUncertain("it has an operator inside [ ]");
    }
    words.findSubstitutions(
        node.children(), node.start() + node.text().indexOf(text) + 1, node.end());
    boolean evaluates =
        text.startsWith("[")
            ? EVALUATING_TEST.matcher(text).find() || text.contains("<(") || text.contains(">(")
            : !SAFE_EXPANSION.matcher(text).matches() || text.contains("<(") || text.contains(">(");
    if (evaluates) {
      add().words.add(ShellWord.literal(text));
    }
  }

  private void assignment(SyntaxNode node) {
    CommandBuilder builder = new CommandBuilder();
    for (SyntaxNode one : node.type().endsWith("s") ? children(node, false) : List.of(node)) {
      ShellWord assignment = assigned(one);
      builder.assignments.add(assignment);
      if (depth == statementDepth
          && !BACKGROUND.matcher(source).region(node.end(), source.length()).lookingAt()) {
        words.assign(assignment);
      }
    }
    builders.add(builder);
  }

  private ShellWord assigned(SyntaxNode node) {
    if (node.field("value").filter(value -> value.type().equals("array")).isEmpty()) {
      return words.read(List.of(node));
    }
    words.findSubstitutions(List.of(node), node.start(), node.end());
    return ShellWord.unknown(node.text());
  }

  private void command(SyntaxNode node) {
    CommandBuilder builder = new CommandBuilder();
    List<SyntaxNode> wordNodes = new ArrayList<>();
    int firstStep = steps.size();
    boolean hasSubshell = false;
    for (SyntaxNode child : children(node, false)) {
      if (child.type().endsWith("_redirect")) {
        redirect(child, builder);
      } else if (child.type().equals("variable_assignment") && wordNodes.isEmpty()) {
        builder.assignments.add(assigned(child));
      } else if (child.type().equals("subshell")) { // As in `time (a; b)`.
        visit(child);
        hasSubshell = true;
      } else {
        wordNodes.add(child);
      }
    }
    read(wordNodes).forEach(word -> builder.words.addAll(word.alternatives()));
    builders.add(builder);
    directoryChanges.note(builder.words);
    if (!hasSubshell) {
      steps.dropFrom(firstStep);
      steps.add(
          Stream.concat(builder.assignments.stream(), builder.words.stream()).toList(),
          documents.sourceIndex(node.start()),
          documents.sourceIndex(node.end() - 1));
    }
  }

  /** Nodes with nothing but a line continuation between them are one word. */
  private List<ShellWord> read(List<SyntaxNode> nodes) {
    List<ShellWord> read = new ArrayList<>();
    for (int from = 0, to = 1; to <= nodes.size(); to++) {
      if (to == nodes.size() || !gap(nodes.get(to - 1).end(), nodes.get(to).start()).isEmpty()) {
        List<SyntaxNode> one = nodes.subList(from, to);
        read.add(one.size() == 1 ? assigned(one.get(0)) : words.read(one));
        from = to;
      }
    }
    return read;
  }

  /**
   * The grammar attaches a redirection to a whole list or pipeline, but bash applies it to the last
   * command.
   */
  private void redirected(SyntaxNode node) {
    int first = builders.size();
    CommandBuilder target = new CommandBuilder();
    boolean simple = false;
    for (SyntaxNode child : children(node, false)) {
      if (child.type().endsWith("_redirect")) {
        int known = target.words.size();
        redirect(child, target);
        steps.extendLast(target.words.subList(known, target.words.size()));
      } else {
        visit(child);
        simple = endsInCommand(child) && builders.size() > first;
        target = simple ? builders.get(builders.size() - 1) : target;
      }
    }
    if (!simple) {
      capture(target.captured ? first : builders.size());
      builders.add(target);
    }
  }

  private static boolean endsInCommand(SyntaxNode node) {
    SyntaxNode last = node;
    while (List.of("list", "pipeline", "negated_command").contains(last.type())) {
      List<SyntaxNode> children = last.children();
      last = children.get(children.size() - 1);
    }
    return last.type().equals("command");
  }

  private void redirect(SyntaxNode node, CommandBuilder builder) {
    if (node.type().equals("heredoc_redirect") || textBefore(node).matches("(?s).*\\s\\d+")) {
      markUncertain("it has an unusual redirection");
    }
    List<SyntaxNode> children = children(node, false);
    int at = children.get(0).type().equals("file_descriptor") && children.size() > 1 ? 1 : 0;
    String operator = children.get(at).text();
    int firstStep = steps.size();
    List<ShellWord> rest = read(children.subList(at + 1, children.size()));
    steps.dropFrom(firstStep);
    if (!operator.endsWith("-") && !rest.isEmpty()) {
      ShellWord first = rest.remove(0);
      ShellWord file =
          first.alternatives().equals(List.of(first)) ? first : ShellWord.unknown(first.source());
      Optional<ShellWord> document = documents.claim(children.get(at).start());
      if (document.isPresent() || operator.equals("<<<")) {
        builder.input = document.orElse(file);
      } else if (!operator.endsWith("&") || !file.value().matches("\\d+-?|-")) {
        builder.redirects.add(new Redirect(file, operator.contains(">")));
        builder.captured |= operator.contains(">") && !file.value().equals("/dev/null");
      }
    }
    rest.forEach(word -> builder.words.addAll(word.alternatives()));
  }

  /**
   * Returns a node's children, and checks that the grammar skipped nothing but blanks between them.
   */
  private List<SyntaxNode> children(SyntaxNode node, boolean allowNewlines) {
    List<SyntaxNode> children = node.children();
    int from = node.start();
    boolean unfinished = false; // Whether a word that touches the last child belongs to it.
    for (SyntaxNode child : children) {
      requireBlank(from, child.start(), allowNewlines);
      boolean word = child.isNamed() && !child.type().endsWith("_redirect");
      if (unfinished && word && gap(from, child.start()).isEmpty()) {
        markUncertain("its spacing is unusual");
      }
      unfinished = child.type().endsWith("_redirect") || child.type().equals("variable_assignment");
      from = child.end();
    }
    requireBlank(from, node.end(), allowNewlines);
    return children;
  }

  private void requireBlank(int from, int to, boolean allowNewlines) {
    if (!gap(from, to).matches(allowNewlines ? "[ \t\n]*" : "[ \t]*")) {
      markUncertain("its spacing is unusual");
    }
  }

  /** The last few characters before a node. */
  private String textBefore(SyntaxNode node) {
    String text = gap(Math.max(0, node.start() - 16), node.start());
    return text.isEmpty() && node.start() > 0 ? "\\" : text;
  }

  private String gap(int from, int to) {
    return source.substring(from, Math.max(from, to)).replace("\\\n", "");
  }

  private void capture(int from) {
    builders.subList(from, builders.size()).forEach(builder -> builder.captured = true);
  }

  private CommandBuilder add() {
    builders.add(new CommandBuilder());
    return builders.get(builders.size() - 1);
  }

  private void markUncertain(String why) {
    uncertainty = uncertainty.isEmpty() ? why : uncertainty;
  }
}
