package dev.lungo.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import dev.lungo.tool.NestedCalls.Part;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Converts the arguments that other agents' tools take in another form than ours, such as a range
 * of lines or a type of file. They already have our names, where {@link ToolTable} gives one.
 */
final class ArgumentHabits {
  /** The file types of ripgrep whose extensions are not just the type's name. */
  private static final String FILE_TYPES =
      " python=py,pyi py=py,pyi js=js,jsx,mjs,cjs,vue javascript=js,jsx,mjs,cjs ts=ts,tsx,mts,cts"
          + " typescript=ts,tsx,mts,cts rust=rs ruby=rb kotlin=kt,kts csharp=cs c=c,h html=html,htm"
          + " cpp=cpp,cc,cxx,h,hh,hpp,hxx yaml=yaml,yml md=md,markdown,mdx markdown=md,markdown,mdx"
          + " sh=sh,bash,zsh css=css,scss elixir=ex,exs haskell=hs perl=pl,pm ";

  private ArgumentHabits() {}

  /** Changes {@code arguments} in place. {@code given} is what the model sent. */
  static void convert(String tool, ObjectNode given, ObjectNode arguments) throws ToolException {
    if (arguments.path("path").isArray() && arguments.get("path").size() == 1) {
      arguments.set("path", arguments.get("path").get(0));
    }
    for (String name : List.of("glob", "workdir", "encoding")) {
      if (List.of("null", "undefined", "None").contains(arguments.path(name).asText())) {
        arguments.remove(name);
      }
    }
    switch (tool) {
      case "read_file" -> readFile(given, arguments);
      case "list_files" -> joinGlobs(arguments);
      case "search_code" -> searchCode(arguments);
      case "edit_file" -> editFile(arguments);
      case "write_file" -> writeFile(arguments);
      case "apply_patch" -> applyPatch(arguments);
      case "run_command" -> CommandHabits.runCommand(arguments);
      case "run_tests" -> runTests(arguments);
      case "job" -> CommandHabits.job(arguments);
      case "web_fetch" -> webFetch(arguments);
      case "update_plan" -> arguments.path("steps").forEach(ArgumentHabits::planStep);
      case "subagent" -> followUp(arguments);
      default -> {}
    }
  }

  /** The tool and arguments to use instead, if the call asks for what another tool does. */
  static Optional<Part> redirect(Part call) throws ToolException {
    String tool = call.tool();
    ObjectNode arguments = call.arguments();
    String command = arguments.path("command").asText();
    if (tool.equals("run_command")
        && (command.contains("apply_patch") || command.contains("applypatch"))) {
      return PatchCommand.in(arguments).map(patch -> new Part("apply_patch", patch));
    } else if (tool.equals("read_file")
        && arguments.size() == 1
        && (arguments.has("paths") || arguments.path("path").isArray())) {
      return Optional.of(new Part("read_many_files", arguments));
    }
    return Optional.empty();
  }

  private static void readFile(ObjectNode given, ObjectNode arguments) throws ToolException {
    if (given.has("absolute_path")
        && given.has("offset")
        && arguments.path("offset").isIntegralNumber()) {
      // Only Gemini CLI had this name for a path, and its offset counted from 0.
      arguments.put("offset", arguments.get("offset").asInt() + 1);
    }
    for (String name : List.of("view_range", "line_range", "pages")) {
      JsonNode range = arguments.remove(name);
      if (range != null) {
        String text = range.isArray() ? Json.write(range) : range.asText();
        String[] ends = text.replaceAll("[\\[\\]\"\\s]", "").split("[-,:]", 2);
        if (!String.join(" ", ends).matches("\\d{1,9}( (-1|\\d{0,9}))?")) {
          throw new ToolException("The argument '" + name + "' must be one range, such as 3-9.");
        }
        arguments.put("offset", ends[0]).put("end_line", ends[ends.length - 1]);
      }
    }
    if (arguments.path("should_read_entire_file").asBoolean()) {
      arguments.remove(List.of("should_read_entire_file", "offset", "end_line"));
    }
  }

  /** Our {@code glob} takes several patterns, one on each line. */
  private static void joinGlobs(ObjectNode arguments) {
    if (arguments.path("glob") instanceof ArrayNode globs) {
      arguments.put("glob", String.join("\n", globs.valueStream().map(JsonNode::asText).toList()));
    }
  }

