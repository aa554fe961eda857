package dev.lungo.tools;

import dev.lungo.tool.Tool;
import dev.lungo.workspace.Workspace;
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
      Workspace workspace, Places places, Budget budget, UnaryOperator<String> mask) {
    Placeholders placeholders = new Placeholders(mask);
    return List.of(
        Tool.of(
            "read_file",
            "Read numbered lines of a file. Also images, PDFs (offset is a page), notebooks, and"
                + " x.jar!/path or group:artifact:version!/path, which can be listed and searched"
                + " too.",
            ReadFile.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ReadFile(places, budget, mask)),
        Tool.of(
            "edit_file",
            "Replace old_text, which must match exactly one place, with new_text.",
            EditFile.Args.class,
            new EditFile(workspace, places, placeholders, mask)),
        Tool.of(
            "write_file",
            "Create a file, or overwrite one that you have read whole.",
            WriteFile.Args.class,
            new WriteFile(workspace, places, placeholders)),
        Tool.of(
            "list_files",
            "List a folder, 2 levels deep unless given a glob or depth.",
            ListFiles.Args.class,
            Tool.Scheduling.READ_ONLY,
            new ListFiles(places, budget)),
        Tool.of(
            "search_code",
            "Find lines by RE2 regex; (?i) ignores case. Skips git-ignored files.",
            SearchCode.Args.class,
            Tool.Scheduling.READ_ONLY,
            new SearchCode(places, budget, mask)));
  }
}
