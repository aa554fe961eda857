package dev.lungo.tool;

import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.document.DocumentReader;
import dev.lungo.platform.files.TextEncodings;
import dev.lungo.platform.files.TextFile;
import dev.lungo.platform.files.Workspace;
import dev.lungo.platform.text.Quantities;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Shows the model the first page of downloaded content, and tells it how to read the rest. */
public final class FetchedContent {
  private static final int PAGE = 12_000;

  private final Workspace workspace;

  public FetchedContent(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Saves long content to a file, so that reading on or searching needs no second download. */
  public ToolOutput show(byte[] bytes, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    if (DocumentReader.isDocument(bytes)) {
      Path file = Files.write(workspace.saved().create(), bytes);
      return DocumentReader.read(
              file, new DocumentReader.Pages(1, Integer.MAX_VALUE, PAGE), cancellation)
          .orElseThrow()
          .withNote("[For read_file, this is " + workspace.display(file) + ".]");
    } else if (TextEncodings.isBinary(bytes, bytes.length)) {
      return ToolOutput.ok("Binary data, " + Quantities.count(bytes.length, "byte") + ".");
    }
    return firstPage(TextFile.decode(bytes));
  }

  private ToolOutput firstPage(String text) throws IOException {
    if (text.length() <= PAGE) {
      return ToolOutput.ok(text.isBlank() ? "(no text)" : text);
    }
    String lines = Truncation.headLines(text, PAGE / 2, PAGE);
    boolean atLineEnd = text.charAt(lines.length()) == '\n';
    String page = atLineEnd ? lines + "\n" : Truncation.head(text, PAGE - 1);
    long next = page.chars().filter(letter -> letter == '\n').count() + 1;
    return ToolOutput.ok(page)
        .withNote(
            "[%s in all. Go on with read_file path=%s offset=%d, or search_code it.]"
                .formatted(
                    Quantities.count(text.lines().count(), "line"),
                    workspace.saved().save(text),
                    next));
  }
}