  private static void searchCode(ObjectNode arguments) throws ToolException {
    joinGlobs(arguments);
    for (String side : List.of("-A", "-B", "-C", "after", "before")) {
      if (arguments.has(side) && arguments.path(side).asText().matches("\\d+")) {
        int lines = arguments.remove(side).asInt();
        arguments.put("context", Math.max(lines, arguments.path("context").asInt()));
      }
    }
    String type = arguments.path("type").asText();
    if (type.matches("\\w+") && arguments.path("glob").asText().matches("[*/ ]*")) {
      int at = FILE_TYPES.indexOf(" " + type + "=") + 1;
      String extensions =
          at == 0
              ? type
              : FILE_TYPES.substring(at + type.length() + 1, FILE_TYPES.indexOf(' ', at));
      arguments.put("glob", "*.{" + extensions + "}").remove("type");
    }
  }

  private static void runTests(ObjectNode arguments) throws ToolException {
    if (arguments.has("command")) { // It is there for hooks that rewrite commands.
      throw new ToolException("There is no argument 'command'. Give tests, or use run_command.");
    } else if (arguments.path("tests") instanceof ArrayNode tests) {
      arguments.put("tests", String.join(",", tests.valueStream().map(JsonNode::asText).toList()));
    }
  }

  /** Some models fill in both forms of an edit, with the same change or with blanks. */
  private static void editFile(ObjectNode arguments) throws ToolException {
    if (arguments.has("copy_of")) { // It is half of a patch's move. Alone, it could copy a secret.
      throw new ToolException("There is no argument 'copy_of'. Use cp.");
    }
    if (!(arguments.path("edits") instanceof ArrayNode edits)) {
      return;
    }
    edits.removeIf(edit -> edit.isObject() && change(edit).equals(List.of("", "")));
    boolean single = !change(arguments).equals(List.of("", ""));
    boolean repeated = false;
    for (JsonNode edit : edits) {
      boolean same = change(edit).equals(change(arguments));
      repeated |= same;
      if (edit instanceof ObjectNode one
          && arguments.path("replace_all").asBoolean()
          && (same || !single)) {
        one.putIfAbsent("replace_all", arguments.get("replace_all"));
      }
    }
    if (repeated) {
      arguments.remove(List.of("old_text", "new_text"));
    }
  }

  private static List<String> change(JsonNode edit) {
    return List.of(text(edit.path("old_text")), text(edit.path("new_text")));
  }

  private static String text(JsonNode value) {
    return value.isContainerNode() ? Json.write(value) : value.asText("");
  }

  /** A list is JSON only in a JSON file. Elsewhere it may be meant as lines. */
  private static void writeFile(ObjectNode arguments) {
    JsonNode content = arguments.path("content");
    if (content.isObject()
        || (content.isArray() && arguments.path("path").asText().matches("(?i).*json[c5]?"))) {
      arguments.put("content", Json.writePretty(content) + "\n");
    }
  }

  /** The Responses API's own patch tool takes one operation on one file. */
  private static void applyPatch(ObjectNode arguments) {
    JsonNode operation = SchemaFit.unquote(arguments.path("operation"));
    String verb =
        Map.of("create_file", "Add", "update_file", "Update", "delete_file", "Delete")
            .get(operation.path("type").asText());
    if (verb != null && !arguments.has("input")) {
      String path = operation.path("path").asText();
      arguments.remove("operation");
      arguments.put(
          "input", "*** " + verb + " File: " + path + "\n" + operation.path("diff").asText(""));
    }
  }

  /** A prompt is for a second model that reads the page. Here the model reads the page itself. */
  private static void webFetch(ObjectNode arguments) throws ToolException {
    JsonNode prompt = arguments.remove("prompt");
    if (prompt != null && !arguments.has("url")) {
      List<String> urls =
          Pattern.compile("https?://[^\\s\"<>]*[^\\s\"<>.,;:!?')]")
              .matcher(prompt.asText())
              .results()
              .map(MatchResult::group)
              .toList();
      if (urls.size() != 1) {
        throw new ToolException("The argument 'url' is missing. Fetch one URL in each call.");
      }
      arguments.put("url", urls.get(0));
    }
  }

  private static void planStep(JsonNode step) {
    if (step instanceof ObjectNode one && one.path("state").asText().matches("cancell?ed")) {
      one.put("text", one.path("text").asText() + " (cancelled)").put("state", "done");
    }
  }

  /** Other agents name the subagent to resume beside its role. Ours goes in place of the role. */
  private static void followUp(ObjectNode arguments) {
    for (String name : List.of("resume", "task_id")) {
      if (arguments.has(name)) {
        arguments.set("agent", arguments.remove(name));
      }
    }
  }
}
