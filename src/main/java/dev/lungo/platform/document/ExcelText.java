package dev.lungo.platform.document;

import static dev.lungo.platform.document.OfficeFile.attribute;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Extracts the cells of an Excel workbook: a heading for each sheet, and a line for each row, such
 * as {@code A2: Tea | B2: 6 (=2*3)}. A formula shows the value that was last saved with it.
 */
final class ExcelText {
  /** How a workbook writes a character that XML cannot hold. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final OfficeFile file;
  private final List<String> sharedStrings = new ArrayList<>();
  private final ExcelNumbers numbers = new ExcelNumbers();

  /** The first cell of each formula that several cells of a sheet share. */
  private final Map<String, String> sharedFormulas = new HashMap<>();

  private record Sheet(String heading, String id) {}

  ExcelText(OfficeFile file) {
    this.file = file;
  }

  void read(String workbook) throws IOException, XMLStreamException {
    List<Sheet> sheets = new ArrayList<>();
    file.parse(
        workbook,
        xml -> {
          // Macro modules may be listed as sheets, with no part of their own.
          if (starts(xml, "sheet") && !attribute(xml, "id").isEmpty()) {
            String hidden = attribute(xml, "state").endsWith("idden") ? " (hidden)" : "";
            sheets.add(new Sheet(attribute(xml, "name") + hidden, attribute(xml, "id")));
          } else if (starts(xml, "workbookPr") && attribute(xml, "date1904").matches("1|true")) {
            numbers.countDaysFrom1904();
          }
        });
    for (String part : file.related(workbook, "sharedStrings")) {
      file.parse(
          part,
          xml -> {
            if (starts(xml, "si")) {
              sharedStrings.add(richText(xml));
            }
          });
    }
    for (String part : file.related(workbook, "styles")) {
      file.parse(part, numbers::readStyle);
    }
    Map<String, String> parts = new HashMap<>();
    file.relationships(workbook).forEach(link -> parts.put(link.id(), link.target()));
    if (sheets.size() > 1) {
      file.addLine("Sheets: " + String.join(", ", sheets.stream().map(Sheet::heading).toList()));
    }
    for (Sheet sheet : sheets) {
      readSheet(sheet.heading(), parts.getOrDefault(sheet.id(), "a sheet"));
    }
  }

  private void readSheet(String heading, String part) throws IOException, XMLStreamException {
    List<String> cells = new ArrayList<>();
    sharedFormulas.clear();
    if (file.isFull()) {
      return;
    }
    Map<String, String> links = new HashMap<>();
    file.relationships(part).forEach(link -> links.put(link.id(), link.target()));
    file.addLine("--- sheet " + heading + " ---");
    file.parse(
        part,
        xml -> {
          if (starts(xml, "c")) {
            String place = attribute(xml, "r");
            String cell = cell(xml, place).replace("\r", "").replace("\n", "\\n");
            if (place.isEmpty() || !cell.isEmpty()) {
              cells.add(place.isEmpty() ? cell : place + ": " + cell);
            }
          } else if (xml.isEndElement() && xml.getLocalName().equals("row") && !cells.isEmpty()) {
            file.addLine(String.join(" | ", cells));
            cells.clear();
          } else if (starts(xml, "hyperlink") && links.containsKey(attribute(xml, "id"))) {
            file.addLine(
                "Link on " + attribute(xml, "ref") + ": " + links.get(attribute(xml, "id")));
          }
        });
    for (String comments : file.related(part, "comments")) {
      file.parse(
          comments,
          xml -> {
            if (starts(xml, "comment")) {
              file.addLine("Comment on " + attribute(xml, "ref") + ": " + richText(xml));
            }
          });
    }
  }

  /** Reads from the start of a cell to its end. */
  private String cell(XMLStreamReader xml, String place) throws XMLStreamException {
    String type = attribute(xml, "t");
    String style = attribute(xml, "s");
    String value = "";
    String formula = "";
    while (xml.nextTag() == XMLStreamReader.START_ELEMENT) {
      switch (xml.getLocalName()) {
        case "v" -> value = xml.getElementText();
        case "is" -> value = richText(xml);
        case "f" -> {
          String group = attribute(xml, "si");
          formula = "=" + xml.getElementText();
          String first = group.isEmpty() ? null : sharedFormulas.putIfAbsent(group, place);
          formula = first != null && formula.equals("=") ? "formula as in " + first : formula;
        }
        default -> OfficeFile.skip(xml);
      }
    }
    if (value.isEmpty()) {
      return formula.isEmpty() ? "" : formula + " (no saved value)";
    }
    String shown =
        switch (type) {
          case "s" -> sharedStrings.get(Integer.parseInt(value.strip()));
          case "b" -> value.equals("0") ? "FALSE" : "TRUE";
          case "", "n" -> numbers.format(value, style);
          default -> value;
        };
    return formula.isEmpty() ? shown : shown + " (" + formula + ")";
  }

  /** Joins the runs of text in the current element, without their phonetic readings. */
  private static String richText(XMLStreamReader xml) throws XMLStreamException {
    String element = xml.getLocalName();
    StringJoiner text = new StringJoiner("");
    while (xml.next() != XMLStreamReader.END_ELEMENT || !xml.getLocalName().equals(element)) {
      if (starts(xml, "t")) {
        text.add(xml.getElementText());
      } else if (starts(xml, "rPh")) {
        OfficeFile.skip(xml);
      }
    }
    return ESCAPE
        .matcher(text.toString())
        .replaceAll(
            found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))));
  }

  private static boolean starts(XMLStreamReader xml, String element) {
    return xml.isStartElement() && xml.getLocalName().equals(element);
  }
}
