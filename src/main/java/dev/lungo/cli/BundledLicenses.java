package dev.lungo.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lungo.platform.json.Json;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * A build step that writes one folder of licences and notices for each bundled jar. It copies the
 * files that the jar carries. What a jar lacks comes from {@code src/dist/licenses}, where {@code
 * libraries.json} gives each such jar's licence and copyright lines, beside the standard texts.
 */
final class BundledLicenses {
  private static final Pattern LEGAL_FILE =
      Pattern.compile("(?i)(?!.*\\.class$).*(licen[cs]e|notice|copying|about\\.html)[^/]*");

  private BundledLicenses() {}

  /** The arguments are three folders: the jars, {@code src/dist/licenses} and the output. */
  public static void main(String[] arguments) throws IOException {
    Path texts = Path.of(arguments[1]);
    JsonNode libraries = Json.parse(Files.readString(texts.resolve("libraries.json")));
    try (DirectoryStream<Path> jars = Files.newDirectoryStream(Path.of(arguments[0]), "*.jar")) {
      for (Path jar : jars) {
        String name = jar.getFileName().toString().replaceFirst("\\.jar$", "");
        if (!name.equals("lungo")) {
          Path folder = Files.createDirectories(Path.of(arguments[2], name));
          copyLegalFiles(jar, folder);
          for (JsonNode library : libraries) {
            if (covers(library, name)) {
              writeLicense(library, texts, folder);
            }
          }
        }
      }
    }
  }

  private static void copyLegalFiles(Path jar, Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (LEGAL_FILE.matcher(entry.getName()).matches()) {
          // Two files with one name fail the build, so that neither is lost.
          String name = Path.of(entry.getName()).getFileName().toString();
          Files.copy(zip.getInputStream(entry), folder.resolve(name));
        }
      }
    }
  }

  /** A row names a jar with or without its version. */
  private static boolean covers(JsonNode library, String name) {
    for (JsonNode jar : library.path("jars")) {
      if (name.matches(Pattern.quote(jar.asText()) + "(-\\d.*)?")) {
        return true;
      }
    }
    return false;
  }

  private static void writeLicense(JsonNode library, Path texts, Path folder) throws IOException {
    String file = library.path("license").asText() + ".txt";
    StringBuilder notice = new StringBuilder();
    library.path("notice").forEach(line -> notice.append(line.asText()).append('\n'));
    Files.writeString(
        folder.resolve(file),
        notice + (notice.isEmpty() ? "" : "\n") + Files.readString(texts.resolve(file)));
  }
}
