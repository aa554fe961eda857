package dev.lungo.platform.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.ToolException;
import dev.lungo.platform.json.Json;
import dev.lungo.platform.process.BackgroundThreads;
import dev.lungo.platform.text.ErrorMessages;
import dev.lungo.platform.text.PlainText;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;

/** The program that {@link DocumentReader} starts. It decodes one file and answers in JSON. */
final class DecoderProcess {
  static final String PDF = "application/pdf";
  static final String OFFICE = "application/vnd.openxmlformats-officedocument";

  private DecoderProcess() {}

  /** Takes a file's URI, its media type and the three numbers of {@link DocumentReader.Pages}. */
  public static void main(String[] arguments) throws IOException {
    BackgroundThreads.call(
        "decoder",
        () -> {
          try (OutputStream out = new FileOutputStream(FileDescriptor.out)) {
            out.write(Json.write(decode(arguments)).getBytes(UTF_8));
          }
          return true;
        });
    try (InputStream parent = new FileInputStream(FileDescriptor.in)) {
      parent.read(); // Returns when lungo ends, however it does.
    }
  }

  private static ObjectNode decode(String[] arguments) {
    Path file = Path.of(URI.create(arguments[0]));
    String type = arguments[1];
    DocumentReader.Pages pages =
        new DocumentReader.Pages(
            Integer.parseInt(arguments[2]),
            Integer.parseInt(arguments[3]),
            Integer.parseInt(arguments[4]));
    String problem;
    try {
      return switch (type) {
        case PDF -> PdfText.read(file, pages);
        case OFFICE -> Json.object().put("text", OfficeFile.read(file, pages.maxChars()));
        default -> ImagePreparer.fit(file, type);
      };
    } catch (ToolException refused) {
      problem = refused.getMessage();
    } catch (OutOfMemoryError | StackOverflowError tooLarge) {
      problem = "The document needs more memory to decode than is allowed.";
    } catch (IOException | RuntimeException | LinkageError corrupt) {
      problem = "The document is corrupt: " + PlainText.line(ErrorMessages.describe(corrupt), 200);
    }
    return Json.object().put("error", problem);
  }
}
