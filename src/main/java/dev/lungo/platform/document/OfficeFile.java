package dev.lungo.platform.document;

import dev.lungo.conversation.ToolException;
import dev.lungo.platform.text.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** A Word or Excel file, which is a zip of XML parts, and the text that is extracted from it. */
final class OfficeFile {
  private final ZipFile zip;
  private final int maxChars;
  private final StringBuilder text = new StringBuilder();
  private final XMLInputFactory factory = XMLInputFactory.newDefaultFactory();

  /** Receives the start and the end of each element of a part. */
  @FunctionalInterface
  interface TagHandler {
    void tag(XMLStreamReader xml) throws XMLStreamException;
  }

  /**
   * A link from one part to another.
   *
   * @param type the last word of its type, such as {@code worksheet}
   */
  record Relationship(String id, String type, String target) {}

  private OfficeFile(ZipFile zip, int maxChars) {
    this.zip = zip;
    this.maxChars = maxChars;
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
  }

  /** The text of a file, which ends with a note if it is longer than {@code maxChars}. */
  static String read(Path file, int maxChars) throws ToolException, IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      OfficeFile office = new OfficeFile(zip, maxChars);
      List<String> parts = new ArrayList<>(office.related("", "officeDocument"));
      parts.addAll(List.of("word/document.xml", "xl/workbook.xml"));
      String main =
          parts.stream()
              .filter(name -> zip.getEntry(name) != null)
              .findFirst()
              .orElseThrow(() -> new ToolException("The file is a zip with no document in it."));
      if (main.contains("workbook")) {
        new ExcelText(office).read(main);
      } else {
        new WordText(office).read(main);
      }
      return office.text + (office.isFull() ? DocumentReader.CUT_NOTE : "");
    } catch (XMLStreamException corrupt) {
      throw new IOException(corrupt.getMessage(), corrupt);
    }
  }

  void addLine(String line) {
    text.append(PlainText.strip(line)).append('\n');
  }

  /** Passes the tags of a part to a handler, until the text is full. */
  void parse(String part, TagHandler handler) throws IOException, XMLStreamException {
    ZipEntry entry = zip.getEntry(part);
    if (entry == null) {
      throw new IOException("it lacks " + part);
    }
    try (InputStream in = zip.getInputStream(entry)) {
      XMLStreamReader xml = factory.createXMLStreamReader(in);
      while (xml.hasNext() && !isFull()) {
        xml.next();
        if (xml.isStartElement() || xml.isEndElement()) {
          handler.tag(xml);
        }
      }
    }
  }

  List<Relationship> relationships(String part) throws IOException, XMLStreamException {
    int slash = part.lastIndexOf('/') + 1;
    String name = part.substring(0, slash) + "_rels/" + part.substring(slash) + ".rels";
    List<Relationship> found = new ArrayList<>();
    if (zip.getEntry(name) != null) {
      parse(
          name,
          xml -> {
            if (xml.isStartElement() && xml.getLocalName().equals("Relationship")) {
              String target = attribute(xml, "Target");
              if (attribute(xml, "TargetMode").isEmpty()) {
                target = Path.of("/", part).resolveSibling(target).normalize().toString();
                target = target.replace('\\', '/').substring(1);
              }
              String type = attribute(xml, "Type").replaceFirst(".*/", "");
              found.add(new Relationship(attribute(xml, "Id"), type, target));
            }
          });
    }
    return found;
  }

  /** The parts of one type that a part links to. */
  List<String> related(String part, String type) throws IOException, XMLStreamException {
    return relationships(part).stream()
        .filter(link -> link.type().equals(type))
        .map(Relationship::target)
        .toList();
  }

  /** An attribute of the current element, in any namespace. Empty if it has none. */
  static String attribute(XMLStreamReader xml, String name) {
    return Objects.requireNonNullElse(xml.getAttributeValue(null, name), "");
  }

  /** Moves from the start of an element to its end. */
  static void skip(XMLStreamReader xml) throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      xml.next();
      depth += xml.isStartElement() ? 1 : xml.isEndElement() ? -1 : 0;
    }
  }

  boolean isFull() {
    return text.length() > maxChars;
  }
}
