package dev.lungo.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a call of the program {@code apply_patch} in a shell command. There is no such program, so
 * the command is split into what comes before the patch, the patch, and what comes after it.
 */
final class PatchCommand {
  private static final String START = "(?:^|(?<=&&|[;\n]))[ \t]*";
  private static final String HERE = " *<<-? *['\"\\\\]?(?<end>[\\w-]+)['\"]?(?: 2>&1)?";
  private static final String BODY =
      " *(?:(?:&&|;)(?<tail>[^\n]*))?\r?\n(?<patch>.*?)(?:\n\\k<end> *\r?(?:\n(?<rest>.*))?)?\\z";
  private static final String TAIL = " *(?:(?:&&|[;\n])(?<tail>.*))?(?<rest>)\\z";
  private static final String[] FORMS = {
    "apply_?patch" + HERE + BODY,
    "cat" + HERE + " *\\| *apply_?patch" + BODY,
    "apply_?patch +'(?<patch>[^']*)'" + TAIL,
    "apply_?patch +\"(?<patch>[^\"$`\\\\]*)\"" + TAIL
  };

  private static final String COMMENTS = "\\A(?:\\s*#.*\n)++";
  private static final String QUOTED = "'[^']*'|\"[^\"$`\\\\]*\"";

  /** A program and its words, up to the next {@code &&}, {@code ;} or line. */
  private static final Pattern STEP =
      Pattern.compile(
          "\\G\\s*((?:[^'\"`\\\\;&#(){}\n]++|>&|(?<=>)&|" + QUOTED + ")*+)(?:&&|[;\n])");

  private static final Pattern CD = Pattern.compile("cd +([\\w./+@-]+|" + QUOTED + ")");

  /** A step whose effect on the later ones would be lost if they ran in another shell. */
  private static final Pattern STATEFUL =
      Pattern.compile("(cd|pushd|if|for|while|until|case|exit|trap)\\b.*|\\w+=.*|.*\\|\\|.*");

  private PatchCommand() {}

  /** The arguments for the {@code apply_patch} tool, if these of a command hold a patch. */
  static Optional<ObjectNode> in(ObjectNode arguments) throws ToolException {
    String command = arguments.path("command").asText();
    for (String form : FORMS) {
      Matcher parts = Pattern.compile(START + form, Pattern.DOTALL).matcher(command);
      String before =
          parts.find() ? command.substring(0, parts.start()).replaceFirst(COMMENTS, "") : null;
      if (before != null && !isText(before)) {
        String tail = Objects.requireNonNullElse(parts.group("tail"), "");
        String after = tail + "\n" + Objects.requireNonNullElse(parts.group("rest"), "");
        return Optional.of(
            split(before, after.strip(), arguments).put("input", parts.group("patch")));
      }
    }
    String head = command.substring(0, Math.max(0, command.indexOf("<<")));
    if (head.strip().endsWith("apply_patch") && !isText(head)) {
      throw tooComplex();
    }
    return Optional.empty();
  }

  /** Whether what follows is inside another here-document or in quotes. */
  private static boolean isText(String before) {
    return before.contains("<<")
        || before.replaceAll("'[^']*'|\"[^\"]*\"", "").matches("(?s).*['\"].*");
  }

  /** Each {@code cd} and {@code set} before the patch holds for what comes after it too. */
  private static ObjectNode split(String before, String after, ObjectNode arguments)
      throws ToolException {
    String folder = "";
    StringBuilder setUp = new StringBuilder();
    boolean doesMore = false;
    int end = 0;
    for (Matcher steps = STEP.matcher(before); steps.find(); end = steps.end()) {
      String step = steps.group(1).strip();
      Matcher cd = CD.matcher(step);
      if (cd.matches()) {
        String target = cd.group(1).replaceAll("^['\"]|['\"]$", "");
        folder = (target.startsWith("/") ? "" : folder) + target + "/";
      } else if (STATEFUL.matcher(step).matches()) {
        throw tooComplex();
      } else if (!step.startsWith("set ")) {
        doesMore |= !step.isEmpty();
        continue;
      }
      setUp.append(step).append(" && ");
    }
    if (!before.substring(end).isBlank()) {
      throw tooComplex();
    }
    return Json.object()
        .put("folder", folder)
        .put("before", doesMore ? before.strip().replaceFirst("&&\\z", "") : "")
        .put("after", after.isEmpty() ? "" : setUp + after)
        .put("shell_call", Json.write(arguments));
  }

  private static ToolException tooComplex() {
    return new ToolException(
        "apply_patch cannot be inside a condition, loop or pipe, or follow variables. Nothing ran."
            + " Send it as a command of its own.");
  }
}
