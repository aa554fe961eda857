package dev.lungo.platform.document;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.text.PlainText;
import dev.lungo.platform.text.Truncation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.fontbox.FontBoxFont;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.io.RandomAccessReadBufferedFile;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.font.CIDFontMapping;
import org.apache.pdfbox.pdmodel.font.FontMapper;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.font.FontMapping;
import org.apache.pdfbox.pdmodel.font.PDCIDSystemInfo;
import org.apache.pdfbox.pdmodel.font.PDFontDescriptor;
import org.apache.pdfbox.text.PDFTextStripper;

/** Extracts the text of a PDF, page by page. */
final class PdfText {
  private static final int HEADING_CHARS = 50;
  private static final int MAX_PAGE_CHARS = 200_000;

  private PdfText() {}

  /** Returns the number of pages as "count", and the text of the requested ones as "pages". */
  static ObjectNode read(Path file, DocumentReader.Pages pages) throws ToolException, IOException {
    FontMappers.set(new OneFont());
    try (PDDocument document = Loader.loadPDF(new RandomAccessReadBufferedFile(file))) {
      int count = document.getNumberOfPages();
      ObjectNode result = Json.object().put("count", count);
      ArrayNode texts = result.putArray("pages");
      PdfAnnotations annotations = new PdfAnnotations(document);
      long chars = 0;
      for (int next = pages.first(); next <= count && texts.size() < pages.maxPages(); next++) {
        String page = page(document, next, annotations);
        chars += page.length() + HEADING_CHARS;
        if (!texts.isEmpty() && chars > pages.maxChars()) {
          break;
        }
        texts.add(page);
      }
      return result;
    } catch (InvalidPasswordException encrypted) {
      throw new ToolException(
          "The PDF is encrypted. Ask for a copy without a password.", encrypted);
    }
  }

  private static String page(PDDocument document, int number, PdfAnnotations annotations)
      throws IOException {
    PDFTextStripper stripper = new PDFTextStripper();
    stripper.setStartPage(number);
    stripper.setEndPage(number);
    String entered = annotations.of(document.getPage(number - 1));
    String text = PlainText.strip(stripper.getText(document).strip() + "\n" + entered).strip();
    if (text.length() > MAX_PAGE_CHARS) {
      return Truncation.head(text, MAX_PAGE_CHARS) + "\n[The rest of the page is left out.]";
    }
    return text;
  }

  /**
   * Maps every font to one bundled font. Extracting text needs no glyphs, and by default PDFBox
   * would scan the system's fonts and write a cache file in the home folder.
   */
  private static final class OneFont implements FontMapper {
    private static final String BUNDLED =
        "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

    private final TrueTypeFont font;

    OneFont() throws IOException {
      try (InputStream in = Objects.requireNonNull(Loader.class.getResourceAsStream(BUNDLED))) {
        font = new TTFParser().parse(new RandomAccessReadBuffer(in));
      }
    }

    @Override
    public FontMapping<TrueTypeFont> getTrueTypeFont(String name, PDFontDescriptor descriptor) {
      return new FontMapping<>(font, false);
    }

    @Override
    public FontMapping<FontBoxFont> getFontBoxFont(String name, PDFontDescriptor descriptor) {
      return new FontMapping<>(font, false);
    }

    @Override
    public CIDFontMapping getCIDFont(
        String name, PDFontDescriptor descriptor, PDCIDSystemInfo info) {
      return new CIDFontMapping(null, font, false);
    }
  }
}
