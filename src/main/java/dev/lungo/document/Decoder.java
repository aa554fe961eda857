package dev.lungo.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lungo.conversation.Background;
import dev.lungo.conversation.Failures;
import dev.lungo.conversation.Plain;
import dev.lungo.conversation.ToolException;
import dev.lungo.json.Json;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;

/** The program that {@link Documents} starts. It decodes one file and answers in JSON. */
final class Decoder {
  static final String PDF = "application/pdf";

  private Decoder() {}

  /** Takes a file's URI, its media type and the three numbers of {@link Documents.Pages}. */
  public static void main(String[] arguments) throws IOException {
    Background.call(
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
    Documents.Pages pages =
        new Documents.Pages(
            Integer.parseInt(arguments[2]),
            Integer.parseInt(arguments[3]),
            Integer.parseInt(arguments[4]));
    String problem;
    try {
      return type.equals(PDF) ? Pdf.read(file, pages) : Picture.fit(file, type);
    } catch (ToolException refused) {
      problem = refused.getMessage();
    } catch (OutOfMemoryError | StackOverflowError bomb) {
      problem = "The document needs more memory to decode than is allowed.";
    } catch (IOException | RuntimeException | LinkageError corrupt) {
      problem = "The document is corrupt: " + Plain.line(Failures.describe(corrupt), 200);
    }
    return Json.object().put("error", problem);
  }
}
