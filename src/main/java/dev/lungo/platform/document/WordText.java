package dev.lungo.platform.document;

import static dev.lungo.platform.document.OfficeFile.attribute;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Extracts the text of a Word document: a line for each paragraph or table row, with headings and
 * list items marked as in Markdown. Tracked changes are shown as if they had been accepted.
 */
final class WordText {
  private static final List<String> OTHER_PARTS =
      List.of("header", "footer", "footnotes", "endnotes", "comments");

  private final OfficeFile file;
  private final StringBuilder line = new StringBuilder();
  private final Map<String, String> links = new HashMap<>();
  private final WordNumbering numbering = new WordNumbering();

  /** The current paragraph's style, and the list and level that it names. */
  private String style = "";

  private String list = "";
  private String level = "";

  private String link = "";
  private int openRows;

  /** How many columns the current table cell covers. */
  private int span = 1;

  /** Whether the current run of text is struck through, or a superscript. */
  private boolean struck;

  private boolean raised;

  /** The heading of the current part, until its first line is written. */
  private String heading = "";

  WordText(OfficeFile file) {
    this.file = file;
  }

  void read(String document) throws IOException, XMLStreamException {
    numbering.read(file, document);
    readPart(document);
    for (String type : OTHER_PARTS) {
      for (String part : file.related(document, type)) {
        heading = "--- " + type + " ---";
        readPart(part);
      }
    }
  }

  private void readPart(String part) throws IOException, XMLStreamException {
    file.relationships(part).forEach(each -> links.put(each.id(), each.target()));
    file.parse(
        part,
        xml -> {
          if (xml.isStartElement()) {
            start(xml);
          } else {
            end(xml.getLocalName());
          }
        });
  }

  private void start(XMLStreamReader xml) throws XMLStreamException {
    switch (xml.getLocalName()) {
      case "r" -> struck = raised = false;
      case "strike", "dstrike" -> struck = isOn(xml);
      case "vertAlign" -> raised = attribute(xml, "val").equals("superscript");
      case "t" -> line.append(styled(xml.getElementText()));
      case "checkBox" -> line.append(checkBox(xml));
      case "ddList" -> line.append(chosenEntry(xml));
      case "sym" -> line.append(symbol(attribute(xml, "font"), attribute(xml, "char")));
      case "gridSpan" ->
          span =
              attribute(xml, "val").matches("[1-9]\\d?")
                  ? Integer.parseInt(attribute(xml, "val"))
                  : 1;
      case "tab", "ptab" -> line.append('\t');
      case "br", "cr" -> line.append(openRows > 0 ? ' ' : '\n');
      case "noBreakHyphen" -> line.append('-');
      case "drawing", "object" -> line.append("[figure]");
      case "pStyle" -> style = attribute(xml, "val");
      case "numId" -> list = attribute(xml, "val");
      case "ilvl" -> level = attribute(xml, "val");
      case "hyperlink" -> link = links.getOrDefault(attribute(xml, "id"), "");
      case "footnoteReference", "endnoteReference" ->
          line.append("[^" + attribute(xml, "id") + "]");
      case "footnote", "endnote" -> {
        if (attribute(xml, "type").isEmpty()) {
          line.append("[^" + attribute(xml, "id") + "]: ");
        }
      }
      case "comment" -> line.append(attribute(xml, "author")).append(": ");
      case "tr" -> line.append(openRows++ == 0 ? "| " : "");
      // Deleted text, old formatting, tab stops, and a second copy of a text box for old programs.
      case "del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "tabs", "Fallback" ->
          OfficeFile.skip(xml);
      default -> {}
    }
  }

  private void end(String element) {
    switch (element) {
      case "hyperlink" -> line.append(link.isEmpty() ? "" : " (" + link + ")");
      case "pPr" -> {
        line.append(openRows == 0 ? headingMark(style) : "");
        line.append(numbering.next(style, list, level));
        style = list = level = "";
      }
      case "tc" -> {
        line.append(openRows > 1 ? "; " : "| ".repeat(span));
        span = 1;
      }
      case "tr", "p" -> {
        openRows -= element.equals("tr") ? 1 : 0;
        if (openRows == 0) {
          endLine();
        } else {
          line.append(' ');
        }
      }
      default -> {}
    }
  }

  /** Without these marks a struck price would join its successor, and 10³ would read as 103. */
  private String styled(String text) {
    if (struck && !text.isBlank()) {
      return "~~" + text + "~~";
    }
    return raised && text.matches("[-−]?\\d+") ? "^" + text : text;
  }

  /** A form's check box. Its own state, if it has one, follows its default. */
  private static String checkBox(XMLStreamReader xml) throws XMLStreamException {
    boolean checked = false;
    while (xml.nextTag() == XMLStreamReader.START_ELEMENT) {
      checked = xml.getLocalName().matches("default|checked") ? isOn(xml) : checked;
      OfficeFile.skip(xml);
    }
    return checked ? "☒" : "☐";
  }

  /** The value of a form's drop-down list. */
  private static String chosenEntry(XMLStreamReader xml) throws XMLStreamException {
    Map<String, String> entries = new HashMap<>();
    Map<String, String> settings = new HashMap<>();
    while (xml.nextTag() == XMLStreamReader.START_ELEMENT) {
      if (xml.getLocalName().equals("listEntry")) {
        entries.put(Integer.toString(entries.size()), attribute(xml, "val"));
      } else {
        settings.put(xml.getLocalName(), attribute(xml, "val"));
      }
      OfficeFile.skip(xml);
    }
    return entries.getOrDefault(
        settings.getOrDefault("result", settings.getOrDefault("default", "0")), "");
  }

  /** A character of a symbol font. The boxes and ticks of Wingdings are common in forms. */
  private static String symbol(String font, String code) {
    return switch (font.equals("Wingdings") ? code.toUpperCase(Locale.ROOT) : "") {
      case "F0FE", "F0FD", "F078" -> "☒";
      case "F0A8", "F06F", "F071" -> "☐";
      case "F0FC" -> "✓";
      case "F0FB" -> "✗";
      default -> "[symbol]";
    };
  }

  private static boolean isOn(XMLStreamReader xml) {
    return !attribute(xml, "val").matches("0|false|off");
  }

  private void endLine() {
    String text = line.toString().stripTrailing();
    line.setLength(0);
    if (!text.matches("#*|-")) {
      file.addLine((heading.isEmpty() ? "" : heading + "\n") + text);
      heading = "";
    }
  }

  private static String headingMark(String style) {
    return style.matches("(?i)heading[1-9]")
        ? "#".repeat(style.charAt(style.length() - 1) - '0') + " "
        : "";
  }
}
