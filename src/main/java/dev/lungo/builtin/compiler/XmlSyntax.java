package dev.lungo.builtin.compiler;

import java.io.IOException;
import java.io.StringReader;
import java.util.Optional;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Checks that XML is well-formed, with the JDK's parser. It opens no other file and no URL. */
final class XmlSyntax {
  private XmlSyntax() {}

  static Optional<SyntaxProblem> check(String text) throws IOException {
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
      factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      factory.newSAXParser().parse(new InputSource(new StringReader(text)), new DefaultHandler());
      return Optional.empty();
    } catch (SAXParseException broken) {
      String message = String.valueOf(broken.getMessage());
      // The parser's own limits, and entities that an unread file may declare, are not errors.
      return message.startsWith("JAXP")
              || (message.contains("entity") && text.contains("<!ENTITY %"))
          ? Optional.empty()
          : Optional.of(new SyntaxProblem(broken.getLineNumber(), message));
    } catch (SAXException | ParserConfigurationException unavailable) {
      throw new IOException(unavailable);
    }
  }
}
