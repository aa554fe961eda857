package dev.lungo.builtin.files;

import dev.lungo.builtin.search.ListFilesTool;
import dev.lungo.builtin.search.SearchCodeTool;
import dev.lungo.platform.files.Workspace;
import dev.lungo.tool.Tool;
import java.util.List;
import java.util.function.UnaryOperator;

/** Makes the five file tools. They state their effects, and leave permission to others. */
public final class FileTools {
  private FileTools() {}

  /**
   * The tools, in the order in which they are offered.
   *
   * @param mask hides secrets in a text; it is applied before a line is cut, since half a secret
   *     would no longer be recognised
   */
  public static List<Tool> all(
      Workspace workspace, PathResolver places, OutputBudget budget, UnaryOperator<String> mask) {
    Placeholders placeholders = new Placeholders(mask);
    return List.of(
        Tool.of(
            "read_file",
            "Read numbered lines of a file. Also images, PDFs (offset is a page), notebooks, and"
                + " x.jar!/path or group:artifact:version!/path, which can be listed and searched"
                + " too.",
            ReadFileTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ReadFileTool(places, budget, mask)),
        Tool.of(
            "edit_file",
            "Replace old_text, which must match exactly one place, with new_text.",
            EditFileTool.Args.class,
            new EditFileTool(workspace, places, placeholders, mask)),
        Tool.of(
            "write_file",
            "Create a file, or overwrite one that you have read whole.",
            WriteFileTool.Args.class,
            new WriteFileTool(workspace, places, placeholders)),
        Tool.of(
            "list_files",
            "List a folder, 2 levels deep unless given a glob or depth.",
            ListFilesTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ListFilesTool(places, budget)),
        Tool.of(
            "search_code",
            "Find lines by RE2 regex; (?i) ignores case. Skips git-ignored files.",
            SearchCodeTool.Args.class,
            Tool.Scheduling.READ_ONLY,
            new SearchCodeTool(places, budget, mask)));
  }
}
