package dev.lungo.platform.document;

import static dev.lungo.platform.document.OfficeFile.attribute;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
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
  private String prefix = "";
  private String link = "";
  private int openRows;

  /** The heading of the current part, until its first line is written. */
  private String heading = "";

  WordText(OfficeFile file) {
    this.file = file;
  }

  void read(String document) throws IOException, XMLStreamException {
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
      case "t" -> line.append(xml.getElementText());
      case "tab", "ptab" -> line.append('\t');
      case "br", "cr" -> line.append(openRows > 0 ? ' ' : '\n');
      case "noBreakHyphen" -> line.append('-');
      case "drawing", "object" -> line.append("[figure]");
      case "pStyle" -> prefix = prefixOfStyle(attribute(xml, "val"));
      case "numPr" -> prefix = prefix.isEmpty() ? "- " : prefix;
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
      case "del", "moveFrom", "pPrChange", "tabs", "Fallback" -> OfficeFile.skip(xml);
      default -> {}
    }
  }

  private void end(String element) {
    switch (element) {
      case "hyperlink" -> line.append(link.isEmpty() ? "" : " (" + link + ")");
      case "tc" -> line.append("| ");
      case "tr", "p" -> {
        openRows -= element.equals("tr") ? 1 : 0;
        if (openRows == 0) {
          endLine();
        } else {
          line.append(' ');
        }
        prefix = "";
      }
      default -> {}
    }
  }

  private void endLine() {
    String text = line.toString().stripTrailing();
    line.setLength(0);
    if (!text.isEmpty()) {
      file.addLine((heading.isEmpty() ? "" : heading + "\n") + prefix + text);
      heading = "";
    }
  }

  private static String prefixOfStyle(String style) {
    if (style.matches("(?i)heading[1-9]")) {
      return "#".repeat(style.charAt(style.length() - 1) - '0') + " ";
    }
    return style.startsWith("ListBullet") || style.startsWith("ListNumber") ? "- " : "";
  }
}
