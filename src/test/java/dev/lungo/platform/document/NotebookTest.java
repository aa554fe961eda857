package dev.lungo.platform.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import org.junit.jupiter.api.Test;

class NotebookTest {
  static final String JSON =
      """
      {
       "cells": [
        {
         "cell_type": "markdown",
         "id": "m1",
         "metadata": {"tags": ["keep"], "n": 1.50},
         "source": "# Caf\\u00e9"
        },
        {
         "cell_type": "code",
         "execution_count": 7,
         "id": "c1",
         "metadata": {},
         "outputs": [
          {"name": "stdout", "output_type": "stream", "text": ["é\\n"]},
          {"data": {"image/png": "iVBORw0K", "text/plain": ["<Figure>"]}, "metadata": {"image/png": {}}}
         ],
         "source": [
          "x = 1\\n",
          "print(\\"é\\")"
         ]
        }
       ],
       "metadata": {},
       "nbformat": 4,
       "nbformat_minor": 5
      }
      """;

  private final Notebook notebook = Notebook.parse(JSON).orElseThrow();

  private String edit(String old, String now) throws ToolException {
    return notebook.withView(notebook.view().replace(old, now));
  }

  @Test
  void showsCellsAndTheirOutputs() throws ToolException {
    assertThat(notebook.view())
        .isEqualTo(
            """
            --- cell 1: markdown ---
            # Café
            --- cell 2: code ---
            x = 1
            print("é")
            --- output ---
            é
            [image/png]
            <Figure>
            """);
    assertThat(notebook.withView(notebook.view())).isEqualTo(JSON);
  }

  @Test
  void addsAndRemovesCells() throws Exception {
    JsonNode cells =
        Json.parse(edit("--- cell 1: markdown ---\n# Café\n", "--- cell new: code ---\na\nb\n"))
            .path("cells");
    assertThat(cells).hasSize(2);
    assertThat(Json.write(cells.get(0)))
        .matches(
            "\\{.cell_type.:.code.,.execution_count.:null,.id.:.\\w+.,.metadata.:\\{},.outputs.:\\[],"
                + ".source.:\\[.a\\\\n.,.b.]}");
    assertThat(cells.get(1)).isEqualTo(Json.parse(JSON).path("cells").get(1));
  }

  @Test
  void refusesEditsThatWouldBeLostOrMixCellsUp() {
    assertThatThrownBy(() -> edit("<Figure>", "<Figure>\ny = 2"))
        .hasMessageContaining("output cannot");
    assertThatThrownBy(() -> edit("cell 2: code", "cell 1: markdown"))
        .hasMessageContaining("number");
    assertThatThrownBy(() -> edit("--- cell 1: markdown ---\n", ""))
        .hasMessageContaining("starts with");
  }

  /** Jackson reads a long text in pieces, and a cell may begin or end at any place in one. */
  @Test
  void editsEveryCellOfALongNotebookInItsPlace() throws ToolException {
    String cell = "{\"cell_type\": \"code\", \"source\": \"x = 12\"}, ";
    String json = "{\"cells\": [" + cell.repeat(5000) + "{\"source\": []}]}";
    Notebook many = Notebook.parse(json).orElseThrow();
    assertThat(many.withView(many.view().replace("x = 1", "y")))
        .isEqualTo(json.replace("x = 1", "y"));
  }

  @Test
  void noTruncatedNotebookPassesForWhole() {
    for (int length = 0; length < JSON.strip().length(); length++) {
      assertThat(Notebook.parse(JSON.substring(0, length))).as("%d", length).isEmpty();
    }
  }
}
