package dev.lungo.platform.syntax;

import dev.lungo.platform.syntax.ShellScript.Certainty;
import dev.lungo.platform.syntax.ShellScript.Command;
import dev.lungo.platform.syntax.ShellScript.Move;
import dev.lungo.platform.syntax.ShellScript.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the commands of one syntax tree of bash. What it does not know, it doubts. */
final class ShellScriptReader {
  private static final int MOST_DEPTH = 200;

  /** Expansions that only take text from a variable. The others can evaluate that text as code. */
  private static final Pattern INERT =
      Pattern.compile(
          "(?s)\\$\\{#?(\\w+|[@*?#])(}|(:?[-+?]|[#%/^,]).*)|\\$?\\(\\([-+*/%\\d\\s()]*");

  private static final Pattern EVALUATING_TEST =
      Pattern.compile("\\s-(v|R|eq|ne|lt|le|gt|ge)\\s|^\\(\\(");

  private static final Pattern BACKGROUND = Pattern.compile("\\s*&(?!&)");

  private final HereDocuments documents;
  private final String source;
  private final ShellWordReader words;
  private final List<Draft> drafts = new ArrayList<>();
  private final DirectoryChanges moves = new DirectoryChanges();
  private final StepSequence steps = new StepSequence();
  private String doubt = "";
  private int depth;
  private int statementDepth;

  /** A {@link Command} that redirections further up the tree may still add to. */
  private final class Draft {
    final List<ShellWord> assignments = new ArrayList<>();
    final List<ShellWord> words = new ArrayList<>();
    final List<Redirect> redirects = new ArrayList<>();
    final List<Move> before = moves.soFar();
    @Nullable ShellWord input;
    boolean captured;
  }

  ShellScriptReader(HereDocuments documents, Map<String, String> variables) {
    this.documents = documents;
    this.source = documents.rewritten();
    this.words = new ShellWordReader(source, variables, this::visit, this::doubt);
  }

  ShellScript read(SyntaxNode root) {
    if (root.hasError()) {
      doubt("its syntax is wrong or unusual");
    } else if (source.indexOf(ShellWord.UNKNOWN) >= 0) {
      doubt("it holds a NUL character");
    }
    requireBlank(0, root.start(), true);
    requireBlank(root.end(), source.length(), true);
    visit(root);
    if (!documents.areSettled()) {
      doubt("its here-document is unusual: quote the delimiter, as in <<'EOF'");
    }
    return new ShellScript(
        drafts.stream()
            .map(
                d ->
                    new Command(d.assignments, d.words, d.redirects, d.input, d.before, d.captured))
            .toList(),
        root.hasError() ? StepSequence.estimate(documents) : steps.steps(),
        doubt);
  }

  private void visit(SyntaxNode node) {
    if (++depth > MOST_DEPTH) {
      doubt("it is nested too deeply");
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
      case "subshell" -> moves.apart(() -> statements(node));
      case "pipeline" -> pipeline(node);
      case "command_substitution", "process_substitution" -> substitution(node);
      case "if_statement", "elif_clause", "else_clause", "case_statement", "case_item" ->
          moves.perhaps(() -> statements(node));
      case "for_statement", "c_style_for_statement", "while_statement", "function_definition" ->
          repeated(node);
      case "test_command", "expansion", "arithmetic_expansion" -> expression(node);
      case "comment" -> {
        if (!lookBack(node).matches("(?s)|.*[ \t\n;&|(]")) {
          doubt("it has a # in an unusual place");
        }
      }
      default -> words.skim(List.of(node), node.start(), node.end());
    }
  }

  /** Commands that run whether or not the one before has failed. */
  private void statements(SyntaxNode node) {
    int outer = statementDepth;
    statementDepth = node.type().equals("program") ? depth + 1 : 0;
    int first = moves.soFar().size();
    for (SyntaxNode child : children(node, true)) {
      int known = moves.soFar().size();
      visit(child);
      moves.weaken(
          known, child.type().equals("command") ? Certainty.IF_IT_EXISTS : Certainty.MAYBE);
      if (child.type().equals("&")) {
        moves.weaken(first, Certainty.MAYBE);
      }
    }
    statementDepth = outer;
  }

  private void list(SyntaxNode node) {
    int known = moves.soFar().size();
    boolean always = depth == statementDepth;
    for (SyntaxNode child : children(node, true)) {
      statementDepth += always ? 1 : 0; // What begins a statement is as sure to run as that is.
      visit(child);
      statementDepth -= always ? 1 : 0;
      always = false;
      if (child.type().equals("||") || node.type().equals("negated_command")) {
        moves.weaken(known, Certainty.MAYBE);
      }
    }
  }

  private void pipeline(SyntaxNode node) {
    List<SyntaxNode> stages = children(node, true);
    for (SyntaxNode stage : stages) {
      int first = drafts.size();
      moves.apart(() -> visit(stage));
      if (stage.end() < node.end()) {
        capture(first);
      }
    }
  }

  private void substitution(SyntaxNode node) {
    if (node.text().strip().startsWith("`") && node.text().matches("(?s).*[\\\\'\"#].*")) {
      doubt("it has quoting inside backquotes"); // Bash ends them by other rules than the tree.
    }
    int first = drafts.size();
    moves.apart(() -> statements(node));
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
    moves.repeatedly(() -> statements(node));
  }

