package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.conversation.Cancellation;
import dev.lungo.conversation.Message;
import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.ToolOutput;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.Quantities;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads PDFs, images, and Word and Excel files. A malformed file can make a decoder use any amount
 * of time and memory, so decoding runs in a small separate JVM, the {@link DecoderProcess}.
 */
public final class DocumentReader {
  /** What the text of a Word or Excel file ends with if it was too long. */
  public static final String CUT_NOTE = "[The rest is past the limit. Use a script.]";

  /** How many of a file's first bytes tell its type. */
  private static final int MAGIC_BYTES = 16;

  private static final List<String> OFFICE_EXTENSIONS =
      List.of("docx", "docm", "dotx", "doc", "xlsx", "xlsm", "xltx", "xls");

  /** How the old formats of Office start, and the encrypted files of the current ones. */
  private static final String COMPOUND_FILE = "\u00d0\u00cf\u0011\u00e0";

  private static final int MAX_MEGABYTES = 200;
  private static final int MAX_CHARS = 8_000_000;
  private static final int HEAP_MEGABYTES = 160;

  /**
   * Which part of a PDF to read.
   *
   * @param first a page number, from 1
   * @param maxChars no further page is added past this length
   */
  public record Pages(int first, int maxPages, int maxChars) {}

  private DocumentReader() {}

  /** Whether a file that starts with these bytes is one that {@link #read} takes. */
  public static boolean isDocument(byte[] head) {
    return mediaType(head) != null;
  }

  /** A PDF's page count and text, or an image. Empty if the file's content is neither. */
  public static Optional<ToolOutput> read(Path file, Pages pages, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    String type = mediaType(magic(file).getBytes(ISO_8859_1));
    if (type == null) {
      return Optional.empty();
    }
    JsonNode result = decode(file, type, pages, cancellation);
    if (type.equals(DecoderProcess.PDF)) {
      return Optional.of(ToolOutput.ok(formatPages(result, pages.first())));
    }
    Message.Image image =
        new Message.Image(result.path("type").asText(), result.path("image").asText());
    return Optional.of(
        new ToolOutput(ToolOutput.Status.OK, result.path("text").asText(), List.of(image), null));
  }

  /** The text of each page of a PDF. */
  public static List<String> pages(Path pdf, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    JsonNode result =
        decode(pdf, DecoderProcess.PDF, new Pages(1, Integer.MAX_VALUE, MAX_CHARS), cancellation);
    if (result.path("pages").size() < result.path("count").asInt()) {
      throw new ToolException("The PDF has too much text to take at once. Read it by page.");
    }
    return result.path("pages").valueStream().map(JsonNode::asText).toList();
  }

  /** Whether a name is that of a Word or Excel file, in the current formats or the old ones. */
  public static boolean hasOfficeName(String name) {
    return OFFICE_EXTENSIONS.contains(
        name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
  }

  /**
   * Whether a file is one for {@link #officeText}. Programs also save plain text as {@code .xls}.
   */
  public static boolean isOfficeFile(Path file) throws IOException {
    if (!hasOfficeName(file.toString())) {
      return false;
    }
    String magic = magic(file);
    return magic.startsWith("PK\3\4") || magic.startsWith(COMPOUND_FILE);
  }

  /** The text of a Word or Excel file. */
  public static String officeText(Path file, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    if (magic(file).startsWith(COMPOUND_FILE)) {
      throw new ToolException(
          "The file is encrypted, or in the format of Office 2003. Ask for a .docx or .xlsx without a password.");
    }
    Pages all = new Pages(1, 1, MAX_CHARS);
    String text = decode(file, DecoderProcess.OFFICE, all, cancellation).path("text").asText();
    return text.isEmpty() ? "[The document has no text.]" : text;
  }

  /** Checks and prepares an image that is given as bytes, as {@link #read} does for a file. */
  public static ToolOutput image(byte[] bytes, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    String type = mediaType(bytes);
    if (type == null || type.equals(DecoderProcess.PDF)) {
      throw new ToolException("The image is not a PNG, JPEG, GIF or WebP.");
    }
    Path copy = Files.createTempFile("lungo-", ".image");
    try {
      return read(Files.write(copy, bytes), new Pages(1, 1, 0), cancellation).orElseThrow();
    } finally {
      Files.deleteIfExists(copy);
    }
  }

  private static String formatPages(JsonNode pdf, int first) throws ToolException {
    int count = pdf.path("count").asInt();
    StringBuilder text = new StringBuilder("PDF, " + Quantities.count(count, "page") + ".");
    if (count == 0) {
      throw new ToolException("The PDF is damaged: no page could be read.");
    } else if (first > count) {
      throw new ToolException(text + " There is no page " + first + ".");
    }
    int next = first;
    for (JsonNode page : pdf.path("pages")) {
      text.append("\n--- page ").append(next++).append(" ---\n");
      text.append(page.asText().isEmpty() ? "[No text: blank, or a scan.]" : page.asText());
    }
    return text + (next <= count ? "\n[More with offset=" + next + "]" : "");
  }

  private static String magic(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAGIC_BYTES), ISO_8859_1);
    }
  }

  /** The type of an image or a PDF, by its first bytes. Null for anything else. */
  public static @Nullable String mediaType(byte[] head) {
    String magic = new String(head, 0, Math.min(head.length, MAGIC_BYTES), ISO_8859_1);
    if (magic.startsWith("%PDF-")) {
      return DecoderProcess.PDF;
    } else if (magic.startsWith("\u0089PNG\r\n")) {
      return "image/png";
    } else if (magic.startsWith("\u00ff\u00d8\u00ff")) {
      return "image/jpeg";
    } else if (magic.startsWith("GIF87a") || magic.startsWith("GIF89a")) {
      return "image/gif";
    }
    return magic.startsWith("RIFF") && magic.startsWith("WEBP", 8) ? "image/webp" : null;
  }

  private static JsonNode decode(Path file, String type, Pages pages, Cancellation cancellation)
      throws ToolException, IOException, InterruptedException {
    if (Files.size(file) > (long) MAX_MEGABYTES << 20) {
      throw new ToolException("The document is larger than the limit of " + MAX_MEGABYTES + " MB.");
    }
    Process decoder =
        DecoderJvm.start(
            DecoderProcess.class,
            HEAP_MEGABYTES,
            List.of(
                file.toUri().toASCIIString(),
                type,
                Integer.toString(pages.first()),
                Integer.toString(pages.maxPages()),
                Integer.toString(pages.maxChars())));
    try (Cancellation.Registration unused = cancellation.onCancel(decoder::destroyForcibly)) {
      byte[] answer =
          BackgroundThreads.call("document", decoder.getInputStream()::readAllBytes)
              .get(DecoderJvm.MAX_SECONDS, TimeUnit.SECONDS);
      cancellation.check();
      if (answer.length == 0) {
        throw new ToolException("The document could not be read: its decoder crashed.");
      }
      JsonNode result = Json.parse(new String(answer, UTF_8));
      if (result.has("error")) {
        throw new ToolException(result.path("error").asText());
      }
      return result;
    } catch (TimeoutException | ExecutionException stopped) {
      cancellation.check();
      throw new ToolException(
          "The document could not be read within " + DecoderJvm.MAX_SECONDS + " s.", stopped);
    } finally {
      decoder.destroyForcibly();
    }
  }
}
