package dev.lungo.builtin.files;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Effect;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.Patch;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.json.LenientJson;
import dev.lungo.tool.Action;
import dev.lungo.tool.NestedCalls;
import dev.lungo.tool.NestedCalls.Part;
import dev.lungo.tool.Tool;
import dev.lungo.tool.Unlisted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The {@code apply_patch} tool. It turns a {@link Patch} into one call of {@code edit_file} or
 * {@code write_file} for each file, and has all of them made or none.
 */
final class ApplyPatchTool implements Tool.Planner<ApplyPatchTool.Args> {
  private static final int MAX_FILES = 100;

  private final Workspace workspace;

  /**
   * The arguments.
   *
   * @param folder where the patch's paths start
   * @param shellCall if the patch came in a command, the arguments of that call as JSON
   * @param before the part of that command to run first
   * @param after the part to run once the patch is applied
   */
  record Args(
      String input,
      @Unlisted @Nullable String folder,
      @Unlisted @Nullable String shellCall,
      @Unlisted @Nullable String before,
      @Unlisted @Nullable String after) {}

  ApplyPatchTool(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Whether a model was trained to edit with this tool, and so is offered it. */
  static boolean isKnownTo(String model) {
    String name = model.substring(model.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    int version = name.indexOf("gpt-") + 4;
    return name.contains("codex")
        || name.contains("gpt-4.1")
        || name.contains("gpt-oss")
        || (version >= 4 && version < name.length() && "56789".indexOf(name.charAt(version)) >= 0);
  }

  @Override
  public Action plan(Args args, Turn turn) throws ToolException {
    List<Patch.Section> sections = Patch.parse(args.input());
    if (sections.size() > MAX_FILES) {
      throw new ToolException("The patch has over " + MAX_FILES + " files. Split it.");
    }
    List<String> names = sections.stream().map(Patch.Section::path).distinct().toList();
    return new Action(
        new Effect.Internal(String.join(", ", names)),
        call -> apply(args, sections, call.nested()));
  }

  private ToolOutput apply(Args args, List<Patch.Section> sections, NestedCalls calls)
      throws ToolException, IOException {
    ObjectNode shellCall = LenientJson.object(Objects.requireNonNullElse(args.shellCall(), ""));
    Path start = start(shellCall, calls);
    StringJoiner text = new StringJoiner("\n");
    if (args.before() != null && !args.before().isEmpty()) {
      ObjectNode first = shellCall.deepCopy().put("command", args.before());
      ToolOutput output =
          calls.run(new Part("run_command", first.put("workdir", workspace.display(start))));
      if (!Objects.equals(output.exitCode(), 0)) {
        return failure(output, "[The patch and what follows it were not run.]");
      }
      text.add(output.text().stripTrailing());
    }

    Path folder = workspace.resolve(name(start, Objects.requireNonNullElse(args.folder(), "")));
    if (!Files.isDirectory(folder)) {
      throw new ToolException(
          "The patch's folder, " + workspace.display(folder) + ", does not exist.");
    }
    List<Part> parts = parts(sections, folder);
    NestedCalls.Edits edits = calls.editAll(parts);
    edits.outputs().forEach(output -> text.add(output.text()));
    if (edits.failed() >= 0) {
      String path = parts.get(edits.failed()).arguments().path("path").asText();
      return failure(
          edits.outputs().get(0).withText(text.toString()),
          "[At " + path + ". No part of the patch was applied.]");
    } else if (args.after() == null || args.after().isEmpty()) {
      return ToolOutput.ok(text.toString());
    }

    ToolOutput rest = calls.run(new Part("run_command", shellCall.put("command", args.after())));
    text.add("[Then the rest of the command:]").add(rest.text());
    // A command has its own result on the screen and the receipt. Only a second patch can fail
    // this.
    return rest.isClean() || rest.exitCode() != null || !args.after().contains(Patch.MARK)
        ? ToolOutput.ok(text.toString())
        : ToolOutput.failed(text.toString());
  }

  private static ToolOutput failure(ToolOutput cause, String note) {
    ToolOutput.Status status =
        cause.status() == ToolOutput.Status.OK ? ToolOutput.Status.FAILED : cause.status();
    return new ToolOutput(status, cause.text()).withNote(note);
  }

  /** A patch in a command starts where that command would. */
  private Path start(ObjectNode shellCall, NestedCalls calls) throws ToolException, IOException {
    String workdir = shellCall.path("workdir").asText();
    if (shellCall.isEmpty() || !workdir.isBlank()) {
      return workspace.resolve(workdir);
    }
    String firstLine = shellCall.path("command").asText().strip().lines().findFirst().orElse("");
    return calls.effectOf(new Part("run_command", Json.object().put("command", firstLine)))
            instanceof Effect.Run run
        ? run.directory()
        : workspace.root();
  }

  private List<Part> parts(List<Patch.Section> sections, Path start) throws ToolException {
    Map<String, Part> parts = new LinkedHashMap<>();
    for (Patch.Section section : sections) {
      String path = name(start, section.path());
      ObjectNode arguments = Json.object().put("path", path);
      if (section instanceof Patch.AddFile add) {
        add(parts, new Part("write_file", arguments.put("content", add.content())));
      } else if (section instanceof Patch.UpdateFile update) {
        ArrayNode edits = arguments.put("as_patch", true).putArray("edits");
        for (Patch.Hunk hunk : update.hunks()) {
          ObjectNode edit = edits.addObject().put("old_text", hunk.oldText());
          edit.put("new_text", hunk.newText()).put("at_end", hunk.atEnd());
          hunk.anchors().forEach(edit.putArray("anchors")::add);
        }
        String target = name(start, update.target());
        if (target.equals(path)) {
          add(parts, new Part("edit_file", arguments));
        } else {
          add(parts, new Part("edit_file", arguments.put("path", target).put("copy_of", path)));
          add(parts, deletion(path));
        }
      } else {
        add(parts, deletion(path));
      }
    }
    return List.copyOf(parts.values());
  }

  private static Part deletion(String path) {
    return new Part("edit_file", Json.object().put("path", path).put("delete", true));
  }

  /** A file that is deleted and added is overwritten. Two updates of one file are joined. */
  private static void add(Map<String, Part> parts, Part part) throws ToolException {
    ObjectNode arguments = part.arguments();
    String path = arguments.path("path").asText();
    Part earlier = parts.get(path);
    if (earlier == null || (earlier.arguments().has("delete") && arguments.has("content"))) {
      parts.put(path, part);
    } else if (earlier.arguments().path("edits") instanceof ArrayNode edits
        && arguments.path("edits") instanceof ArrayNode more
        && !arguments.has("copy_of")) {
      edits.addAll(more);
    } else {
      throw new ToolException("The patch does two things to " + path + ". Send two patches.");
    }
  }

  private String name(Path start, String path) throws ToolException {
    if (path.indexOf(0) >= 0) {
      throw new ToolException("The patch has a NUL character in a path.");
    }
    return path.startsWith("~/")
        ? path
        : workspace.display(start.resolve(path.replaceFirst("^(\\./)+", "")));
  }
}