  private void expression(SyntaxNode node) {
    String text = node.text().strip();
    if (text.startsWith("[") && !text.startsWith("[[") && !text.matches("[^<>;&|\n]*")) {
      doubt("it has an operator inside [ ]");
    }
    words.skim(node.children(), node.start() + node.text().indexOf(text) + 1, node.end());
    boolean evaluates =
        text.startsWith("[")
            ? EVALUATING_TEST.matcher(text).find() || text.contains("<(") || text.contains(">(")
            : !INERT.matcher(text).matches() || text.contains("<(") || text.contains(">(");
    if (evaluates) {
      add().words.add(ShellWord.literal(text));
    }
  }

  private void assignment(SyntaxNode node) {
    Draft draft = new Draft();
    for (SyntaxNode one : node.type().endsWith("s") ? children(node, false) : List.of(node)) {
      ShellWord assignment = assigned(one);
      draft.assignments.add(assignment);
      if (depth == statementDepth
          && !BACKGROUND.matcher(source).region(node.end(), source.length()).lookingAt()) {
        words.assign(assignment);
      }
    }
    drafts.add(draft);
  }

  private ShellWord assigned(SyntaxNode node) {
    if (node.field("value").filter(value -> value.type().equals("array")).isEmpty()) {
      return words.read(List.of(node));
    }
    words.skim(List.of(node), node.start(), node.end());
    return ShellWord.unknown(node.text());
  }

  private void command(SyntaxNode node) {
    Draft draft = new Draft();
    List<SyntaxNode> spelling = new ArrayList<>();
    int firstStep = steps.size();
    boolean hasSubshell = false;
    for (SyntaxNode child : children(node, false)) {
      if (child.type().endsWith("_redirect")) {
        redirect(child, draft);
      } else if (child.type().equals("variable_assignment") && spelling.isEmpty()) {
        draft.assignments.add(assigned(child));
      } else if (child.type().equals("subshell")) { // As in `time (a; b)`.
        visit(child);
        hasSubshell = true;
      } else {
        spelling.add(child);
      }
    }
    read(spelling).forEach(word -> draft.words.addAll(word.alternatives()));
    drafts.add(draft);
    moves.note(draft.words);
    if (!hasSubshell) {
      steps.dropFrom(firstStep);
      steps.add(Stream.concat(draft.assignments.stream(), draft.words.stream()).toList());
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

  /** The tree hangs a redirection on the whole list or pipeline; bash, on its last command. */
  private void redirected(SyntaxNode node) {
    int first = drafts.size();
    Draft target = new Draft();
    boolean simple = false;
    for (SyntaxNode child : children(node, false)) {
      if (child.type().endsWith("_redirect")) {
        int known = target.words.size();
        redirect(child, target);
        steps.extendLast(target.words.subList(known, target.words.size()));
      } else {
        visit(child);
        simple = endsInCommand(child) && drafts.size() > first;
        target = simple ? drafts.get(drafts.size() - 1) : target;
      }
    }
    if (!simple) {
      capture(target.captured ? first : drafts.size());
      drafts.add(target);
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

  private void redirect(SyntaxNode node, Draft draft) {
    if (node.type().equals("heredoc_redirect") || lookBack(node).matches("(?s).*\\s\\d+")) {
      doubt("it has an unusual redirection");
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
        draft.input = document.orElse(file);
      } else if (!operator.endsWith("&") || !file.value().matches("\\d+-?|-")) {
        draft.redirects.add(new Redirect(file, operator.contains(">")));
        draft.captured |= operator.contains(">") && !file.value().equals("/dev/null");
      }
    }
    rest.forEach(word -> draft.words.addAll(word.alternatives()));
  }

  /** The children, once it is clear that the tree has passed over nothing between them. */
  private List<SyntaxNode> children(SyntaxNode node, boolean overLines) {
    List<SyntaxNode> children = node.children();
    int from = node.start();
    boolean unfinished = false; // Whether a word that touches the last child belongs to it.
    for (SyntaxNode child : children) {
      requireBlank(from, child.start(), overLines);
      boolean word = child.isNamed() && !child.type().endsWith("_redirect");
      if (unfinished && word && gap(from, child.start()).isEmpty()) {
        doubt("its spacing is unusual");
      }
      unfinished = child.type().endsWith("_redirect") || child.type().equals("variable_assignment");
      from = child.end();
    }
    requireBlank(from, node.end(), overLines);
    return children;
  }

  private void requireBlank(int from, int to, boolean overLines) {
    if (!gap(from, to).matches(overLines ? "[ \t\n]*" : "[ \t]*")) {
      doubt("its spacing is unusual");
    }
  }

  /** The text that leads up to a node, as far back as matters. */
  private String lookBack(SyntaxNode node) {
    String text = gap(Math.max(0, node.start() - 16), node.start());
    return text.isEmpty() && node.start() > 0 ? "\\" : text;
  }

  private String gap(int from, int to) {
    return source.substring(from, Math.max(from, to)).replace("\\\n", "");
  }

  private void capture(int from) {
    drafts.subList(from, drafts.size()).forEach(draft -> draft.captured = true);
  }

  private Draft add() {
    drafts.add(new Draft());
    return drafts.get(drafts.size() - 1);
  }

  private void doubt(String why) {
    doubt = doubt.isEmpty() ? why : doubt;
  }
}
