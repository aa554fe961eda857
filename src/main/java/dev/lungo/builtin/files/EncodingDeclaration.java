package dev.lungo.builtin.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of an encoding, as a project, a file or the model gave it.
 *
 * @param reason says who gave it, as in "as pom.xml declares"
 */
record EncodingDeclaration(String name, String reason) {
  private static final int SEARCHED_BYTES = 2048;

  /** Compiled on first use. */
  private static final class Patterns {
    static final Pattern XML = Pattern.compile("\\A<\\?xml[^>]*\\sencoding\\s*=\\s*[\"']([\\w-]+)");
    static final Pattern HTML =
        Pattern.compile("(?i)<(?:meta|%@\\s*page)\\s[^>]*\\bcharset\\s*=\\s*[\"']?([\\w-]+)");
    static final Pattern CSS = Pattern.compile("\\A@charset \"([\\w-]+)");

    /** The comment of Python and Ruby, on one of the first two lines. */
    static final Pattern SCRIPT =
        Pattern.compile("\\A(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([\\w-]+)");
  }

  /** What an XML, HTML, CSS, Python or Ruby file says of itself. */
  static Optional<EncodingDeclaration> inFile(String fileName, byte[] bytes) {
    String start = new String(bytes, 0, Math.min(bytes.length, SEARCHED_BYTES), ISO_8859_1);
    String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    Pattern pattern;
    if (start.startsWith("<?xml")) {
      pattern = Patterns.XML;
    } else if (List.of("html", "htm", "jsp").contains(extension)) {
      pattern = Patterns.HTML;
    } else if (extension.equals("css")) {
      pattern = Patterns.CSS;
    } else if (start.contains("coding")
        && (start.startsWith("#!") || List.of("py", "pyw", "pyi", "rb").contains(extension))) {
      pattern = Patterns.SCRIPT;
    } else {
      return Optional.empty();
    }
    Matcher found = pattern.matcher(start);
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return found.find()
        ? Optional.of(new EncodingDeclaration(found.group(1), "as the file declares"))
            .filter(declared -> !declared.isWide())
        : Optional.empty();
  }

  /** Empty if Java cannot both read and write it. The tools that declare encodings spell freely. */
  Optional<Charset> charset() {
    String plain =
        lowerCase()
            .replaceFirst("-(bom|sig|unix|dos)$", "")
            .replaceFirst("^utf-?(16|32)$", "utf-$1le")
            .replaceFirst("^cp(9(32|36|49|50))$", "ms$1");
    for (String spelling : List.of(plain, plain.replace('-', '_'), plain.replace("-", ""))) {
      if (spelling.matches("[a-z0-9][\\w.:-]*") && Charset.isSupported(spelling)) {
        return Optional.of(Charset.forName(spelling)).filter(Charset::canEncode);
      }
    }
    return Optional.empty();
  }

  /** Whether a new file must start with a byte order mark. */
  boolean needsBom() {
    return lowerCase().matches(".*-bom|utf-?16");
  }

  /** Whether it is UTF-16 or UTF-32, in which text holds NUL bytes. */
  boolean isWide() {
    String lower = lowerCase().replace("-", "");
    return lower.startsWith("utf16") || lower.startsWith("utf32");
  }

  private String lowerCase() {
    return name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
