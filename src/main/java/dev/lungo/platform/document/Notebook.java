package dev.lungo.platform.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lungo.conversation.Ids;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Jupyter notebook, and a view of it as plain text with a heading for each cell. An edit of the
 * view is spliced into the JSON, so that outputs, metadata and layout stay as they are.
 */
public final class Notebook {
  private static final String OUTPUT = "--- output ---\n";
  private static final Pattern HEADING =
      Pattern.compile("(?md)^--- cell (\\d{1,9}|new): (code|markdown|raw) ---$\\n?");
  private static final int MAX_OUTPUT_CHARS = 1500;
  private static final int MAX_CELLS = 20_000;

  private final String json;
  private final List<Cell> cells = new ArrayList<>();
  private @Nullable Span list;
  private boolean needsIds;

  /** A range of the JSON text. */
  private record Span(int start, int end) {}

  private record Cell(Span whole, Span sourceAt, String type, String source, String output) {}

  private Notebook(String json) {
    this.json = json;
  }

  public static boolean isNotebook(String fileName) {
    return fileName.regionMatches(true, fileName.length() - 6, ".ipynb", 0, 6);
  }

  /** Empty if the text is not a notebook of format 4, as after a merge conflict. */
  public static Optional<Notebook> parse(String json) {
    Notebook notebook = new Notebook(json);
    try (JsonParser in = Json.FACTORY.createParser(json)) {
      in.nextToken();
      for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
        if (in.nextToken() == JsonToken.START_ARRAY && field.equals("cells")) {
          notebook.readCells(in);
        } else if (field.equals("nbformat_minor")) {
          notebook.needsIds = in.getValueAsInt() >= 5;
        }
        in.skipChildren();
      }
    } catch (IOException corrupt) {
      return Optional.empty();
    }
    return notebook.list == null ? Optional.empty() : Optional.of(notebook);
  }

  /** Each cell's heading and source, and the start of its output. */
  public String view() {
    StringBuilder view = new StringBuilder();
    for (int at = 0; at < cells.size(); at++) {
      Cell cell = cells.get(at);
      view.append("--- cell " + (at + 1) + ": " + cell.type() + " ---\n");
      view.append(cell.source()).append('\n').append(cell.output());
    }
    return view.toString();
  }

  /** The JSON of the notebook that has this view. A heading with "new" for a number adds a cell. */
  public String withView(String view) throws ToolException {
    if (HEADING.matcher(view()).results().count() != cells.size()) {
      throw new ToolException("A cell holds a line like a cell's heading. Edit with a script.");
    }
    List<MatchResult> headings = HEADING.matcher(view).results().toList();
    if (!view.substring(0, headings.isEmpty() ? view.length() : headings.get(0).start())
        .isBlank()) {
      throw new ToolException("Each cell starts with a line such as: --- cell new: code ---");
    }
    Span all = Objects.requireNonNull(list);
    String lead = cells.isEmpty() ? "\n  " : json.substring(all.start(), cells.get(0).whole.start);
    String trail =
        cells.isEmpty() ? "\n " : json.substring(cells.get(cells.size() - 1).whole.end, all.end());
    String comma = cells.size() < 2 ? "," + lead : between(cells.get(0), cells.get(1));
    StringJoiner written = new StringJoiner(comma, lead, trail).setEmptyValue("");
    Set<Integer> kept = new HashSet<>();
    for (int at = 0; at < headings.size(); at++) {
      MatchResult heading = headings.get(at);
      int end = at + 1 < headings.size() ? headings.get(at + 1).start() : view.length();
      String body = view.substring(heading.end(), end);
      int index = heading.group(1).equals("new") ? -1 : Integer.parseInt(heading.group(1)) - 1;
      if (index < 0 || index >= cells.size()) {
        written.add(newCell(heading.group(2), source(body, "")));
      } else if (!kept.add(index) || !cells.get(index).type().equals(heading.group(2))) {
        throw new ToolException(
            "Keep each cell's number and type. Add a cell with: --- cell new: code ---");
      } else {
        written.add(edited(cells.get(index), source(body, cells.get(index).output())));
      }
    }
    return json.substring(0, all.start()) + written + json.substring(all.end());
  }

  private String between(Cell first, Cell second) {
    return json.substring(first.whole().end(), second.whole().start());
  }

  private static String source(String body, String output) throws ToolException {
    String source =
        body.endsWith(output) ? body.substring(0, body.length() - output.length()) : body;
    if (source.contains(OUTPUT)) {
      throw new ToolException(
          "A cell's output cannot be edited or moved. Leave it as it is, and put a new cell after it.");
    }
    return source.endsWith("\n") ? source.substring(0, source.length() - 1) : source;
  }

  private String edited(Cell cell, String source) {
    Span old = cell.sourceAt();
    String value = json.substring(old.start(), old.end());
    if (!source.equals(cell.source())) {
      String line = json.substring(json.lastIndexOf('\n', old.start()) + 1, old.start());
      String indent = line.substring(0, line.length() - line.stripLeading().length());
      value = value.startsWith("\"") ? Json.write(TextNode.valueOf(source)) : lines(source, indent);
    }
    return json.substring(cell.whole().start(), old.start())
        + value
        + json.substring(old.end(), cell.whole().end());
  }

  /** A cell as Jupyter lays it out. */
  private String newCell(String type, String source) {
    boolean code = type.equals("code");
    return "{\n   \"cell_type\": \""
        + type
        + (code ? "\",\n   \"execution_count\": null," : "\",")
        + (needsIds ? "\n   \"id\": \"" + Ids.next() + "\"," : "")
        + "\n   \"metadata\": {},"
        + (code ? "\n   \"outputs\": []," : "")
        + "\n   \"source\": "
        + lines(source, "   ")
        + "\n  }";
  }

  /** Fields of a cell lie three levels deep, so a third of their indent is one level. */
  private static String lines(String source, String indent) {
    String inner = "\n" + indent + indent.substring(0, indent.length() / 3);
    StringJoiner array = new StringJoiner("," + inner, "[" + inner, "\n" + indent + "]");
    for (String line : source.split("(?<=\n)")) {
      array.add(Json.write(TextNode.valueOf(line)));
    }
    return source.isEmpty() ? "[]" : array.toString();
  }

  private void readCells(JsonParser in) throws IOException {
    int start = start(in) + 1;
    while (in.nextToken() == JsonToken.START_OBJECT && cells.size() < MAX_CELLS) {
      cells.add(readCell(in));
    }
    if (in.currentToken() != JsonToken.END_ARRAY) {
      throw new IOException("Not a list of cells");
    }
    list = new Span(start, start(in));
  }

  private static Cell readCell(JsonParser in) throws IOException {
    int start = start(in);
    Span sourceAt = null;
    StringBuilder source = new StringBuilder();
    StringBuilder output = new StringBuilder();
    String type = "raw";
    for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
      in.nextToken();
      int from = start(in);
      switch (field) {
        case "cell_type" -> type = in.getText();
        case "outputs" -> readOutputs(in, output);
        case "source" -> {
          readText(in, source, "");
          sourceAt = new Span(from, (int) in.currentLocation().getCharOffset());
        }
        default -> {}
      }
      in.skipChildren();
    }
    if (sourceAt == null) {
      throw new IOException("A cell has no source");
    }
    String shown = PlainText.strip(output.toString()).strip();
    if (shown.length() > MAX_OUTPUT_CHARS) {
      shown = Truncation.head(shown, MAX_OUTPUT_CHARS) + "\n[The rest of the output is left out.]";
    }
    return new Cell(
        new Span(start, start(in) + 1),
        sourceAt,
        type,
        source.toString().replace("\r\n", "\n"),
        shown.isEmpty() ? "" : OUTPUT + shown + "\n");
  }

  /** Takes the text of streams, results and errors, and only the type of an image. */
  private static void readOutputs(JsonParser in, StringBuilder output) throws IOException {
    for (int depth = in.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
      JsonToken token = in.nextToken();
      String field = token == JsonToken.FIELD_NAME ? in.currentName() : "";
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (field.equals("text") || field.equals("text/plain") || field.equals("traceback")) {
        in.nextToken();
        readText(in, output, field.equals("traceback") ? "\n" : "");
        output.append(output.isEmpty() || output.charAt(output.length() - 1) == '\n' ? "" : "\n");
      } else if (!field.isEmpty() && !field.equals("data")) {
        output.append(field.startsWith("image/") ? "[" + field + "]\n" : "");
        in.nextToken();
        in.skipChildren();
      }
    }
  }

  /** Reads a string, or a list of them. */
  private static void readText(JsonParser in, StringBuilder into, String separator)
      throws IOException {
    if (in.currentToken() != JsonToken.START_ARRAY) {
      into.append(in.getValueAsString(""));
      return;
    }
    while (in.nextToken() == JsonToken.VALUE_STRING) {
      into.append(in.getText()).append(separator);
    }
    if (in.currentToken() != JsonToken.END_ARRAY) {
      throw new IOException("Not a list of strings");
    }
  }

  private static int start(JsonParser in) {
    return (int) in.currentTokenLocation().getCharOffset();
  }
}
