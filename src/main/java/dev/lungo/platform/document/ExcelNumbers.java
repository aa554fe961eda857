package dev.lungo.platform.document;

import static dev.lungo.platform.document.OfficeFile.attribute;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamReader;

/** Shows the numbers of a workbook. Excel stores a date as a number, and only its style tells. */
final class ExcelNumbers {
  /** Excel itself shows no more digits than this, which hides the errors of binary fractions. */
  private static final MathContext DIGITS = new MathContext(15);

  private static final int SECONDS_A_DAY = 86_400;

  /** The number of the day after 31 December 9999. */
  private static final int END_OF_DATES = 2_958_466;

  private final Map<String, Format> customFormats = new HashMap<>();
  private final Map<String, Format> styles = new HashMap<>();
  private boolean inCellStyles;
  private boolean from1904;

  private enum Kind {
    NUMBER,
    PERCENT,
    DATE,
    TIME
  }

  /** A whole number is padded with zeros up to {@code digits}, as a ZIP code is. */
  private record Format(Kind kind, int digits) {}

  void countDaysFrom1904() {
    from1904 = true;
  }

  /** Takes one tag of the workbook's styles. */
  void readStyle(XMLStreamReader xml) {
    String element = xml.getLocalName();
    if (element.equals("cellXfs")) {
      inCellStyles = xml.isStartElement();
    } else if (xml.isStartElement() && element.equals("numFmt")) {
      String code = attribute(xml, "formatCode");
      Format format = new Format(kindOfCode(code), code.matches("0+") ? code.length() : 0);
      customFormats.putIfAbsent(attribute(xml, "numFmtId"), format);
    } else if (xml.isStartElement() && element.equals("xf") && inCellStyles) {
      String id = attribute(xml, "numFmtId");
      Format format = customFormats.getOrDefault(id, new Format(builtInKind(id), 0));
      styles.put(Integer.toString(styles.size()), format);
    }
  }

  /** A date in ISO form, a time, a percentage, or the number without rounding. */
  String format(String value, String style) {
    double stored = Double.parseDouble(value);
    Format format = styles.getOrDefault(style.isEmpty() ? "0" : style, new Format(Kind.NUMBER, 0));
    Kind kind = format.kind();
    if (!Double.isFinite(stored)) {
      return value;
    } else if (value.length() < format.digits() && value.matches("\\d+")) {
      return "0".repeat(format.digits() - value.length()) + value;
    } else if (kind == Kind.PERCENT) {
      return plain(stored * 100) + "%";
    } else if (kind == Kind.NUMBER || stored < 0 || stored >= END_OF_DATES) {
      return value.length() <= DIGITS.getPrecision() || value.matches("-?\\d+")
          ? value
          : plain(stored);
    }
    long seconds = Math.round(stored * SECONDS_A_DAY);
    if (kind == Kind.TIME) {
      return String.format(
          Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    // Excel counts a 29 February 1900, which never was.
    LocalDateTime start =
        from1904
            ? LocalDateTime.of(1904, 1, 1, 0, 0)
            : LocalDateTime.of(1899, 12, stored < 60 ? 31 : 30, 0, 0);
    return start.plusSeconds(seconds).toString().replaceFirst("T00:00$", "").replace('T', ' ');
  }

  private static String plain(double number) {
    return new BigDecimal(number, DIGITS).stripTrailingZeros().toPlainString();
  }

  /** The formats that ECMA-376 numbers, those of East Asia included. */
  private static Kind builtInKind(String id) {
    if (id.matches("1[89]|2[01]|3[23]|4[5-7]")) {
      return Kind.TIME;
    } else if (id.matches("1[4-7]|2[27-9]|3[0-6]|5[0-8]")) {
      return Kind.DATE;
    }
    return id.matches("9|10") ? Kind.PERCENT : Kind.NUMBER;
  }

  /** Looks at the letters of a format that are not quoted, escaped, or a colour or a locale. */
  private static Kind kindOfCode(String code) {
    String letters =
        code.toLowerCase(Locale.ROOT).replaceAll("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]", "");
    if (letters.replaceAll("s\\.0+", "s").matches(".*[0#?].*|.*(general|standard).*")) {
      return letters.contains("%") ? Kind.PERCENT : Kind.NUMBER;
    } else if (letters.matches(".*[yd].*|[^hs\\[]*m[^hs]*")) {
      return Kind.DATE;
    }
    return letters.matches(".*[hs].*") ? Kind.TIME : Kind.NUMBER;
  }
}
