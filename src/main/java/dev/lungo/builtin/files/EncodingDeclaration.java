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
        Pattern.compile(
            "(?i)<(?:meta|%@\\s*page)\\s[^>]*\\b(?:charset|pageEncoding)\\s*=\\s*[\"']?([\\w-]+)");
    static final Pattern CSS = Pattern.compile("\\A@charset \"([\\w-]+)");
    static final Pattern GETTEXT =
        Pattern.compile("\"Content-Type: .*charset=(?!CHARSET)([\\w-]+)");
    static final Pattern LATEX =
        Pattern.compile("(?m)^\\\\usepackage\\[(?!utf8)([\\w-]+)]\\{inputenc}");
    static final Pattern EMACS = Pattern.compile("\\A.*-\\*-.*\\bcoding: *([\\w-]+).*-\\*-");

    /** The comment of Python and Ruby, on one of the first two lines. */
    static final Pattern SCRIPT =
        Pattern.compile("\\A(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([\\w-]+)");
  }

  /** What a file says of itself, in the way of its format or of Emacs. */
  static Optional<EncodingDeclaration> inFile(String fileName, byte[] bytes) {
    String start = new String(bytes, 0, Math.min(bytes.length, SEARCHED_BYTES), ISO_8859_1);
    String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    Pattern pattern;
    if (start.startsWith("<?xml")) {
      pattern = Patterns.XML;
    } else if (List.of("html", "htm", "shtml", "jsp", "php", "asp").contains(extension)) {
      pattern = Patterns.HTML;
    } else if (List.of("css", "scss", "less").contains(extension)) {
      pattern = Patterns.CSS;
    } else if (extension.equals("po")) {
      pattern = Patterns.GETTEXT;
    } else if (extension.equals("tex")) {
      pattern = Patterns.LATEX;
    } else if (start.contains("coding")
        && (start.startsWith("#!") || List.of("py", "pyw", "pyi", "rb").contains(extension))) {
      pattern = Patterns.SCRIPT;
    } else if (start.contains("-*-")) {
      pattern = Patterns.EMACS;
    } else {
      return Optional.empty();
    }
    Matcher found = pattern.matcher(start);
    if (!found.find()) {
      return Optional.empty();
    }
    // Browsers read Latin-1 as windows-1252, and pages rely on that for quotes and the euro sign.
    boolean web = pattern.equals(Patterns.HTML) && found.group(1).matches("(?i)iso-8859-1|latin1");
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return Optional.of(
            new EncodingDeclaration(web ? "windows-1252" : found.group(1), "as the file declares"))
        .filter(declared -> !declared.isWide());
  }

  /** Empty if Java cannot both read and write it. The tools that declare encodings spell freely. */
  Optional<Charset> charset() {
    String plain =
        lowerCase()
            .replaceFirst("-(bom|sig|unix|dos)$", "")
            .replaceFirst("^utf-?(16|32)$", "utf-$1le")
            .replaceFirst("^windows(?=\\d)", "windows-")
            .replaceFirst("^iso8859(?=\\d)", "iso-8859-")
            .replaceFirst("^shiftjis$", "shift_jis")
            .replaceFirst("^mac(intosh|-?roman)$", "x-macroman")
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
