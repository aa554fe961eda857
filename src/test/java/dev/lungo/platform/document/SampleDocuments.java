package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.imageio.ImageIO;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDResources;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;

/** Makes real documents for tests. */
final class SampleDocuments {
  private SampleDocuments() {}

  /** A PDF with a page for each text. An empty password leaves it unencrypted. */
  static byte[] pdf(String password, String... pages) throws IOException {
    try (PDDocument document = new PDDocument()) {
      for (String text : pages) {
        PDPage page = new PDPage();
        byte[] drawing = ("BT /F1 12 Tf 72 700 Td (" + text + ") Tj ET").getBytes(UTF_8);
        page.setContents(
            new PDStream(document, new ByteArrayInputStream(drawing), COSName.FLATE_DECODE));
        page.setResources(new PDResources());
        document.addPage(page);
      }
      if (!password.isEmpty()) {
        document.protect(new StandardProtectionPolicy(password, password, new AccessPermission()));
      }
      return bytes(document);
    }
  }

  /** A tiny PDF whose one page, compressed twice, unpacks to 320 MB. */
  static byte[] pdfBomb() throws IOException {
    try (PDDocument document = new PDDocument()) {
      PDStream contents = new PDStream(document);
      try (OutputStream out =
          new DeflaterOutputStream(contents.getCOSObject().createRawOutputStream())) {
        byte[] runsOf128 = new byte[5 << 20];
        Arrays.fill(runsOf128, (byte) 0x81);
        out.write(runsOf128);
      }
      contents.setFilters(List.of(COSName.FLATE_DECODE, COSName.RUN_LENGTH_DECODE));
      PDPage page = new PDPage();
      page.setContents(contents);
      document.addPage(page);
      return bytes(document);
    }
  }

  static byte[] png(int width, int height) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(width, height, BufferedImage.TYPE_BYTE_BINARY), "png", out);
    return out.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    return out.toByteArray();
  }

  private static byte[] bytes(PDDocument document) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    document.save(out);
    return out.toByteArray();
  }
}
