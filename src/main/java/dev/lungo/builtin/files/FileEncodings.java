package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lungo.conversation.ToolException;
import dev.lungo.conversation.Turn;
import dev.lungo.platform.files.TextEncodings;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the encoding of files for one tool call. The first of these decides: the model, a byte
 * order mark, {@code .gitattributes}, the file's own declaration, {@code .editorconfig}, the build,
 * valid UTF-8, an editor's settings, and the library's guess.
 */
public final class FileEncodings {
  private final ProjectEncodings project = new ProjectEncodings();
  private final ReadTracker reads;

  FileEncodings(Turn turn) {
    reads = ReadTracker.in(turn);
  }

  /** Checks an encoding that the model has named. */
  static EncodingDeclaration named(String name) throws ToolException {
    EncodingDeclaration named = new EncodingDeclaration(name, "as you named");
    if (named.charset().isEmpty()) {
      throw new ToolException(
          "There is no encoding " + name + ". Use a name such as UTF-8, cp1250 or Shift_JIS.");
    }
    return named;
  }

  /**
   * Whether to ignore an encoding that the model has named. Some models give UTF-8 with every read,
   * so that name counts only where the file's encoding is in doubt.
   */
  boolean overrules(EncodingDeclaration named, Path file, byte[] head) {
    return named.charset().equals(Optional.of(UTF_8))
        && reads.namedEncoding(file).isEmpty()
        && !forReading(file, file.toString(), head).unsure();
  }

  /** Whether a file is said to be in UTF-16 or UTF-32, so that NUL bytes do not make it binary. */
  public boolean isWide(Path file) {
    return reads
        .namedEncoding(file)
        .or(() -> project.byGit(file))
        .or(() -> project.byTools(file))
        .filter(EncodingDeclaration::isWide)
        .isPresent();
  }

  boolean isBinary(Path file, byte[] bytes) {
    return TextEncodings.isBinary(bytes, bytes.length) && !isWide(file);
  }

  /** For a file that starts with these bytes. Its path is null if it is in an archive. */
  public FileEncoding forReading(@Nullable Path file, String name, byte[] head) {
    return head.length < TextEncodings.HEAD && isAscii(head)
        ? FileEncoding.PLAIN
        : choose(file, head, EncodingDeclaration.inFile(name, head));
  }

  /** For a file with these bytes, into which an edit puts some text. */
  FileEncoding forEditing(Path file, byte[] bytes, String sent) {
    return bytes.length > 0 && isAscii(bytes) && isAscii(sent.getBytes(UTF_8))
        ? FileEncoding.PLAIN
        : choose(file, bytes, EncodingDeclaration.inFile(file.toString(), bytes));
  }

  /** For a file with these bytes, which gets a whole new text. That may declare an encoding. */
  FileEncoding forWriting(Path file, byte[] bytes, String sent) {
    return choose(file, bytes, EncodingDeclaration.inFile(file.toString(), sent.getBytes(UTF_8)));
  }

  /** A warning if an edit has made a file declare an encoding that its bytes are not in. */
  static String mismatch(Path file, byte[] before, byte[] after, Charset charset) {
    Optional<EncodingDeclaration> now = EncodingDeclaration.inFile(file.toString(), after);
    return now.filter(declared -> !isAscii(after))
        .filter(declared -> !now.equals(EncodingDeclaration.inFile(file.toString(), before)))
        .flatMap(EncodingDeclaration::charset)
        .filter(declared -> !declared.equals(charset))
        .map(declared -> " It now declares " + declared + ", but its bytes were not converted.")
        .orElse("");
  }

  /** For a file in an encoding that has been declared or named. */
  static FileEncoding of(EncodingDeclaration declared, byte[] bytes) {
    Charset charset = declared.charset().orElseThrow();
    boolean utf8 = TextEncodings.isUtf8(bytes);
    boolean unsure = charset.equals(UTF_8) ? !utf8 : utf8 && !isAscii(bytes) && !declared.isWide();
    String doubt = utf8 ? ", though it is valid UTF-8 too" : ", though some bytes do not fit that";
    return new FileEncoding(
        charset,
        declared.reason() + (unsure ? doubt : ""),
        unsure,
        bytes.length == 0 && declared.needsBom());
  }

  private FileEncoding choose(
      @Nullable Path file, byte[] bytes, Optional<EncodingDeclaration> inFile) {
    Optional<EncodingDeclaration> declared =
        file == null ? Optional.empty() : reads.namedEncoding(file);
    if (declared.isEmpty() && TextEncodings.hasBom(bytes)) {
      return new FileEncoding(TextEncodings.detect(bytes), "", false, false);
    }
    declared =
        file == null
            ? inFile
            : declared
                .or(() -> project.byGit(file))
                .or(() -> inFile)
                .or(() -> project.byTools(file));
    if (declared.flatMap(EncodingDeclaration::charset).isPresent()) {
      return of(declared.orElseThrow(), bytes);
    } else if (declared.isEmpty() && TextEncodings.isUtf8(bytes)) {
      return FileEncoding.PLAIN;
    }
    Optional<EncodingDeclaration> legacy =
        Optional.ofNullable(declared.isEmpty() ? file : null)
            .flatMap(project::forLegacyFile)
            .filter(each -> !each.isWide() && !each.charset().orElse(UTF_8).equals(UTF_8));
    if (legacy.isPresent()) {
      return of(legacy.get(), bytes);
    }
    String unknown =
        declared
            .map(each -> " (lungo lacks " + each.name() + ", " + each.reason() + ")")
            .orElse("");
    return new FileEncoding(TextEncodings.detect(bytes), "which is a guess" + unknown, true, false);
  }

  /** NUL and ESC do not count as ASCII, since they occur in UTF-16 and in ISO-2022. */
  private static boolean isAscii(byte[] bytes) {
    for (byte each : bytes) {
      if (each <= 0 || each == 0x1b) {
        return false;
      }
    }
    return true;
  }
}
