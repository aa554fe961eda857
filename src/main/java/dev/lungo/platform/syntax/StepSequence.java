package dev.lungo.platform.syntax;

import dev.lungo.platform.syntax.ShellScript.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects a line's {@link Step}s while {@link ShellScriptReader} walks its syntax tree. */
final class StepSequence {
  private static final Set<String> OPERATORS = Set.of("&&", "||", "|", "|&", "&");

  private final List<Step> steps = new ArrayList<>();
  private final List<Step> innerSteps = new ArrayList<>();

  /**
   * Estimates the steps of a line that has no usable syntax tree, by cutting it at the operators
   * outside quotes. Keywords such as {@code then} remain as words.
   */
  static List<Step> estimate(HereDocuments documents) {
    String line =
        Pattern.compile("(?<!\\S)#.*+|'([^']*+)'|\"([^\"]*+)\"")
            .matcher(documents.rewritten().replace("\\\n", ""))
            .replaceAll(
                text ->
                    text.group().startsWith("#")
                        ? ""
                        : "'" + text.group().replaceAll("[\\s;&|()<>$\\\\]", "_") + "'")
            .replaceAll("[\\d&]?[<>]++&? *+[^\\s;&|()]*+|[()\t\r]", " ")
            .replaceAll("['\"]", "");
    StepSequence sequence = new StepSequence();
    Matcher token = Pattern.compile("&&|\\|[|&]?|&|[^;&|\n]++").matcher(line);
    while (token.find()) {
      if (OPERATORS.contains(token.group())) {
        sequence.noteToken(token.group());
      } else if (!token.group().isBlank()) {
        sequence.add(ShellScript.split(token.group()).words());
      }
    }
    return sequence.steps;
  }

  List<Step> steps() {
    return steps;
  }

  List<Step> innerSteps() {
    return innerSteps;
  }

  int size() {
    return steps.size();
  }

  void add(List<ShellWord> words) {
    steps.add(new Step(words, ";"));
  }

  /** Adds a step whose place in the line is known, unless an index is negative. */
  void add(List<ShellWord> words, int start, int last) {
    steps.add(start < 0 || last < 0 ? new Step(words, ";") : new Step(words, ";", start, last + 1));
  }

  /** Adds the arguments that follow a redirection, as in {@code pytest >log a.py}. */
  void extendLast(List<ShellWord> words) {
    if (!words.isEmpty() && !steps.isEmpty()) {
      Step last = steps.remove(steps.size() - 1);
      steps.add(
          new Step(Stream.concat(last.words().stream(), words.stream()).toList(), last.operator()));
    }
  }

  /**
   * Makes inner steps of those from an index on, because their status does not reach the line's.
   */
  void dropFrom(int index) {
    innerSteps.addAll(steps.subList(index, steps.size()));
    steps.subList(index, steps.size()).clear();
  }

  /** If the token is an operator, gives it to the last step unless that already has one. */
  void noteToken(String token) {
    int last = steps.size() - 1;
    if (OPERATORS.contains(token) && last >= 0 && steps.get(last).operator().equals(";")) {
      Step step = steps.get(last);
      steps.set(last, new Step(step.words(), token, step.start(), step.end()));
    }
  }

  /**
   * Ends a node of the tree, whose steps began at index {@code first}. Syntax that has an exit
   * status of its own becomes a step without words.
   */
  void endNode(String type, int first) {
    switch (type) {
      case "comment" -> {}
      case "negated_command" -> {
        steps.subList(first, steps.size()).clear(); // Its failure is the line's success.
        add(List.of());
      }
      case "function_definition", "test_command" -> {
        dropFrom(first);
        add(List.of());
      }
      case "if_statement",
          "case_statement",
          "for_statement",
          "c_style_for_statement",
          "while_statement" ->
          add(List.of());
      default -> {
        if (steps.size() == first) {
          add(List.of());
        }
      }
    }
  }
}
